/* Small passes that each try one kind of change until none helps. The best case so
 * far always fails, and never needs more than a sixty-fourth above the least memory that was seen to fail. */
#include "search/shrink.h"

#include "search/edits.h"
#include "search/shrinker.h"
#include "search/steer.h"

enum { MOST_ROUNDS = 128 };

static void adopt(shrinker *state, const test_case *adopted) {
    draft_load(&state->best, state->searcher, adopted);
    draft_settle(&state->best);
    state->best_cost = cost_of(&state->best);
    state->least_memory = MIN(state->least_memory, problem_bytes(&state->best.problem));
    state->improvements++;
}

bool shrinker_attempt(shrinker *state, bool is_trade) {
    if (state->log.stopped || !state->work.valid ||
        problem_bytes(&state->work.problem) > with_slack(state->least_memory)) {
        return false;
    }
    const cost candidate = cost_of(&state->work);
    if (!cost_is_lower(&candidate, &state->best_cost, is_trade) ||
        trials_run(&state->log, &state->work) > TRIAL_LATENT) {
        return false;
    }
    adopt(state, &state->work.problem.fields);
    return true;
}

static void try_edits(shrinker *state) {
    g_autoptr(GArray) edits = edits_list(&state->best);
    for (guint i = 0; i < edits->len; i++) {
        if (edit_apply(g_array_index(edits, edit, i), &state->best, &state->work)) {
            shrinker_attempt(state, false);
        }
    }
}

/* Moves each of the knobs `step` toward 0. */
static bool try_step(shrinker *state, const knob *knobs, int count, int64_t step) {
    state->work = state->best;
    for (int i = 0; i < count; i++) {
        const int64_t value = draft_has(&state->best, knobs[i]) ? draft_get(&state->best, knobs[i]) : 0;
        if (magnitude(value) < (uint64_t)step) {
            return false;
        }
        draft_set(&state->work, knobs[i], value < 0 ? value + step : value - step,
                  value < 0 ? LEAN_UP : LEAN_DOWN);
    }
    draft_settle(&state->work);
    return shrinker_attempt(state, false);
}

static int top_bit(const shrinker *state, knob of) {
    return MIN(63 - __builtin_clzll(magnitude(draft_get(&state->best, of)) | 1), 62);
}

/* Takes away powers of two, the largest first. That is a bisection which keeps the lower bits, so it also
 * keeps an alignment, a place within a tile, and the low half of a number that is narrowed. */
static void descend(shrinker *state, const knob *knobs, int count) {
    const int top = top_bit(state, knobs[0]);
    g_assert(top >= 0 && top < 63);
    const int probes[] = {top, top - 1, 12, 8, 4, 0};
    bool moves = false;
    for (size_t i = 0; i < G_N_ELEMENTS(probes) && !moves; i++) {
        moves = probes[i] >= 0 && try_step(state, knobs, count, INT64_C(1) << MIN(probes[i], top));
    }
    for (int bit = top_bit(state, knobs[0]); moves && bit >= 0; bit--) {
        try_step(state, knobs, count, INT64_C(1) << bit);
    }
}

/* The knobs whose values lie close to that of the first, such as an offset and the length that holds it. */
static int tied_knobs(const shrinker *state, const knob *knobs, int count, int first, knob *tied) {
    const uint64_t own = magnitude(draft_get(&state->best, knobs[first]));
    int tied_count = 0;
    tied[tied_count++] = knobs[first];
    for (int i = 0; i < count; i++) {
        const uint64_t other =
            draft_has(&state->best, knobs[i]) ? magnitude(draft_get(&state->best, knobs[i])) : 0;
        const bool counts = case_gives(&state->best.problem.fields, knobs[i].field);
        if (i != first && counts && MAX(own, other) - MIN(own, other) <= own / 4) {
            tied[tied_count++] = knobs[i];
        }
    }
    return tied_count;
}

static void lower_numbers(shrinker *state) {
    const uint64_t *of_kind = state->searcher->fields_of_kind;
    const uint64_t fields =
        state->searcher->solved | of_kind[FIELD_INTEGER] | of_kind[FIELD_SHIFT] | of_kind[FIELD_STRIDES];
    knob knobs[CASE_MAX_VALUES];
    const int count = draft_knobs(&state->best, fields, knobs);
    for (int i = 0; i < count; i++) {
        if (!draft_has(&state->best, knobs[i]) || !case_gives(&state->best.problem.fields, knobs[i].field)) {
            continue;
        }
        knob tied[CASE_MAX_VALUES];
        const int tied_count = tied_knobs(state, knobs, count, i, tied);
        if (tied_count > 1) {
            descend(state, tied, tied_count);
        }
        descend(state, &knobs[i], 1);
    }
}

/* A quantity that was just past a power of two probably needs to reach only that. */
static bool try_restoring(shrinker *state, const draft *edited, const goal *kept, knob turned,
                          int64_t before) {
    const int64_t power = power_at_most(before);
    const int64_t targets[] = {power, power + 1, before};
    for (size_t i = before <= with_slack(power) ? 0 : 2; i < G_N_ELEMENTS(targets); i++) {
        state->work = *edited;
        if (steer_knob(&state->work, kept, turned, MIN(targets[i], before), LEAN_UP) &&
            shrinker_attempt(state, true)) {
            return true;
        }
    }
    return false;
}

/* An overflow needs a large product, so after an edit, turn another knob until a quantity is as it was. */
static bool try_making_up_for(shrinker *state, edit change) {
    if (!edit_apply(change, &state->best, &state->work)) {
        return false;
    }
    const search *searcher = state->searcher;
    const draft edited = state->work;
    knob knobs[CASE_MAX_VALUES];
    const int count = draft_knobs(&edited, searcher->solved, knobs);
    for (int i = 0; i < searcher->goal_count; i++) {
        const goal *kept = &searcher->goals[i];
        const int64_t before = goal_value(&state->best, kept);
        for (int j = 0; j < count && before > SMALL_NUMBER && goal_value(&edited, kept) != before; j++) {
            const bool undoes = change.kind == EDIT_SET && knobs[j].field == change.subject.field &&
                                knobs[j].entry == change.subject.entry;
            if (undoes || !(kept->movers & field_bit(knobs[j].field))) {
                continue;
            }
            if (try_restoring(state, &edited, kept, knobs[j], before)) {
                return true;
            }
        }
    }
    return false;
}

static void try_trades(shrinker *state) {
    g_autoptr(GArray) edits = edits_list(&state->best);
    knob knobs[CASE_MAX_VALUES];
    const int count = draft_knobs(&state->best, state->searcher->solved, knobs);
    for (int i = 0; i < count; i++) {
        const int64_t power = power_at_most(draft_get(&state->best, knobs[i]));
        const int shifts[] = {16, 4, 1, 0};
        for (size_t j = 0; j < G_N_ELEMENTS(shifts) && power > 2; j++) {
            edits_add(edits, EDIT_SET, knobs[i], MAX(power >> shifts[j], 2));
        }
    }
    for (guint i = 0; i < edits->len && !state->log.stopped; i++) {
        if (try_making_up_for(state, g_array_index(edits, edit, i))) {
            return;
        }
    }
}

/* A bug that fires in a window beside one limit may do so beside a lower one, where no single step lands. */
static void try_lower_limits(shrinker *state) {
    const search *searcher = state->searcher;
    knob knobs[CASE_MAX_VALUES];
    const int count = draft_knobs(&state->best, searcher->solved & state->best.problem.fields.given, knobs);
    for (int i = 0; i < searcher->goal_count; i++) {
        const goal *moved = &searcher->goals[i];
        const int64_t value = goal_value(&state->best, moved);
        for (int exponent = 31; exponent <= 32 && value > INT64_C(3) << (exponent - 1); exponent++) {
            const int64_t limit = INT64_C(1) << exponent;
            const int64_t target = (value + limit / 2) % limit + limit / 2;
            for (int j = 0; j < count; j++) {
                state->work = state->best;
                if (draft_get(&state->best, knobs[j]) > SMALL_NUMBER &&
                    steer_knob(&state->work, moved, knobs[j], target, LEAN_UP) &&
                    shrinker_attempt(state, false)) {
                    return;
                }
            }
        }
    }
}

static void try_on_limits(shrinker *state, const draft *plain, const goal *moved, knob turned) {
    for (int exponent = 31; exponent <= 32; exponent++) {
        for (int past = 0; past <= 1; past++) {
            state->work = *plain;
            if (steer_knob(&state->work, moved, turned, (INT64_C(1) << exponent) + past, LEAN_UP)) {
                shrinker_attempt(state, true);
            }
        }
    }
}

/* A case that fails only by a coincidence of several numbers has no failing case near it. So start again from
 * the smallest sizes, and put one quantity on a limit with one of them. */
static void try_plainest(shrinker *state) {
    const search *searcher = state->searcher;
    draft plain = state->best;
    knob knobs[CASE_MAX_VALUES];
    const int count = draft_knobs(&plain, searcher->fields_of_kind[FIELD_SIZE], knobs);
    for (int i = 0; i < count; i++) {
        draft_set(&plain, knobs[i], MIN(searcher->op->fields[knobs[i].field].usual, 1), LEAN_UP);
    }
    if (!draft_settle(&plain)) {
        return;
    }
    for (int i = 0; i < searcher->goal_count; i++) {
        for (int j = 0; j < count; j++) {
            if (searcher->goals[i].movers & field_bit(knobs[j].field)) {
                try_on_limits(state, &plain, &searcher->goals[i], knobs[j]);
            }
        }
    }
}

/* Where a sum has only just overflowed, it may still come out right. A few elements more, and it shows. */
static void bring_out_symptom(shrinker *state) {
    enum { LONGEST_STEP = 1 << 12 };
    knob knobs[CASE_MAX_VALUES];
    const int count = draft_knobs(&state->best, state->searcher->solved, knobs);
    for (int64_t step = 1; step <= LONGEST_STEP; step *= 4) {
        for (int i = 0; i < count && trials_run(&state->log, &state->best) == TRIAL_LATENT; i++) {
            state->work = state->best;
            draft_set(&state->work, knobs[i], draft_get(&state->best, knobs[i]) + step, LEAN_UP);
            if (draft_settle(&state->work) &&
                problem_bytes(&state->work.problem) <= with_slack(state->least_memory) &&
                trials_run(&state->log, &state->work) == TRIAL_SAME) {
                adopt(state, &state->work.problem.fields);
            }
        }
    }
}

void shrink_case(const search *searcher, test_case *failing, trial_function *try_case, void *context) {
    g_autofree shrinker *state = g_new0(shrinker, 1);
    state->searcher = searcher;
    state->least_memory = INT64_MAX;
    draft_load(&state->best, searcher, failing);
    if (!draft_settle(&state->best)) {
        return;
    }
    adopt(state, &state->best.problem.fields);
    state->log = trials_start(failing, try_case, context);
    const int at_start = state->improvements;
    for (int round = 0, before = 0; round < MOST_ROUNDS && before < state->improvements; round++) {
        before = state->improvements;
        try_edits(state);
        lower_numbers(state);
        /* The passes that try the most wait until the others have nothing left. */
        if (state->improvements == before) {
            try_lower_limits(state);
        }
        if (state->improvements == before) {
            try_trades(state);
        }
        if (state->improvements == before) {
            try_plainest(state);
        }
        if (state->improvements == before) {
            reshape(state);
        }
    }
    bring_out_symptom(state);
    /* Loading moves a case that lies outside the preconditions, so only one that was tried may replace it. */
    if (state->improvements > at_start) {
        case_copy(failing, &state->best.problem.fields);
    }
    trials_clear(&state->log);
}
