/* Tells what a run showed: on a terminal, as JSON Lines, and as a folder that proves a finding.
 * Users' text stays text in all of them. */
#ifndef BRINK_REPORT_REPORT_H
#define BRINK_REPORT_REPORT_H

#include "check/target.h"
#include "report/record.h"

#include <stdio.h>

/* A proven failure of a target on a valid case. */
typedef struct {
    const target *tested;
    test_case failing;
    verdict failure; /* of `failing` */
    bool has_passing;
    test_case passing;
    verdict success; /* of `passing`; its probes are what the reproducer checks */
    char *directory; /* NULL until finding_write sets it; freed by finding_clear */

    /* How far into its campaign the case that led to it came back; 0 cases if that is not known. */
    int64_t first_cases;
    double first_seconds;

    /* Of a known finding: its entry, as FILE:LINE, and the reason given there. NULL for a new one. */
    const char *known_entry, *known_reason;
} finding;

void finding_clear(finding *found);

/* The finding as one build of its target sees it, which is what a reproducer is: with the failing case's
 * variant, and with the passing case only if that has the same. It borrows `directory`. */
finding finding_in_one_build(const finding *found);

/* How often one reason kept cases from a conclusion. */
typedef struct {
    outcome outcome; /* declined, skipped, inconclusive or suspicion */
    int64_t count;
    char reason[160];
} tally;

enum { SUMMARY_MAX_TALLIES = 16 };

/* Plain data, so that a worker may count in shared memory. Starts as zeros and a target. */
typedef struct {
    const char *target;
    int64_t cases, giant_cases, giant_values_checked, declined, skipped, inconclusive, findings;
    int64_t known, fixed; /* how many of `findings` are known, and how many known ones are gone */
    int64_t known_cases, known_giant_cases;   /* hit a known finding, and so tested nothing else */
    int64_t failed_cases, failed_giant_cases; /* hit a new one */
    double seconds;
    int tally_count;
    tally tallies[SUMMARY_MAX_TALLIES];
} summary;

/* Counts one case, and tallies its reason; reasons that differ only in their numbers count as one.
 * `findings` and `seconds` are left to the caller. */
void summary_count(summary *total, const verdict *result);

/* Adds every count and tally of `part`, but not its seconds. */
void summary_merge(summary *total, const summary *part);

/* Counts the cases that failed as if their findings had been known. */
void summary_excuse_failures(summary *total);

/* Whether any case passed, or failed in a way that was not known. */
bool summary_is_conclusive(const summary *total);

/* What follows a target's name to say that these counts do not test it, or NULL if they do. */
const char *summary_shortfall(const summary *total, bool giant_is_due);

/* Where and how to print. Each function prints whole lines and flushes them. */
typedef struct {
    FILE *stream;
    bool json;
    bool colour;
    const char *program; /* how the user called brink, for the commands that replay a finding */
    record *record;      /* NULL, or where findings and summaries are kept too */
} reporter;

/* Prints on stdout, in colour if that is a terminal and NO_COLOR is unset. */
reporter reporter_for_stdout(bool json, const char *program);

/* One case's verdict, for `run` and `replay`. `label` is NULL or says where the case came from. A finding is
 * printed as report_finding prints it; in JSON any other verdict is a line of type "verdict". */
void report_verdict(const reporter *out, const target *tested, const test_case *ran, const verdict *result,
                    const char *label);
void report_finding(const reporter *out, const finding *found);

/* A finding of a case that came from the file and line in `label`. */
void report_replayed(const reporter *out, const finding *found, const char *label);

/* A finding of an earlier campaign, in that folder, whose case no longer fails. */
void report_fixed(const reporter *out, const char *target_name, const char *directory);
void report_summary(const reporter *out, const summary *total);

/* How a reproducer's failing or passing call exited, and the last thing that it said. */
void report_check(const reporter *out, const finding *found, bool failing, int status, const char *said);

/* The files in a finding's folder, beside the reproducer. Only the failing case ends in .case, so that
 * replaying a folder of findings runs just the failures. */
#define FINDING_FAILING_FILE "failing.case"
#define FINDING_PASSING_FILE "passing.txt"
#define FINDING_REPORT_FILE "report.md"
#define FINDING_RECORD_FILE "finding.json"

/* Writes the case files, the reproducer and the bug report into a folder under `parent`, named after the
 * target and the signature, and sets `directory`. The folder appears whole or not at all, and takes the place
 * of an earlier one for the same signature. */
bool finding_write(finding *found, const char *parent, GError **error);

/* Copies a finding's folder to `parent`, in the same way. */
bool finding_copy(const char *directory, const char *parent, const char *name, GError **error);

#endif
