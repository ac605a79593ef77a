/* Bounds the work of a run. A spent budget proves nothing; only a loop that cannot end is a hang. */
#include "device/sim/block.h"

enum { STEPS_A_BEAT = 1 << 12, STEPS_A_TURN = 15, STEPS_BEFORE_HASTE = 1 << 12, HASTY_LEAP_SHIFT = 3 };

void sim_spend(int64_t steps) {
    if (run.pulse) {
        atomic_fetch_add_explicit(&run.pulse->beats, 1, memory_order_relaxed);
    }
    run.steps_left -= steps;
    /* Judging, and the constructors of a module, have no call to leave. */
    if (run.steps_left < 0 && run.active) {
        sim_give_up(OUTCOME_INCONCLUSIVE, "the step budget was spent; --full has none");
        sim_abandon();
    }
}

static void take_turn(void) {
    static unsigned turns;
    brink_sim_state.steps = STEPS_A_TURN;
    if (++turns % (STEPS_A_BEAT / STEPS_A_TURN) == 0) {
        sim_spend(STEPS_A_BEAT);
    }
    sim_wait(WAIT_NOTHING, 0);
    brink_sim_state.steps = STEPS_A_TURN;
}

void brink_sim_tick(bool in_thread) {
    if (!run.active) {
        brink_sim_state.steps = INT64_MAX;
        return;
    }
    if (in_thread && block_takes_turns()) {
        take_turn();
        return;
    }
    brink_sim_state.steps = STEPS_A_BEAT;
    sim_spend(STEPS_A_BEAT);
    /* Loops inside loops can each be too short to leap, and together too long to run. */
    const int64_t patience = (int64_t)STEPS_BEFORE_HASTE * (run.plan.thorough ? 64 : 1);
    if (run.plan.guesses && run.plan.steps - run.steps_left > patience) {
        run.leap_shift = HASTY_LEAP_SHIFT;
        brink_sim_state.leap_shift = MIN(brink_sim_state.leap_shift, run.leap_shift);
    }
}

/* The last two rounds are run: the ragged one, and a whole one before it. */
uint64_t brink_sim_leap(uint64_t rounds, sim_leap kind) {
    static const trust left[] = {[LEAP_EXACT] = TRUST_LEAPT,
                                 [LEAP_GUESSED] = TRUST_GUESS,
                                 [LEAP_CARRIES_VALUES] = TRUST_LEAPT,
                                 [LEAP_CARRIES] = TRUST_ADDRESSES};
    run.evidence.guessed = true;
    sim_distrust(left[kind]);
    sim_distrust_values(kind == LEAP_CARRIES_VALUES ? TRUST_ADDRESSES : TRUST_EXACT);
    return rounds - 2;
}

void brink_sim_stuck(sim_site *site, bool wrapped) {
    if (run.active) {
        sim_fault(KIND_HANG, site, -1, "%s",
                  wrapped ? "the loop starts over: its counter wraps before it reaches the bound"
                          : "the loop never ends: a round of it changes nothing");
        sim_abandon();
    }
}
