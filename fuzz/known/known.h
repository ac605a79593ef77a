/* Known findings: a committed file of failures that have been seen and explained, so that only new ones fail
 * a run. An entry covers one cause, and only while its own case shows that cause. Every function
 * takes NULL for no file. */
#ifndef BRINK_KNOWN_KNOWN_H
#define BRINK_KNOWN_KNOWN_H

#include "check/worker.h"
#include "report/report.h"

typedef struct known_file known_file;

/* An error starts with the path, and the line if it has one. */
known_file *known_read(const char *path, GError **error);

/* The same for an array of known_entry, which it takes. */
known_file *known_new(const char *path, GPtrArray *entries);
void known_free(known_file *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(known_file, known_free)

/* Replays the target's entries in a worker of its own, to learn which still stand. Call it once a target,
 * before any process that runs the target's cases is started. */
bool known_settle(known_file *known, const target *tested, const worker_options *running, GError **error);

/* A new array with the test_case of each failure that known_settle met and no entry covers. A run must try
 * them. */
GArray *known_new_failures(const known_file *known, const target *tested);

/* If an entry covers the finding or suspicion, makes it a finding that `is_known`, with a signature that no
 * new finding has. Leaves any other verdict alone. */
void known_sort(const known_file *known, const target *tested, const test_case *ran, verdict *result);

/* FILE:LINE of the entry that covers it, or NULL. */
const char *known_place(const known_file *known, const target *tested, const test_case *ran,
                        const verdict *result);

/* Reports each of the target's entries as known or fixed, and adds the known ones to `total`. */
void known_report(const known_file *known, const target *tested, const reporter *out, summary *total);

/* The reason of the entry that covers a finding's JSON line, and its place; or NULL. Nothing is run, so an
 * entry that only a run could tell from another bug covers just the lines that a run has marked known. */
const char *known_match_line(const known_file *known, const json_t *line, const char **place);

/* What an entry says after `against:`, or NULL. */
const char *known_against_name(const target *tested);

#endif
