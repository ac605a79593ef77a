/* Cases that failed or passed, each as the values of everything that a precondition can speak of. */
#ifndef BRINK_KNOWN_SAMPLES_H
#define BRINK_KNOWN_SAMPLES_H

#include "case/where.h"

/* The value of a subject that a case lacks, such as a third axis. */
#define SAMPLE_MISSING INT64_MIN

/* One precondition. */
typedef struct {
    const char *subject;
    condition test;
    const field_declaration *spelling; /* NULL for a plain number */
    int column;                        /* of the subject among a sample's values */
    bool has_passed;                   /* of a bound: `passed` is the nearest value beyond it that did */
    int64_t passed;
} term;

/* Cases that differ in no value count once. */
typedef struct {
    GArray *subjects; /* term: one for each column, with no comparison yet */
    GArray *values;   /* int64_t, a row for each case */
    GArray *fails;    /* bool */
    GHashTable *hashes;
} samples;

/* Starts with a failing case, and has the subjects that this one has. */
samples *samples_new(const brink_problem *first);
void samples_free(samples *seen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(samples, samples_free)

/* Returns whether the case was new. */
bool samples_add(samples *seen, const brink_problem *problem, bool fails);

static inline int64_t sample_value(const samples *seen, unsigned row, int column) {
    return g_array_index(seen->values, int64_t, (size_t)row * seen->subjects->len + column);
}

static inline bool sample_fails(const samples *seen, unsigned row) {
    return g_array_index(seen->fails, bool, row);
}

static inline bool term_allows(const term *tested, int64_t value) {
    return value != SAMPLE_MISSING && condition_accepts(&tested->test, value);
}

/* Appends a space and the term, or its opposite. */
void term_print(const term *printed, bool opposite, GString *text);

#endif
