/* What a kernel does whatever device memory holds. A sample may leave that memory unknown, and still be sure
 * of these steps. */
#ifndef BRINK_DEVICE_SIM_LOWER_STEADY_H
#define BRINK_DEVICE_SIM_LOWER_STEADY_H

#include "lower.h"

/* steady.c: marks a kernel's steady instructions, and sets KERNEL_ALIKE. Comes before any check is added. */
void mark_steady(function_facts *facts);

/* Whether nothing in device memory but a ticket decides that an instruction runs, or what its operands are.
 * Of a load, store or atomic, only the address counts. */
bool is_steady(value instruction);

/* The same of all that a kernel's store to its own memory leaves there. */
bool stores_steadily(value store);

/* Makes `made` as steady as `model`. */
void copy_steadiness(value made, value model);

/* joins.c: maps each block to the first one that all ways from it to the function's end pass, if there is
 * one. */
GHashTable *find_joins(value function);

/* exact.c: whether an exact address goes on through a cast of this 64-bit number to 32 bits. */
bool is_position(value wide);

/* Whether it is worked out from nothing but the launch's shape, the thread's place and small constants. */
bool is_thread_number(value any);

#endif
