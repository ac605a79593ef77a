/* An overflow needs a large product, and which factors it has decides the memory: a square takes the least,
 * a stride less than an extent. No small step leads from one such shape to another, so these passes leap, to
 * cases that need just a little less memory and are thus the likeliest to fail too. */
#include "search/fresh.h"
#include "search/moves.h"
#include "search/shrinker.h"
#include "search/steer.h"

enum { RANDOM_LEAPS = 192, KEPT_BITS = 7, OTHER_SEEDS = 8, TINY_VALUES = 5 };

static int64_t budget_of(const shrinker *state) {
    return memory_to_beat(problem_bytes(&state->best.problem));
}

static bool try_leap(shrinker *state) {
    return state->work.valid && problem_bytes(&state->work.problem) <= budget_of(state) &&
           shrinker_attempt(state, true);
}

/* With only a few elements, the seed decides whether any of them meets the bug. */
static bool try_leap_with_seeds(shrinker *state) {
    const int seeds = budget_of(state) < TINY_BYTES ? 2 * OTHER_SEEDS : 0;
    for (int seed = 0; !try_leap(state); seed++) {
        if (seed == seeds) {
            return false;
        }
        draft_set(&state->work, (knob){state->searcher->op->seed_field, 0}, seed, LEAN_UP);
        draft_settle(&state->work);
    }
    return true;
}

/* Turns a knob as far as that much memory allows; to a round number if asked, since a fast path may need one.
 */
static bool try_filling(shrinker *state, knob turned, int64_t bytes, bool rounds) {
    const goal memory = {.kind = GOAL_MEMORY};
    if (!state->work.valid || !draft_has(&state->work, turned) ||
        !steer_knob(&state->work, &memory, turned, bytes, LEAN_DOWN)) {
        return false;
    }
    const int64_t value = draft_get(&state->work, turned);
    if (rounds) {
        draft_set(&state->work, turned, value & -MAX(power_at_most(value) >> KEPT_BITS, 1), LEAN_DOWN);
        draft_settle(&state->work);
    }
    return try_leap(state);
}

/* After one knob has fallen from `before` to `value`, another keeps their product, or rises on to the next
 * edge that a guard might have. If it was a multiple, it may also keep their ratio, or stay one. */
static bool try_keeping(shrinker *state, const draft *changed, int64_t value, int64_t before, knob other) {
    const __int128 beside = draft_get(&state->best, other);
    const __int128 product = (beside * before + value - 1) / value;
    const __int128 kept[] = {product, 2 * (__int128)power_at_most((int64_t)MIN(product, BRINK_MAX_SIZE)) - 1,
                             beside / before * value, (beside + value - 1) / value * value};
    for (size_t i = 0; beside > 0 && i < (beside % before ? 2 : G_N_ELEMENTS(kept)); i++) {
        state->work = *changed;
        draft_set(&state->work, other, (int64_t)MIN(kept[i], BRINK_MAX_SIZE), LEAN_UP);
        if (draft_settle(&state->work) && try_leap_with_seeds(state)) {
            return true;
        }
    }
    return false;
}

static bool try_pair(shrinker *state, knob lowered, int64_t value, knob other) {
    const int64_t before = draft_get(&state->best, lowered);
    draft changed = state->best;
    value = draft_set(&changed, lowered, value, LEAN_UP);
    if (value >= before || !draft_settle(&changed)) {
        return false;
    }
    if (value > 0 && try_keeping(state, &changed, value, before, other)) {
        return true;
    }
    state->work = changed;
    return try_filling(state, other, budget_of(state), true);
}

static bool try_pairs(shrinker *state, const knob *knobs, int count, int partners) {
    for (int i = 0; i < count; i++) {
        const int64_t now = draft_get(&state->best, knobs[i]);
        const int64_t parts[] = {
            (int64_t)sqrt((double)now), now / 16 + 2, now / 2, now / 2 + 2, now - now / 4, now - now / 16};
        for (int64_t k = 0; k < TINY_VALUES + (int64_t)G_N_ELEMENTS(parts); k++) {
            for (int j = 0; j < partners; j++) {
                if (i != j &&
                    try_pair(state, knobs[i], k < TINY_VALUES ? k : parts[k - TINY_VALUES], knobs[j])) {
                    return true;
                }
            }
        }
    }
    return false;
}

/* Whether a case fails may hang on its data, or on which blocks are sampled. */
static bool try_seeds(shrinker *state, const knob *knobs, int count) {
    for (int i = 0; i < count * OTHER_SEEDS; i++) {
        state->work = state->best;
        draft_set(&state->work, (knob){state->searcher->op->seed_field, 0}, i / count, LEAN_UP);
        if (draft_get(&state->best, knobs[i % count]) > 1 &&
            try_filling(state, knobs[i % count], budget_of(state), true)) {
            return true;
        }
    }
    return false;
}

static bool try_at_random(shrinker *state) {
    random_stream random = {(uint64_t)state->improvements};
    for (int i = 0; i < RANDOM_LEAPS && !state->log.stopped; i++) {
        state->work = state->best;
        for (uint64_t moves = random_below(&random, 4); moves > 0; moves--) {
            move_something(&state->work, &random);
        }
        knob knobs[CASE_MAX_VALUES];
        const int count = draft_settle(&state->work) && draft_mend(&state->work, &random)
                              ? draft_knobs(&state->work, state->searcher->solved, knobs)
                              : 0;
        const int64_t bytes = budget_of(state) - (int64_t)random_below(&random, budget_of(state) / 16);
        if (count > 0 && try_filling(state, knobs[random_below(&random, count)], bytes, i % 2)) {
            return true;
        }
    }
    return false;
}

void reshape(shrinker *state) {
    const search *searcher = state->searcher;
    knob knobs[CASE_MAX_VALUES];
    const int count = draft_knobs(&state->best, searcher->solved, knobs);
    /* A large integer, such as the bound of a range, may be the other factor. */
    int partners = count;
    knob integers[CASE_MAX_VALUES];
    for (int i = draft_knobs(&state->best, searcher->fields_of_kind[FIELD_INTEGER], integers) - 1; i >= 0;
         i--) {
        if (draft_get(&state->best, integers[i]) > SMALL_NUMBER &&
            draft_get(&state->best, integers[i]) < BRINK_MAX_SIZE) {
            knobs[partners++] = integers[i];
        }
    }
    if (budget_of(state) > 0 && !try_pairs(state, knobs, count, partners) &&
        !try_seeds(state, knobs, count)) {
        try_at_random(state);
    }
}
