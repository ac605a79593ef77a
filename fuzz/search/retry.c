/* The pursuit takes turns with mutations of the shrunk case. It does the same wherever a case is shrunk. */
#include "search/retry.h"

#include "search/cost.h"
#include "search/pursuit.h"

enum { TURNS = 96, TINY_TURNS = 1536 };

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
    pursuit *hunt = pursuit_new(capped, 0);
    random_stream random = {0};
    trial ended = TRIAL_OTHER;
    test_case next;
    for (int turns = memory < TINY_BYTES ? TINY_TURNS : TURNS;
         turns > 0 && ended > TRIAL_LATENT && ended != TRIAL_STOP; turns--) {
        if (!pursuit_propose(hunt, &next)) {
            case_copy(&next, failing);
            search_mutate(capped, &random, &next);
        }
        if (problem_from_case(&next, &problem, NULL)) {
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
