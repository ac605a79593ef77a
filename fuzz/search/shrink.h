/* Makes a failing case small, and finds the nearest one that passes. Knows nothing of how cases run. */
#ifndef BRINK_SEARCH_SHRINK_H
#define BRINK_SEARCH_SHRINK_H

#include "search/search.h"

typedef enum {
    TRIAL_SAME,   /* fails, with the same signature */
    TRIAL_LATENT, /* likewise, but with no symptom that hardware would show */
    TRIAL_PASSES, /* conclusively */
    TRIAL_OTHER,  /* another finding, declined, skipped or inconclusive */
    TRIAL_STOP    /* out of time, or interrupted: keep the best so far */
} trial;

/* Is only given valid cases inside the preconditions. */
typedef trial trial_function(const test_case *tried, void *context);

/* Least memory first, then simplest; but a case with a symptom is worth a little of both. */
void shrink_case(const search *searcher, test_case *failing, trial_function *try_case, void *context);

/* The nearest case that passes under three seeds, and is not empty if that can be had. False if there is
 * none. */
bool shrink_neighbour(const search *searcher, const test_case *failing, trial_function *try_case,
                      void *context, test_case *passing);

#endif
