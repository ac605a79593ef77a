/* The part of the search that thinks ahead. It opens a campaign with the cases that are most likely to show a
 * bug, and follows up what the device's gauges read. An engine's own mutations fill in the rest. */
#ifndef BRINK_SEARCH_PURSUIT_H
#define BRINK_SEARCH_PURSUIT_H

#include "check/verdict.h"
#include "search/search.h"

typedef struct pursuit pursuit;

/* Its state is shared with processes that are forked later, and so outlives them; one at a time may use it.
 * `searcher` must outlive it. */
pursuit *pursuit_new(const search *searcher, uint64_t seed);
void pursuit_free(pursuit *hunt);

/* Gives a valid case inside the preconditions, or returns false to leave the turn to the engine. */
bool pursuit_propose(pursuit *hunt, test_case *made);

/* Learns from any case that ran, whoever made it. */
void pursuit_learn(pursuit *hunt, const brink_problem *problem, const verdict *result);

#endif
