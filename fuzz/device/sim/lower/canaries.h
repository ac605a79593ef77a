/* The passes that build a module for `brink canary`. */
#ifndef BRINK_DEVICE_SIM_LOWER_CANARIES_H
#define BRINK_DEVICE_SIM_LOWER_CANARIES_H

#include "device/sim/canary_abi.h"
#include "lower.h"

/* A 64-bit operation in the user's own code. */
typedef struct {
    value instruction;
    canary_operation operation;
    uint64_t traits; /* CANARY_* */
    value record;    /* its sim_canary */
} wide_operation;

/* indices.c: appends a function's wide_operations, in order, with all traits but CANARY_FITS. */
void find_wide_operations(value function, GArray *found);

/* bounds.c: adds CANARY_FITS. `found` is in the order of the module. */
void prove_bounds(GArray *found);

/* canaries.c. The first comes before any check is added, and the second after the last. */
void choose_canaries(void);
void plant_canaries(const char *unit);

#endif
