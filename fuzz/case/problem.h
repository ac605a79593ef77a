/* A valid case, worked out: every tensor laid out, with overflow-checked sizes, and its contents chosen. */
#ifndef BRINK_CASE_PROBLEM_H
#define BRINK_CASE_PROBLEM_H

#include "case/case.h"

/* No BRINK_HOST tensor's buffer has more elements. */
#define HOST_MAX_ELEMENTS (INT64_C(1) << 20)

/* Each takes in the ones before it. */
typedef enum { LAYOUT_DENSE, LAYOUT_SHIFTED, LAYOUT_STRIDED } layout_class;

/* Plain data, like a case. */
struct brink_problem {
    const brink_operator *op;
    test_case
        fields; /* with every default filled in; all are given but dense strides, and a shift or seed of 0 */
    uint64_t seed;
    layout_class layouts[BRINK_MAX_TENSORS];
    int quantity_count;
    int64_t quantities[OPERATOR_MAX_QUANTITIES]; /* those that the operator named */

    /* The rest, but for the view, matters only while the case is worked out. */
    bool repairs;            /* a value that breaks a demand is moved into range, not refused */
    uint64_t moved_fields;   /* in this round of describing, so that what was worked out from them is stale */
    uint64_t settled_fields; /* moved in an earlier round, so that their defaults must not come back */
    bool resized;            /* a list was, in this round */
    bool refused;
    bool too_large, misused; /* why, where it is one of these */
    GError **error;
    unsigned shaped;             /* a bit for each tensor that has its shape */
    const char **quantity_names; /* where to note them, or NULL */
    int watched_slot;            /* the value whose tightest demanded upper bound is noted, or -1 */
    int64_t watched_most;

    brink_view view;
};

/* Fails, naming the field and the remedy, if the case is invalid or too large. `error` may be NULL. */
bool problem_from_case(const test_case *source, brink_problem *problem, GError **error);

/* The steps of problem_from_case, for the search, which changes `fields` between them and repeats them.
 * Starting fills in the defaults. Describing gives the quantities and each tensor's dtype, rank and shape.
 * Laying out, once after each describing, gives the rest but for contents. Preparing gives those. */
void problem_start(brink_problem *problem, const test_case *source, bool repairs, GError **error);
bool problem_describe(brink_problem *problem);
bool problem_lay_out(brink_problem *problem);
bool problem_prepare(brink_problem *problem);

/* Refuses the case, unless it is refused already, and returns false. Formats nothing if no error is wanted.
 */
bool problem_refuse(brink_problem *problem, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* brink_keep_within and brink_keep_length, for a field by its position. */
int64_t problem_keep_within(brink_problem *problem, int field, int entry, int64_t least, int64_t most,
                            const char *why);
int problem_keep_length(brink_problem *problem, int field, int shortest, int longest, const char *why);

/* The bytes of a tensor's buffer (shift and span), and of all of them together. */
int64_t problem_buffer_bytes(const brink_problem *problem, int tensor);
int64_t problem_bytes(const brink_problem *problem);

/* The elements of the largest output. */
int64_t problem_elements_written(const brink_problem *problem);

/* The most general layout among the tensors. */
layout_class problem_layout(const brink_problem *problem);

/* A scalar field by name, for a target's brink_int, brink_real and brink_is. Each fails on an unknown field,
 * a field of another kind, and a word that is not among the choices. A choice among numbers, such as "1|2",
 * is also an integer: the number itself. */
bool problem_int(const brink_problem *problem, const char *field, int64_t *value, GError **error);
bool problem_real(const brink_problem *problem, const char *field, double *value, GError **error);
bool problem_is(const brink_problem *problem, const char *field, const char *choice, bool *is,
                GError **error);

/* A new string: a field's value as the case has it, such as "mean" or "3,4", with numbers in plain digits.
 * Fails on an unknown field. */
char *problem_text(const brink_problem *problem, const char *field, GError **error);

#endif
