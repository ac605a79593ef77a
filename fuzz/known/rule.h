/* Learns preconditions that hold for the first of some samples, and for those that fail like it. Knows
 * nothing of how cases run. */
#ifndef BRINK_KNOWN_RULE_H
#define BRINK_KNOWN_RULE_H

#include "known/samples.h"

/* A new array of terms. Where a few sharp rules tell all failing cases from all passing ones, each is taken
 * for a bug, and this is the first case's. Otherwise it shuts out only what is far from any failure. */
GArray *rule_learn(const samples *seen);

/* The same with at most one term: a size that every failing case exceeds many times over. */
GArray *rule_learn_floor(const samples *seen);

#endif
