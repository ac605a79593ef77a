/* Searches for a failure all over again, with less memory allowed than its shrunk case needs. That finds the
 * smaller cases to which no chain of failing ones leads. */
#ifndef BRINK_SEARCH_RETRY_H
#define BRINK_SEARCH_RETRY_H

#include "check/verdict.h"
#include "search/shrink.h"

/* A trial_function that also gives the verdict, with its gauges. */
typedef trial gauged_trial_function(const test_case *tried, verdict *result, void *context);

/* Returns whether it has replaced `failing`, with a case that is not shrunk. */
bool retry_smaller(const search *searcher, test_case *failing, gauged_trial_function *try_case,
                   void *context);

#endif
