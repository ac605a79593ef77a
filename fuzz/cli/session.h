/* Runs given cases, reports each distinct finding once, and keeps a summary for each target. */
#ifndef BRINK_CLI_SESSION_H
#define BRINK_CLI_SESSION_H

#include "cli/verb.h"
#include "known/known.h"

typedef struct session session;

/* Every target must be loaded by now. Only a `talkative` session shows passes and what targets print. */
session *session_new(const invocation *given, const GPtrArray *targets, bool talkative);
void session_free(session *checks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(session, session_free)

/* `label` is NULL, or says where the case came from. Fails on Ctrl-C, and if a target misuses brink. */
bool session_check(session *checks, const target *tested, const test_case *ran, const char *label,
                   GError **error);

/* Replays and reports the target's known findings, which from then on are not new. `known` must outlive the
 * session. */
bool session_use_known(session *checks, known_file *known, const target *tested, GError **error);

/* If the target has declined every case, looks for a small one like the last that it passes, and counts that.
 * It tells a guard against a size from a target that does not do such cases at all. */
void session_try_guard(session *checks, const target *tested);

const summary *session_summary(const session *checks, const target *tested);

/* Whether the target's device was found to be missing. That has been said. */
bool session_lacks_device(const session *checks, const target *tested);

#endif
