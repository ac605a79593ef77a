/* How close one place in the code under test came to a limit. A device reads gauges, and the search steers by
 * them; no verdict depends on one. */
#ifndef BRINK_CHECK_GAUGE_H
#define BRINK_CHECK_GAUGE_H

#include <stdint.h>

typedef enum {
    GAUGE_WRAP,    /* a 32-bit operation or a grid, which is sound up to the limit */
    GAUGE_AT_MOST, /* the rest are guards, which choose a path by how a size stands to the limit */
    GAUGE_EQUAL,
    GAUGE_MULTIPLE
} gauge_kind;

enum { GAUGE_NUMBERS = 2048 };

typedef struct {
    int number; /* below GAUGE_NUMBERS, and the same in every case */
    gauge_kind kind;
    int64_t value, limit; /* `value` is the largest that the run saw; both are positive */
} gauge;

#endif
