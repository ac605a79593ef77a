/* The one ordering of cases by which shrinking goes: least memory first, then simplest. */
#ifndef BRINK_SEARCH_COST_H
#define BRINK_SEARCH_COST_H

#include "search/draft.h"

enum { SMALL_NUMBER = 64 };

/* Where fewer bytes are left, each is a large share, and cases cost little. */
enum { TINY_BYTES = 1024 };

/* What makes a case harder to read, the weightiest first. Those before TERM_MEMORY are its structure. */
enum {
    TERM_ENTRIES,
    TERM_LAYOUTS,
    TERM_CHOICES,
    TERM_UNUSUAL, /* integers, reals and the seed, where they are not the default */
    TERM_WORK,    /* how many elements an output depends on, as a power of 16 */
    TERM_LARGE,   /* sizes and strides past SMALL_NUMBER */
    TERM_MEMORY,
    TERM_UNUSUAL_SIZES,
    TERM_MAGNITUDES,
    TERM_NEGATIVES,
    TERM_COUNT
};

typedef struct {
    unsigned __int128 terms[TERM_COUNT];
    /* Counts the sizes and strides that are above 1, not round, or not the default, and the bits of each
     * element count. */
    int clutter;
} cost;

/* Of a valid draft. */
cost cost_of(const draft *of);

/* Whether `candidate` needs clearly less memory than `best`, or else is simpler. The caller sees to it that
 * it does not need clearly more. A trade must gain more than a few bytes, or there would be no end of them.
 */
bool cost_is_lower(const cost *candidate, const cost *best, bool is_trade);

/* The most that still counts as about the same memory. */
static inline int64_t with_slack(int64_t memory) {
    return memory + memory / 64;
}

/* The most that counts as clearly less. */
static inline int64_t memory_to_beat(int64_t memory) {
    return memory - memory / 20 - 1;
}

static inline uint64_t magnitude(int64_t value) {
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

static inline int64_t power_at_most(int64_t value) {
    return INT64_C(1) << (63 - __builtin_clzll((uint64_t)value | 1));
}

#endif
