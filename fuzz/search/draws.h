/* The shapes of the random numbers that moves draw. */
#ifndef BRINK_SEARCH_DRAWS_H
#define BRINK_SEARCH_DRAWS_H

#include "base/random.h"

static inline int64_t below(random_stream *random, int64_t count) {
    return (int64_t)random_below(random, (uint64_t)count);
}

static inline int64_t either_sign(random_stream *random, int64_t value) {
    return random_one_in(random, 2) ? value : (int64_t)(0 - (uint64_t)value);
}

/* From 1 to below 2^bits, with every number of digits as likely as any other. */
static inline int64_t any_magnitude(random_stream *random, int bits) {
    const int64_t power = INT64_C(1) << below(random, bits);
    return power + below(random, power);
}

/* A power of two, one beside it, or a ragged number. */
static inline int64_t ordinary_size(random_stream *random, int bits) {
    const int64_t power = INT64_C(2) << below(random, bits);
    switch (below(random, 4)) {
    case 0:
        return power;
    case 1:
        return power + either_sign(random, 1);
    default:
        return power / 2 + below(random, power / 2 + 1);
    }
}

#endif
