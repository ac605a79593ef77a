/* The pursuit alone, with no engine, and the same for a case wherever it is shrunk. */
#include "search/retry.h"

#include "search/cost.h"
#include "search/pursuit.h"

/* A case of host tensors is a planner's, and costs a few microseconds. */
enum { TURNS = 96, PLANNER_TURNS = 8192 };

bool retry_smaller(const search *searcher, test_case *failing, gauged_trial_function *try_case,
                   void *context) {
    brink_problem problem;
    const int64_t memory =
        problem_from_case(failing, &problem, NULL) ? memory_to_beat(problem_bytes(&problem)) : 0;
    g_autoptr(search) capped =
        memory > 0 ? search_new(searcher->op, searcher->conditions, memory, NULL) : NULL;
    if (!capped) {
        return false;
    }
    bool plans = true;
    for (int i = 0; i < searcher->op->tensor_count; i++) {
        plans &= (searcher->op->tensors[i].flags & BRINK_HOST) != 0;
    }
    pursuit *hunt = pursuit_new(capped, 0);
    trial ended = TRIAL_OTHER;
    test_case next;
    for (int turn = 0; turn < (plans ? PLANNER_TURNS : TURNS) && ended > TRIAL_LATENT && ended != TRIAL_STOP;
         turn++) {
        if (pursuit_propose(hunt, &next) && problem_from_case(&next, &problem, NULL)) {
            verdict result;
            verdict_reset(&result);
            ended = try_case(&next, &result, context);
            pursuit_learn(hunt, &problem, &result);
        }
    }
    pursuit_free(hunt);
    if (ended <= TRIAL_LATENT) {
        case_copy(failing, &next);
    }
    return ended <= TRIAL_LATENT;
}
