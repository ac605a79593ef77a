/* What a module that is built for `brink canary` shares with the simulator: a record for each 64-bit index
 * computation, by which it can be watched, or done in 32 bits, without another build. */
#ifndef BRINK_DEVICE_SIM_CANARY_ABI_H
#define BRINK_DEVICE_SIM_CANARY_ABI_H

#include "device/sim/abi.h"

typedef enum {
    CANARY_ADD,
    CANARY_SUBTRACT,
    CANARY_MULTIPLY,
    CANARY_SHIFT_LEFT,
    CANARY_DIVIDE, /* from here on, the low bits of the result depend on the high bits of an operand */
    CANARY_REMAINDER,
    CANARY_SHIFT_RIGHT
} canary_operation;

/* The first two are the types that a computation is narrowed to. */
typedef enum { CANARY_AS_INT, CANARY_AS_UNSIGNED, CANARY_WATCHED, CANARY_ASLEEP } canary_mode;
enum { CANARY_TYPES = 2 };

enum {
    CANARY_ON_VALUES = 1,     /* it computes on tensor values or a hash, and is listed but never changed */
    CANARY_FITS = 2,          /* the code's own bounds prove that operands and result fit an int */
    CANARY_ONLY_LOW_BITS = 4, /* nothing depends on the high halves of its numbers */
    CANARY_ONLY_COMPARED = 8
};

/* One copy of an expression: each instantiation, and each place where it is inlined, has its own. */
typedef struct {
    sim_site *site;
    uint64_t operation, traits;
    int64_t (*narrowed[CANARY_TYPES])(int64_t a, int64_t b); /* with the checks that such code gets */
    uint64_t mode;
    void *tally; /* the simulator's, while it is watched */
} sim_canary;

/* Each half of a source file exports an array of pointers to its records, which ends with NULL. Its name is
 * the unit's, and then one of these. */
#define UNIT_SYMBOL "brink_unit_%u"
#define CANARY_TABLE_ENDINGS {"_host_canaries", "_device_canaries"}

/* canaries.c. The result of a computation that is not asleep, given its exact one. */
SIM_COLD int64_t brink_sim_canary(sim_canary *copy, int64_t a, int64_t b, int64_t exact);

#endif
