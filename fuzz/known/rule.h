/* Learns, from cases that failed and passed, preconditions that hold for one failing case and those like it.
 * Knows nothing of how cases run. */
#ifndef BRINK_KNOWN_RULE_H
#define BRINK_KNOWN_RULE_H

#include "case/where.h"

/* One precondition. For a bound, no case that the other terms allow lies between it and `passed`. */
typedef struct {
    const char *subject;
    condition test;
    bool has_passed;
    int64_t passed;
    const field_declaration *spelling; /* NULL for a plain number */
    int column;                        /* of the subject among a sample's values */
} term;

typedef struct samples samples;

/* Starts with the failing case for which every rule must hold. */
samples *samples_new(const brink_problem *first);
void samples_free(samples *seen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(samples, samples_free)

void samples_add(samples *seen, const brink_problem *problem, bool fails);

/* A new array of terms that shut out the passing cases, as far as the samples show what tells them apart.
 * Failing cases of another sort are left out. */
GArray *rule_learn(const samples *seen);

/* The same with at most one term: a size that every failing case exceeds many times over. */
GArray *rule_learn_floor(const samples *seen);

/* Appends a space and the term, or its opposite. */
void term_print(const term *printed, bool opposite, GString *text);

#endif
