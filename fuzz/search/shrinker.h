/* What the passes of a shrink share. */
#ifndef BRINK_SEARCH_SHRINKER_H
#define BRINK_SEARCH_SHRINKER_H

#include "search/cost.h"
#include "search/trials.h"

typedef struct {
    const search *searcher;
    trials log;
    draft best, work;
    cost best_cost;
    int64_t least_memory;
    int improvements;
} shrinker;

/* Makes the settled working draft the best one, if it is better and fails. */
bool shrinker_attempt(shrinker *state, bool is_trade);

/* reshape.c: looks for a case of another shape that needs less memory. */
void reshape(shrinker *state);

#endif
