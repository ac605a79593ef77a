/* What one case showed on one target. Plain data, so that it crosses from a worker to its supervisor. */
#ifndef BRINK_CHECK_VERDICT_H
#define BRINK_CHECK_VERDICT_H

#include "check/gauge.h"

#include <glib.h>
#include <reference/view.h>

/* A case is giant when something checked lies at least this many bytes into a buffer. */
#define GIANT_BYTES ((INT64_C(1) << 31) - (INT64_C(1) << 20))

typedef enum {
    OUTCOME_PASS,
    OUTCOME_FINDING,
    OUTCOME_SUSPICION, /* a finding that rests on a guess: inconclusive until a run with more effort shows it
                        */
    OUTCOME_INCONCLUSIVE,
    OUTCOME_DECLINED,
    OUTCOME_SKIPPED,   /* does not fit the device */
    OUTCOME_NO_DEVICE, /* exit status 3 */
    OUTCOME_ERROR      /* the target misuses brink, or needs what the device lacks: exit status 2 */
} outcome;

typedef enum {
    KIND_WRONG_VALUE,
    KIND_WRONG_SHAPE,
    KIND_UNWRITTEN,
    KIND_OUT_OF_BOUNDS,
    KIND_MISALIGNED,
    KIND_WRAPPED_INDEX,
    KIND_INPUT_MODIFIED,
    KIND_OVERFLOW,
    KIND_LAUNCH_ERROR,
    KIND_BAD_PLAN,
    KIND_NONDETERMINISTIC,
    KIND_HANG,
    KIND_CRASH
} finding_kind;

/* A line of the code under test. `line` is 0, and the strings are empty, when it is not known. */
typedef struct {
    int line;
    char file[512];
    char function[128];
    char text[256]; /* the line itself, trimmed */
} source_line;

/* One element of an output. */
typedef struct {
    int tensor;
    int64_t index;
} output_element;

enum { VERDICT_MAX_PROBES = 2, VERDICT_MAX_GAUGES = 64 };

typedef struct {
    outcome outcome;
    bool giant;
    bool whole;        /* nothing was sampled or guessed */
    bool worker_spent; /* the process cannot run another case, as after a GPU fault */
    bool is_costly;    /* a sample took much of the work that it may */
    bool is_known;     /* a finding that an entry of the known findings covers */
    int64_t values_checked, giant_values_checked;
    uint64_t digest; /* of the outputs, when run_options.digest asked for it and the run was whole */
    int probe_count; /* of a pass: outputs that were checked, the farthest first, for a reproducer to check */
    output_element probes[VERDICT_MAX_PROBES];
    int gauge_count; /* on a device that has gauges, when run_options.feedback asks */
    gauge gauges[VERDICT_MAX_GAUGES];
    char reason[512]; /* one sentence: what went wrong, or why nothing is concluded; empty for a pass */

    /* The rest describes a finding or a suspicion. */
    finding_kind kind;
    uint64_t signature;   /* equal for one cause, whatever the symptom or the line number */
    source_line symptom;  /* the access, store, loop or launch at which it showed */
    source_line blamed;   /* the wrap or narrowing that explains it */
    source_line launcher; /* the last launch that ran */
    int blamed_column;    /* of the operation in that line's text, from 1; 0 when it is not known */
    char operands[128];   /* of the blamed operation: "4294967303 narrowed to 7" */
    bool is_negated;      /* a wrong value is about minus the right one, which points to a cause of its own */
    bool has_thread;
    uint32_t block[3], thread[3];
    output_element element; /* tensor and index are -1 where they do not apply */
    bool has_values;        /* `expected` is set, and `actual` too unless the kind is unwritten */
    brink_expected expected;
    uint64_t actual;
} verdict;

const char *outcome_name(outcome named);
const char *kind_name(finding_kind named);

/* Makes it a pass with nothing counted. */
void verdict_reset(verdict *result);

/* Sets the outcome and the reason, and keeps the counts. */
void verdict_conclude(verdict *result, outcome concluded, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Makes it a finding with that kind and reason and no details yet, and keeps the counts. */
void verdict_find(verdict *result, finding_kind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The line to show first: the blamed one, or else the symptom's. */
const source_line *verdict_site(const verdict *result);

/* Sets the signature from the target and the blamed function and line text, or the kind where nothing is
 * blamed. */
void verdict_sign(verdict *result, const char *target_name);

#endif
