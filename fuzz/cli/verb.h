/* What a verb is, and what it is given. Each has a file, and a row in main.c. */
#ifndef BRINK_CLI_VERB_H
#define BRINK_CLI_VERB_H

#include "check/worker.h"
#include "compile/lookup.h"
#include "report/report.h"

/* The command line, with the options that verbs share worked out. */
typedef struct {
    GStrv arguments; /* never NULL */
    build_choices choices;
    worker_options running;
    reporter out;
    const char *target; /* --target, or NULL */
    const char *folder; /* --out */
    const char *known;  /* --known, or NULL */
    effort effort;
} invocation;

/* The shared options that a verb takes, beside --device, --arch and --json. */
enum {
    TAKES_LIMITS = 1,
    TAKES_TARGET = 2,
    TAKES_OUT = 4,
    TAKES_FULL = 8,
    TAKES_AGAINST = 16,
    TAKES_KNOWN = 32
};

/* These take --out, and leave a record and its reports there: of their run, always or only if --out is given;
 * or of other runs, in which case they write it themselves. The folder is claimed before they start. */
enum { KEEPS_RECORD = 64, OUT_RECORDS = 128, MERGES_RECORDS = 256 };

typedef struct {
    const char *name;
    const char *arguments; /* for the usage line; unless it starts with '[', there must be one */
    const char *summary;
    const char *examples;
    int takes;
    const GOptionEntry *options; /* its own, or NULL */

    /* If it sets `error`, main prints that, and its code adds to the status. */
    exit_status (*run)(const invocation *given, GError **error);
} verb;

extern const verb init_verb, list_verb, fuzz_verb, run_verb, replay_verb, report_verb, known_verb,
    corpus_verb, minimize_verb, repro_verb, canary_verb, build_verb, doctor_verb;

/* From now on, the functions below keep in this record what they find was not tested. */
void exit_keep_record(record *kept);

exit_status exit_for_error(const GError *error);

/* The status that a summary earns. Says why on standard error if it is EXIT_UNTESTED. */
exit_status exit_for_summary(const summary *total, bool giant_is_due);

/* Prints an empty summary for each unavailable target, and returns the status that they earn. */
exit_status exit_for_unavailable(const selection *chosen, const reporter *out);

#endif
