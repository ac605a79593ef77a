/* A worker survives most crashes of its target, and may be damaged by them. So nothing counts until a process
 * that has run nothing else has shown it. */
#include "campaign/proof.h"

#include "base/interrupt.h"
#include "base/status.h"
#include "campaign/pace.h"
#include "check/child.h"
#include "search/retry.h"

#include <inttypes.h>

/* A race on a real device may need more than one more try. */
enum { TRIES_TO_SEE_AGAIN = 3, SHRINK_SECONDS = 20, NEIGHBOUR_SECONDS = 10 };

/* Of a card, in one round of trials. Each costs a new context, and a line in the log of a shared machine. */
enum { MOST_FAULTS = 8 };

void proof_settle(worker *runner, const target *tested, const test_case *ran, effort spent, verdict *result) {
    worker_retire(runner);
    worker_check(runner, tested, ran, spent, NULL, result);
    if (result->outcome == OUTCOME_SUSPICION) {
        proof_see_again(runner, tested, ran, spent, result);
    }
}

static void confirm(worker *runner, const target *tested, const test_case *ran, verdict *result) {
    worker_retire(runner);
    worker_check(runner, tested, ran, EFFORT_CONFIRM, NULL, result);
}

void proof_see_again(worker *runner, const target *tested, const test_case *ran, effort spent,
                     verdict *result) {
    if (result->outcome == OUTCOME_SUSPICION) {
        if (spent == EFFORT_SAMPLE) {
            confirm(runner, tested, ran, result);
        }
        return;
    }
    const finding_kind first_kind = result->kind;
    for (int i = 0; i < TRIES_TO_SEE_AGAIN && !interrupted(); i++) {
        proof_settle(runner, tested, ran, spent, result);
        if (result->outcome != OUTCOME_PASS) {
            return;
        }
    }
    verdict_reset(result);
    verdict_conclude(result, OUTCOME_INCONCLUSIVE, "%s was seen once, but %s", kind_name(first_kind),
                     interrupted() ? "the run was interrupted" : "not again in a fresh process");
}

typedef struct {
    worker *runner;
    const finding *found;
    effort spent;
    const char *doing;
    int64_t deadline, count;
    bool proven; /* some case was a finding, so that a mere suspicion is no longer as good */
    int faults;
    pace learnt;
} trials;

/* On a card, a case that is slow where the finding's own is not is left out, and faults are counted. */
static void run_trial(trials *run, const test_case *tried, uint8_t *feedback, verdict *result) {
    const target *tested = run->found->tested;
    brink_problem problem;
    brink_problem failing;
    const bool paced = target_is_on_card(tested) && run->spent != EFFORT_FULL &&
                       problem_from_case(tried, &problem, NULL) &&
                       problem_from_case(&run->found->failing, &failing, NULL);
    if (paced && pace_is_slow(&run->learnt, &problem) && !pace_is_slow(&run->learnt, &failing)) {
        verdict_reset(result);
        verdict_conclude(result, OUTCOME_SKIPPED, "too slow to try");
        return;
    }
    const bool is_warm = !worker_is_fresh(run->runner);
    const int64_t started = g_get_monotonic_time();
    worker_check(run->runner, tested, tried, run->spent, feedback, result);
    run->faults += paced && result->worker_spent;
    if (paced && is_warm && result->outcome <= OUTCOME_INCONCLUSIVE) {
        pace_note(&run->learnt, &problem, (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC);
    }
}

static trial judge_trial(trials *run, const test_case *tried, uint8_t *feedback, verdict *result) {
    const verdict *wanted = &run->found->failure;
    if (interrupted() || g_get_monotonic_time() > run->deadline || run->faults >= MOST_FAULTS) {
        return TRIAL_STOP;
    }
    if (status_due()) {
        status_show("%s: %s %s, %" PRId64 " cases tried", run->found->tested->name, run->doing,
                    kind_name(wanted->kind), run->count);
    }
    run->count++;
    run_trial(run, tried, feedback, result);
    const bool fails =
        result->outcome == OUTCOME_FINDING || (result->outcome == OUTCOME_SUSPICION && !run->proven);
    if (fails && result->signature == wanted->signature) {
        run->proven |= result->outcome == OUTCOME_FINDING;
        return result->kind == KIND_OVERFLOW ? TRIAL_LATENT : TRIAL_SAME;
    }
    return result->outcome == OUTCOME_PASS ? TRIAL_PASSES : TRIAL_OTHER;
}

static trial try_case(const test_case *tried, void *context) {
    verdict result;
    return judge_trial(context, tried, NULL, &result);
}

static trial try_gauged(const test_case *tried, verdict *result, void *context) {
    uint8_t feedback[FEEDBACK_DEVICE_BYTES];
    return judge_trial(context, tried, feedback, result);
}

static trials begin_trials(worker *runner, const finding *found, effort spent, const char *doing,
                           int seconds) {
    /* Whoever asks for every block has chosen to wait. */
    const int64_t deadline =
        spent == EFFORT_FULL ? INT64_MAX : g_get_monotonic_time() + (int64_t)seconds * G_USEC_PER_SEC;
    worker_scale_patience(runner, child_timed_out(&found->failure) ? PROOF_HASTY_PATIENCE : 1);
    return (trials){.runner = runner,
                    .found = found,
                    .spent = spent,
                    .doing = doing,
                    .deadline = deadline,
                    .proven = found->failure.outcome == OUTCOME_FINDING};
}

static test_case shrink(worker *runner, const search *searcher, effort spent, const finding *found) {
    test_case small = found->failing;
    trials run = begin_trials(runner, found, spent, "shrinking", SHRINK_SECONDS);
    /* Searching again is for where cases are cheap. */
    const bool retries =
        spent == EFFORT_SAMPLE && !target_is_on_card(found->tested) && !child_timed_out(&found->failure);
    do {
        shrink_case(searcher, &small, try_case, &run);
    } while (retries && retry_smaller(searcher, &small, try_gauged, &run));
    worker_scale_patience(runner, 1);
    return small;
}

static void find_neighbour(worker *runner, const search *searcher, effort spent, finding *found) {
    trials run = begin_trials(runner, found, spent, "finding a passing case near", NEIGHBOUR_SECONDS);
    found->has_passing = shrink_neighbour(searcher, &found->failing, try_case, &run, &found->passing);
    worker_scale_patience(runner, 1);
    if (found->has_passing) {
        worker_retire(runner);
        worker_check(runner, found->tested, &found->passing, spent, NULL, &found->success);
        found->has_passing = found->success.outcome == OUTCOME_PASS;
    }
}

/* Confirming a suspicion and waiting out a hang are slow, so those are shrunk first and seen again once. */
static bool is_slow_to_see(const verdict *seen) {
    return seen->outcome == OUTCOME_SUSPICION || child_timed_out(seen);
}

bool proof_shrink(worker *runner, const search *searcher, effort spent, finding *found) {
    const bool slow = is_slow_to_see(&found->failure);
    if (!slow) {
        proof_see_again(runner, found->tested, &found->failing, spent, &found->failure);
        if (found->failure.outcome != OUTCOME_FINDING) {
            return false;
        }
    }
    const test_case small = shrink(runner, searcher, spent, found);
    verdict again = found->failure;
    if (again.outcome == OUTCOME_SUSPICION) {
        proof_settle(runner, found->tested, &small, spent, &again);
    } else {
        proof_see_again(runner, found->tested, &small, spent, &again);
    }
    const bool holds =
        again.outcome == OUTCOME_FINDING && (slow || again.signature == found->failure.signature);
    if (holds || found->failure.outcome == OUTCOME_SUSPICION) {
        found->failing = small;
        found->failure = again;
    } else if (slow) {
        proof_see_again(runner, found->tested, &found->failing, spent, &found->failure);
    }
    if (found->failure.outcome != OUTCOME_FINDING) {
        return false;
    }
    find_neighbour(runner, searcher, spent, found);
    return true;
}
