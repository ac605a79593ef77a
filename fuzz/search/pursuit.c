/* Weighing a case costs far less than running it, above all on a GPU. So each proposal is the
 * best of many: a climb toward the clauses of a lead, and toward the bets that are still open. */
#include "search/pursuit.h"

#include "base/shared.h"
#include "search/bets.h"
#include "search/fresh.h"
#include "search/leads.h"
#include "search/moves.h"
#include "search/steer.h"

/* In turns, each of which is one case: the pursuit takes all of the first, and half up to the end of the
 * opening. Later it takes some while it has fresh leads, and a few for ever. */
enum { OWN_TURNS = 32, OPENING_TURNS = 512, FRESH_ONE_IN = 8, STALE_ONE_IN = 1024, FRESH_TRIES = 12 };
enum { FIRST_STEPS = 48, LATER_STEPS = 24, LEAD_STEPS = 8, LEADS_A_TURN = 6 };

/* A clause of a lead outweighs every bet together. */
enum { CLAUSE_WORTH = BET_COUNT * UINT8_MAX };

/* What does not fit may be a case's tensors, or only what it touches of them. */
typedef struct {
    int64_t bytes, written;
} bulk;

enum { KEPT_SKIPS = 16 };

/* A costly case of this size counts as skipped. A quarter of it still holds 2^32 elements of any type twice.
 */
static const int64_t FAR_BYTES = INT64_C(1) << 38;

struct pursuit {
    const search *searcher;
    random_stream random;
    int64_t turns;
    int64_t skips;
    bulk skipped[KEPT_SKIPS]; /* the latest cases that did not fit the device */
    bool followed_lead;
    trait_table table;
    bet_book bets;
    lead_list leads;
};

pursuit *pursuit_new(const search *searcher, uint64_t seed) {
    pursuit *hunt = shared_new(sizeof *hunt);
    hunt->searcher = searcher;
    hunt->random = (random_stream){seed};
    traits_list(searcher, &hunt->table);
    bets_place(&hunt->bets, searcher, &hunt->table, &hunt->random);
    return hunt;
}

void pursuit_free(pursuit *hunt) {
    shared_free(hunt, sizeof *hunt);
}

static bulk bulk_of(const brink_problem *problem) {
    return (bulk){problem_bytes(problem), problem_elements_written(problem)};
}

/* A case must be well below each skipped one in one respect or the other. */
static bool is_too_bulky(const pursuit *hunt, bulk tried) {
    for (const bulk *skipped = hunt->skipped; skipped < hunt->skipped + MIN(hunt->skips, KEPT_SKIPS);
         skipped++) {
        if (tried.bytes > skipped->bytes / 4 && tried.written > skipped->written / 64) {
            return true;
        }
    }
    return false;
}

typedef struct {
    pursuit *hunt;
    const errand *wanted; /* or NULL */
    draft best;
    int worth; /* of `best`; negative while there is none */
} climb;

/* Keeps a changed draft if it is no worse than the best. */
static void weigh(climb *state, draft *work) {
    pursuit *hunt = state->hunt;
    if (!draft_mend(work, &hunt->random) || problem_elements_written(&work->problem) == 0 ||
        is_too_bulky(hunt, bulk_of(&work->problem))) {
        return;
    }
    int64_t values[MAX_TRAITS];
    traits_measure(&hunt->table, &work->problem, values);
    int worth = 0;
    for (int i = 0; state->wanted && i < state->wanted->clause_count; i++) {
        const clause *wanted = &state->wanted->clauses[i];
        worth += clause_allows(wanted, values[wanted->trait]) * CLAUSE_WORTH * (i == 0 ? 2 : 1);
    }
    if (worth + CLAUSE_WORTH <= state->worth) {
        return;
    }
    int bets = bets_worth(&hunt->bets, values);
    /* A giant tensor of which only the start is read shows little. */
    if (worth + bets >= state->worth && !draft_is_giant(work)) {
        bets /= 2;
    }
    if (worth + bets >= state->worth) {
        state->best = *work;
        state->worth = worth + bets;
    }
}

static void chase_a_bet(pursuit *hunt, draft *work) {
    clause chased[BET_CLAUSES];
    bets_pick(&hunt->bets, &hunt->random, chased);
    clauses_establish(&hunt->table, chased, BET_CLAUSES, work, &hunt->random);
}

static void wander(pursuit *hunt, draft *work) {
    if (random_one_in(&hunt->random, 4)) {
        move_something(work, &hunt->random);
        draft_settle(work);
    } else {
        chase_a_bet(hunt, work);
    }
}

static int steps_for(const pursuit *hunt) {
    return hunt->turns <= OWN_TURNS ? FIRST_STEPS : LATER_STEPS;
}

static bool play_bets(pursuit *hunt, climb *state) {
    *state = (climb){.hunt = hunt, .worth = -1};
    for (int step = 0, steps = steps_for(hunt); step < steps; step++) {
        draft work;
        if (state->worth > 0 && step >= steps / 4) {
            work = state->best;
            wander(hunt, &work);
        } else if (draft_small(&work, hunt->searcher, &hunt->random)) {
            chase_a_bet(hunt, &work);
            chase_a_bet(hunt, &work);
        }
        weigh(state, &work);
    }
    return state->worth > 0;
}

/* With no trait to steer by, any size may be the one. */
static void scale_a_size(pursuit *hunt, draft *work, double factor) {
    knob knobs[CASE_MAX_VALUES];
    const int count = draft_knobs(work, hunt->searcher->solved, knobs);
    if (count > 0) {
        const goal aim = {.kind = GOAL_KNOB, .subject = knobs[random_below(&hunt->random, count)]};
        const double scaled = fmin((double)MAX(draft_get(work, aim.subject), 1) * factor, BRINK_MAX_SIZE);
        steer_knob(work, &aim, aim.subject, (int64_t)(factor > 1 ? ceil(scaled) : scaled),
                   factor > 1 ? LEAN_UP : LEAN_DOWN);
    }
}

static bool run_errand(pursuit *hunt, const errand *wanted, climb *state) {
    *state = (climb){.hunt = hunt, .wanted = wanted, .worth = -1};
    draft start;
    draft_load(&start, hunt->searcher, wanted->start);
    if (!draft_settle(&start)) {
        return false;
    }
    const int steps = !wanted->clause_count ? 1 : wanted->is_sure ? steps_for(hunt) : LEAD_STEPS;
    for (int step = 0; step < steps; step++) {
        const bool roams = wanted->is_sure && step >= LEAD_STEPS && state->worth >= 0;
        draft work = roams ? state->best : start;
        if (roams || wanted->is_stale) {
            wander(hunt, &work);
        }
        if (work.valid && !wanted->clause_count) {
            scale_a_size(hunt, &work, wanted->factor);
        }
        clauses_establish(&hunt->table, wanted->clauses, wanted->clause_count, &work, &hunt->random);
        weigh(state, &work);
    }
    /* Where the guards seem to keep a gauge from its limit, only a changed case can show that they do not. */
    const int due = wanted->clause_count && !wanted->is_stale ? wanted->clause_count + 1 : 0;
    return state->worth >= due * CLAUSE_WORTH;
}

static bool follow_a_lead(pursuit *hunt, int most_tries, climb *state) {
    errand wanted;
    for (int i = 0;
         i < LEADS_A_TURN && leads_follow(&hunt->leads, &hunt->table, most_tries, &hunt->random, &wanted);
         i++) {
        if (run_errand(hunt, &wanted, state)) {
            return true;
        }
    }
    return false;
}

static bool take_turn(pursuit *hunt, climb *state) {
    const int64_t turn = hunt->turns++;
    if (turn >= OPENING_TURNS) {
        return turn % FRESH_ONE_IN == 0 &&
               follow_a_lead(hunt, turn % STALE_ONE_IN ? FRESH_TRIES : INT16_MAX, state);
    }
    if (turn >= OWN_TURNS && turn % 2) {
        return false;
    }
    hunt->followed_lead = !hunt->followed_lead && follow_a_lead(hunt, (int)turn / 4, state);
    return hunt->followed_lead || play_bets(hunt, state);
}

bool pursuit_propose(pursuit *hunt, test_case *made) {
    climb state;
    if (!hunt->bets.count || !take_turn(hunt, &state)) {
        return false;
    }
    /* Whatever becomes of the case, the next one should differ. */
    int64_t values[MAX_TRAITS];
    traits_measure(&hunt->table, &state.best.problem, values);
    bets_discount(&hunt->bets, values, 1);
    case_copy(made, &state.best.problem.fields);
    draft_set(&state.best, (knob){hunt->searcher->op->seed_field, 0},
              (int64_t)random_below(&hunt->random, 1000), LEAN_NEAREST);
    if (draft_settle(&state.best) && draft_fits(&state.best)) {
        case_copy(made, &state.best.problem.fields);
    }
    return true;
}

void pursuit_learn(pursuit *hunt, const brink_problem *problem, const verdict *result) {
    if (result->outcome == OUTCOME_SKIPPED || (result->is_costly && problem_bytes(problem) >= FAR_BYTES)) {
        hunt->skipped[hunt->skips++ % KEPT_SKIPS] = bulk_of(problem);
    }
    if (hunt->turns < OPENING_TURNS && result->outcome <= OUTCOME_SUSPICION) {
        int64_t values[MAX_TRAITS];
        traits_measure(&hunt->table, problem, values);
        bets_discount(&hunt->bets, values, 2);
    }
    if (hunt->bets.count) {
        leads_note(&hunt->leads, &hunt->table, problem, result);
    }
}
