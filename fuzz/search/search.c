/* Generation and mutation: random moves, then steering onto a limit, then mending whatever is still outside
 * the preconditions. The mix is mostly giant cases and tiny ones, since those in between cost the most to
 * run. */
#include "search/search.h"

#include "search/fresh.h"
#include "search/moves.h"
#include "search/steer.h"

enum {
    MOST_ATTEMPTS = 16,
    MOST_MENDS = 6,
    CHEAP_ELEMENTS = 256, /* a case with no larger tensor costs little even when every thread runs */
    SMALL_ELEMENTS = 1024,
    WHOLE_ELEMENTS = 1 << 16 /* one with a larger tensor is sampled, at a flat cost */
};

/* A case that is over a larger cap is brought down to this, since filling a GPU takes long and shows no more.
 */
static const int64_t AMPLE_BYTES = INT64_C(20) << 30;

static lean random_leaning(random_stream *random) {
    return random_one_in(random, 3) ? LEAN_DOWN : LEAN_UP;
}

/* A bound on a quantity is met at the bound itself, which is the case that most needs testing. */
static void mend_quantity(draft *work, random_stream *random, const condition *broken) {
    goal aim = {.kind = GOAL_QUANTITY, .measured = broken->measured, .movers = work->searcher->solved};
    if (aim.measured.index == WHOLE_LIST) {
        aim.measured.index =
            (int)random_below(random, array_axes(&work->problem.view.tensor[aim.measured.tensor]));
    }
    int64_t target = goal_value(work, &aim);
    lean leaning = LEAN_UP;
    if (!condition_step(broken, leaning, &target)) {
        leaning = LEAN_DOWN;
        condition_step(broken, leaning, &target);
    }
    if (!steer_goal(work, random, &aim, target, leaning)) {
        (leaning == LEAN_DOWN ? move_size_down : move_something)(work, random);
        draft_settle(work);
    }
}

/* Strides that are bound to be dense meet a condition on their remainder only through the extents. */
static void mend_by_multiple(draft *work, random_stream *random, int64_t modulus) {
    knob knobs[CASE_MAX_VALUES];
    const int count = draft_knobs(work, work->searcher->fields_of_kind[FIELD_SIZE], knobs);
    if (count > 0) {
        const knob rounded = knobs[random_below(random, count)];
        draft_set(work, rounded, MAX(draft_get(work, rounded) / modulus, 1) * modulus, LEAN_UP);
    }
}

bool draft_mend(draft *work, random_stream *random) {
    for (int round = 0; round < MOST_MENDS; round++) {
        if (draft_fits(work)) {
            return true;
        }
        const condition *broken =
            work->valid ? where_first_broken(work->searcher->conditions, &work->problem) : NULL;
        if (broken && broken->subject == SUBJECT_QUANTITY) {
            mend_quantity(work, random, broken);
            continue;
        }
        const goal memory = {.kind = GOAL_MEMORY, .movers = work->searcher->solved};
        if (broken && broken->subject == SUBJECT_LAYOUT) {
            move_layout(work, random);
        } else if (broken && broken->modulus) {
            mend_by_multiple(work, random, broken->modulus);
        } else if (broken || (!work->valid && !work->problem.too_large)) {
            return false;
        } else if (!work->valid ||
                   !steer_goal(work, random, &memory, MIN(work->searcher->memory, AMPLE_BYTES), LEAN_DOWN)) {
            /* A planner's tensors grow with its lists, and not with its sizes. */
            (work->valid && random_one_in(random, 2) ? move_list_down : move_size_down)(work, random);
        }
        draft_settle(work);
    }
    return draft_fits(work);
}

/* Puts one of the operator's quantities, a tensor's or a size itself on a limit. */
static void steer_somewhere(draft *work, random_stream *random, bool giant) {
    const search *searcher = work->searcher;
    const int64_t target = random_target(random, giant);
    const uint64_t pick = random_below(random, 4);
    if (pick == 0 || searcher->goal_count == 0) {
        knob knobs[CASE_MAX_VALUES];
        const int count = draft_knobs(work, searcher->solved, knobs);
        if (count > 0) {
            const goal aim = {.kind = GOAL_KNOB, .subject = knobs[random_below(random, count)]};
            steer_knob(work, &aim, aim.subject, target, random_leaning(random));
        }
        return;
    }
    const int count = pick == 1 && searcher->own_goal_count ? searcher->own_goal_count : searcher->goal_count;
    steer_goal(work, random, &searcher->goals[random_below(random, count)], target, random_leaning(random));
}

static int64_t most_elements(const draft *work) {
    int64_t most = 0;
    for (int i = 0; i < work->problem.op->tensor_count; i++) {
        most = MAX(most, work->problem.view.tensor[i].count);
    }
    return most;
}

/* The odds fall as the cost rises, so that every size gets about the same share of the time. Empty cases are
 * cheap, but much alike. */
static bool is_worth_running(const draft *work, random_stream *random) {
    const int64_t elements = most_elements(work);
    return (elements > WHOLE_ELEMENTS || random_below(random, elements) < CHEAP_ELEMENTS) &&
           (problem_elements_written(&work->problem) > 0 || random_one_in(random, 8));
}

/* Settles and mends a draft, and most of the time makes it giant. */
static bool finish(draft *work, random_stream *random, bool steers) {
    enum { MOST_STEERS = 3 };
    draft_settle(work);
    if (!work->valid && !draft_mend(work, random)) {
        return false;
    }
    if (steers) {
        steer_somewhere(work, random, false);
    }
    const bool wants_giant = work->searcher->allows_giant && !random_one_in(random, 6) &&
                             problem_elements_written(&work->problem) > 0;
    for (int i = 0; i < MOST_STEERS && wants_giant && work->valid && !draft_is_giant(work); i++) {
        steer_somewhere(work, random, true);
    }
    return draft_mend(work, random);
}

static void start_afresh(draft *work, const search *searcher, random_stream *random) {
    test_case defaults;
    defaults.op = searcher->op;
    defaults.given = 0;
    draft_load(work, searcher, &defaults);
    move_everything(work, random);
}

bool draft_any(draft *work, const search *searcher, random_stream *random) {
    start_afresh(work, searcher, random);
    if (random_one_in(random, 3)) {
        move_size_up(work, random);
    }
    return finish(work, random, !random_one_in(random, 3));
}

bool draft_small(draft *work, const search *searcher, random_stream *random) {
    start_afresh(work, searcher, random);
    draft_settle(work);
    for (int round = 0; round < MOST_MENDS && work->valid && most_elements(work) > SMALL_ELEMENTS; round++) {
        move_size_down(work, random);
        draft_settle(work);
    }
    return draft_mend(work, random);
}

void search_generate(const search *searcher, random_stream *random, test_case *made) {
    draft work;
    case_copy(made, &searcher->example);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        if (draft_any(&work, searcher, random)) {
            case_copy(made, &work.problem.fields);
            if (is_worth_running(&work, random)) {
                return;
            }
        }
    }
}

void search_generate_small(const search *searcher, random_stream *random, test_case *made) {
    draft work;
    bool fits = false;
    for (int attempt = 0; attempt < MOST_ATTEMPTS && !fits; attempt++) {
        fits = draft_small(&work, searcher, random);
    }
    case_copy(made, fits ? &work.problem.fields : &searcher->example);
}

void search_mutate(const search *searcher, random_stream *random, test_case *changed) {
    enum { MOST_MUTATIONS = 4 };
    /* Fresh cases keep the corpus from being all descendants of its first few. */
    const uint64_t pick = random_below(random, 16);
    draft work;
    for (int attempt = 0; attempt < MOST_MUTATIONS && pick > 2; attempt++) {
        draft_load(&work, searcher, changed);
        const bool steers = random_one_in(random, 2);
        for (uint64_t moves = random_below(random, 2) + !steers; moves > 0; moves--) {
            move_something(&work, random);
        }
        move_variant(&work, random);
        if (finish(&work, random, steers) && is_worth_running(&work, random)) {
            case_copy(changed, &work.problem.fields);
            return;
        }
    }
    (pick == 0 ? search_generate_small : search_generate)(searcher, random, changed);
}

void search_cross(const search *searcher, random_stream *random, const test_case *other, test_case *changed) {
    const brink_operator *op = searcher->op;
    uint64_t taken = 0;
    for (int field = 0; field < op->field_count; field++) {
        const uint64_t group = op->fields[field].group;
        taken |= __builtin_ctzll(group) == field && random_one_in(random, 2) ? group : 0;
    }
    changed->given = (changed->given & ~taken) | (other->given & taken);
    for (uint64_t rest = other->given & taken; rest; rest &= rest - 1) {
        const int field = __builtin_ctzll(rest);
        changed->length[field] = other->length[field];
        memmove(case_entries(changed, field), &other->values[op->fields[field].slot],
                other->length[field] * sizeof other->values[0]);
    }
    draft work;
    draft_load(&work, searcher, changed);
    if (finish(&work, random, false) && is_worth_running(&work, random)) {
        case_copy(changed, &work.problem.fields);
    } else {
        search_mutate(searcher, random, changed);
    }
}
