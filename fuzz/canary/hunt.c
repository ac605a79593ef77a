/* An engine takes over its process, so each hunt has one, with a worker below it. As in a campaign, a
 * suspicion waits for the end of the search, which mostly comes upon a case that proves the same outright. */
#include "canary/hunt.h"

#include "base/interrupt.h"
#include "base/shared.h"
#include "campaign/proof.h"
#include "check/child.h"
#include "device/sim/canaries.h"
#include "engine/engine.h"
#include "search/pursuit.h"

#include <math.h>
#include <unistd.h>

/* A loop that cannot be proven endless spends the whole step budget in case after case. */
enum { WATCH_MICROSECONDS = 20000, INCONCLUSIVE_COST = 16 };

typedef struct {
    hunt_result result;
    _Atomic int64_t confirming_since; /* on GLib's monotonic clock, or 0 */
    sem_t finished;
} hunt_record;

typedef struct {
    finding suspected;
    int64_t elements;
} suspicion;

typedef struct {
    const hunt_orders *orders;
    hunt_record *record;
    worker *runner;
    pursuit *follower;
    GArray *suspicions; /* the smallest for each cause */
    brink_problem problem;
} hunter;

static _Noreturn void finish(const hunter *self, const test_case *failing, const verdict *failure) {
    hunt_result *result = &self->record->result;
    if (failure) {
        result->failing = *failing;
        result->failure = *failure;
    } else {
        verdict_reset(&result->failure);
    }
    worker_retire(self->runner);
    sem_post(&self->record->finished);
    _exit(0);
}

static void park(const hunter *self, const verdict *seen) {
    const suspicion made = {
        {.tested = self->orders->tested, .failing = self->problem.fields, .failure = *seen},
        canary_elements(&self->problem)};
    for (unsigned i = 0; i < self->suspicions->len; i++) {
        suspicion *earlier = &g_array_index(self->suspicions, suspicion, i);
        if (earlier->suspected.failure.signature == seen->signature) {
            *earlier = made.elements < earlier->elements ? made : *earlier;
            return;
        }
    }
    g_array_append_val(self->suspicions, made);
}

/* The record holds the suspicion meanwhile, since the supervisor may end the process. */
static _Noreturn void confirm_parked(const hunter *self) {
    hunt_result *result = &self->record->result;
    const finding *unsettled = NULL;
    self->record->confirming_since = self->suspicions->len ? g_get_monotonic_time() : 0;
    for (unsigned i = 0; i < self->suspicions->len; i++) {
        const finding *suspected = &g_array_index(self->suspicions, suspicion, i).suspected;
        finding found = *suspected;
        result->failing = found.failing;
        result->failure = found.failure;
        if (proof_shrink(self->runner, self->orders->searcher, EFFORT_SAMPLE, &found)) {
            finish(self, &found.failing, &found.failure);
        }
        unsettled = found.failure.outcome == OUTCOME_PASS ? unsettled : suspected;
    }
    finish(self, unsettled ? &unsettled->failing : NULL, unsettled ? &unsettled->failure : NULL);
}

/* Returns false if the case is not one to run. */
static bool run_case(hunter *self, const test_case *tried, uint8_t *feedback, verdict *seen) {
    const hunt_orders *orders = self->orders;
    if (!problem_from_case(tried, &self->problem, NULL) || where_broken(orders->conditions, &self->problem)) {
        return false;
    }
    const test_case *ran = &self->problem.fields;
    worker_check(self->runner, orders->tested, ran, EFFORT_SAMPLE, feedback + FEEDBACK_SEARCH_BYTES, seen);
    pursuit_learn(self->follower, &self->problem, seen);
    search_features(&self->problem, feedback);
    if (seen->outcome == OUTCOME_FINDING) {
        proof_see_again(self->runner, orders->tested, ran, EFFORT_SAMPLE, seen);
    }
    summary_count(&self->record->result.total, seen);
    if (seen->outcome == OUTCOME_SUSPICION) {
        park(self, seen);
    } else if (seen->outcome == OUTCOME_FINDING || !worker_could_run(orders->tested, seen, NULL)) {
        finish(self, ran, seen);
    }
    return true;
}

static void stop_if_done(const hunter *self) {
    const hunt_result *result = &self->record->result;
    const int64_t wasted = self->orders->is_frugal ? result->total.inconclusive * INCONCLUSIVE_COST : 0;
    if (result->total.cases - result->first.cases + wasted >= self->orders->cases) {
        confirm_parked(self);
    }
}

static bool try_case(const test_case *tried, uint8_t feedback[FEEDBACK_BYTES], void *context) {
    verdict seen;
    const bool ran = run_case(context, tried, feedback, &seen);
    stop_if_done(context);
    return ran && seen.outcome != OUTCOME_SUSPICION && seen.outcome != OUTCOME_SKIPPED;
}

static bool propose(test_case *made, void *context) {
    return pursuit_propose(((hunter *)context)->follower, made);
}

static int hunt(void *context) {
    hunter *self = context;
    const hunt_orders *orders = self->orders;
    hunt_result *result = &self->record->result;
    self->runner = worker_new(&orders->running);
    self->follower = pursuit_new(orders->searcher, orders->seed);
    self->suspicions = g_array_new(false, false, sizeof(suspicion));
    for (unsigned i = 0; orders->first_cases && i < orders->first_cases->len; i++) {
        uint8_t unused[FEEDBACK_BYTES];
        verdict seen;
        if (run_case(self, orders->first_cases->pdata[i], unused, &seen)) {
            summary_count(&result->first, &seen);
            result->whole_passes += seen.outcome == OUTCOME_PASS && seen.whole;
        }
    }
    stop_if_done(self);
    libfuzzer_run(&(engine_task){.op = orders->tested->op,
                                 .searcher = orders->searcher,
                                 .seed = orders->seed,
                                 .try_case = try_case,
                                 .propose = propose,
                                 .context = self});
    return 1;
}

static bool await_hunter(const hunt_orders *orders, hunt_record *record, child *process, GError **error) {
    while (!shared_wait(&record->finished, WATCH_MICROSECONDS)) {
        const int64_t since = record->confirming_since;
        if (interrupted()) {
            return fail_untested(error, "interrupted before the end");
        }
        if (since && (double)(g_get_monotonic_time() - since) > orders->confirm_seconds * G_USEC_PER_SEC) {
            record->result.out_of_time = true;
            return true;
        }
        if (child_watch(process, 0, INFINITY) == CHILD_ENDED) {
            return shared_wait(&record->finished, 0) ||
                   fail(error,
                        "the search for %s died (%s): if memory is not short, report this as a bug in brink",
                        orders->tested->name,
                        *process->last_words ? process->last_words : "it printed nothing");
        }
    }
    return true;
}

bool hunt_run(const hunt_orders *orders, hunt_result *result, GError **error) {
    hunt_record *record = shared_new(sizeof *record);
    sem_init(&record->finished, true, 0);
    g_autofree hunter *self = g_new0(hunter, 1);
    self->orders = orders;
    self->record = record;
    child process;
    const bool good =
        child_start(&process, hunt, self, true, error) && await_hunter(orders, record, &process, error);
    child_end(&process);
    *result = record->result;
    shared_free(record, sizeof *record);
    return good && worker_could_run(orders->tested, &result->failure, error);
}
