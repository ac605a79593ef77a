/* Keeps a timed campaign on a GPU from spending itself on a few slow cases. A card runs all of a case, and a
 * kernel that gives a block to each row takes seconds on one giant row. Only the choice of cases depends on
 * what was timed, and never a verdict. */
#ifndef BRINK_CAMPAIGN_PACE_H
#define BRINK_CAMPAIGN_PACE_H

#include "case/quantity.h"
#include "check/target.h"

/* Plain data that starts as zeros. */
typedef struct {
    double
        least_seconds[QUANTITY_MAX_COUNT]; /* for each unit of a quantity, in any large case; 0 if none ran */
    double quick_seconds, slow_seconds;    /* spent so far */
    int refusals;                          /* in a row */
} pace;

/* Whether what has been timed shows that a case will be slow. */
bool pace_is_slow(const pace *learnt, const brink_problem *problem);

/* Whether to run the case now. Those that promise to be slow get about a third of the time. */
bool pace_allows(pace *learnt, const brink_problem *problem);

/* Learns from a case that ran to its end. */
void pace_note(pace *learnt, const brink_problem *problem, double seconds);

#endif
