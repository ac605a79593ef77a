/* The fast paths of a module that is built for `brink canary`. While a computation is narrowed, they give it
 * the checks on addresses and loops that brink-lower gives 32-bit code, and no others. */
#include "device/sim/canary_abi.h"
#include "inline.h"

uint32_t brink_inline_counter(uint32_t rounds, uint32_t before, uint32_t after, bool is_signed,
                              sim_site *site);
int32_t brink_inline_narrowed_doubt(int32_t doubt, int64_t exact);
uint64_t brink_inline_leap_within(uint64_t skipped, uint32_t counter, int32_t step, bool is_signed);

static bool is_narrowed(const sim_canary *canary) {
    return RARELY(canary->mode < CANARY_TYPES);
}

int64_t brink_inline_canary(sim_canary *canary, int64_t a, int64_t b, int64_t exact) {
    return RARELY(canary->mode != CANARY_ASLEEP) ? brink_sim_canary(canary, a, b, exact) : exact;
}

/* `followed` is whether the exact address goes on through a cast of the operand. */
static int32_t doubt_of(int64_t operand, bool followed) {
    const int32_t doubt = brink_inline_narrowed_doubt(0, operand);
    return followed || !doubt ? doubt : DOUBT_NEGATIVE;
}

/* 32-bit code has an exact address only if it casts a position, or has an unsigned sum or product. */
int32_t brink_inline_canary_doubt(const sim_canary *canary, int64_t a, bool a_followed, int64_t b,
                                  bool b_followed) {
    if (!is_narrowed(canary)) {
        return 0;
    }
    const bool wraps = canary->mode == CANARY_AS_UNSIGNED && canary->operation != CANARY_SUBTRACT;
    return wraps || a_followed || b_followed ? doubt_of(a, a_followed) | doubt_of(b, b_followed)
                                             : DOUBT_NEGATIVE;
}

uint32_t brink_inline_canary_counter(const sim_canary *canary, uint32_t rounds, uint32_t before,
                                     uint32_t after, sim_site *site) {
    return is_narrowed(canary)
               ? brink_inline_counter(rounds, before, after, canary->mode == CANARY_AS_INT, site)
               : 0;
}

/* The round in which the counter loses its high half has no step to repeat. */
uint64_t brink_inline_canary_leap(const sim_canary *canary, uint64_t skipped, uint32_t counter,
                                  int64_t step) {
    if (!is_narrowed(canary)) {
        return skipped;
    }
    return step == (int32_t)step
               ? brink_inline_leap_within(skipped, counter, (int32_t)step, canary->mode == CANARY_AS_INT)
               : 0;
}
