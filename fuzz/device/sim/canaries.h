/* The 64-bit computations of a target that was built for `brink canary`: lists them, watches them, and
 * narrows one. A change of mode holds for the processes that are started after it. */
#ifndef BRINK_DEVICE_SIM_CANARIES_H
#define BRINK_DEVICE_SIM_CANARIES_H

#include "check/target.h"
#include "device/sim/canary_abi.h"

enum { CANARY_SMALLEST_KEPT = 16, CANARY_DRAWN_KEPT = 48 };

/* The cases in which 32 bits of one type would have given another result, or overflowed. */
typedef struct {
    int64_t count;
    int64_t trusted;     /* those in which the block had read nothing that the sample leaves unknown */
    int64_t least_bytes; /* that the tensors of any took */
    uint64_t last_run, last_trusted_run;
    int64_t elements[CANARY_SMALLEST_KEPT];
    test_case smallest[CANARY_SMALLEST_KEPT]; /* of the trusted ones, by their largest tensor */
    test_case drawn[CANARY_DRAWN_KEPT];       /* a uniform sample of all */
} canary_overflows;

/* What watching has shown of one expression. It lies in shared memory. */
typedef struct {
    uint32_t number;
    int64_t cases;   /* in which it ran */
    int64_t largest; /* magnitude of its result, or of an operand whose high bits matter */
    uint64_t last_run;
    bool negative;  /* one of those numbers was */
    bool blind;     /* it ran in a block that had read what the sample leaves unknown */
    bool elsewhere; /* it ran outside the target's call, as an operator's declaration does */
    canary_overflows overflows[CANARY_TYPES];
} canary_tally;

/* One expression of the source, with all its copies. */
typedef struct {
    const sim_site *site;
    canary_operation operation;
    uint64_t traits;   /* CANARY_*: those that hold for each copy that computes an index */
    GPtrArray *copies; /* sim_canary, of those that do */
    canary_tally *tally;
} canary;

/* The canaries of the target's modules, in the order of the source, all asleep. */
GPtrArray *canaries_of(const target *tested);

void canary_set_mode(const canary *changed, canary_mode mode);

/* The most elements in any of a problem's tensors, which is about what a full run of it costs. */
int64_t canary_elements(const brink_problem *problem);

#endif
