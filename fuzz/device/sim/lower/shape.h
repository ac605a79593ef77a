/* What a loop does, as far as its bitcode shows: its counters, its test and its effects. */
#ifndef BRINK_DEVICE_SIM_LOWER_SHAPE_H
#define BRINK_DEVICE_SIM_LOWER_SHAPE_H

#include "lower.h"

/* What a loop's body does, read before any check is added to it. */
typedef struct {
    const loop *cycle;
    bool writes;         /* to memory, or may */
    bool polls;          /* reads what another thread may change */
    bool global;         /* touches device memory */
    bool carries;        /* a round depends on the one before it by more than its counters */
    bool carries_steady; /* by something that steady code may depend on */
    bool opaque;         /* a round does more than plain loads and stores that the leap can account for */
    unsigned exits;
    value test; /* a comparison of counters and invariants that must hold for the loop to go on, or NULL */
    LLVMIntPredicate going_on;
    value wrapped; /* the rounds since its counter wrapped, or NULL if that is not watched */
} loop_shape;

bool is_invariant(const loop *cycle, value any, bool loosely, int depth);
unsigned latch_edge(const loop *cycle, value phi);
value next_of(const loop *cycle, value phi);
int moving_operand(const loop *cycle, value any, bool loosely);
bool advances(const loop *cycle, value any, value phi, bool loosely, int depth);
bool is_comparable(value any);
bool is_counter(const loop *cycle, value any, bool loosely);
void read_instruction(loop_shape *shape, value instruction);
bool is_short(const loop_shape *shape);

#endif
