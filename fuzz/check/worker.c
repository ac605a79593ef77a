/* A request and its verdict cross through shared memory, with no system call while both sides are awake. */
#include "check/worker.h"

#include "base/interrupt.h"
#include "base/shared.h"
#include "base/status.h"
#include "check/check.h"
#include "check/child.h"
#include "known/known.h"

#include <dlfcn.h>
#include <inttypes.h>

enum { FIRST_LOOK_MICROSECONDS = 500, LAST_LOOK_MICROSECONDS = 20000, IDLE_MICROSECONDS = 10000000 };

enum { MOST_SPARES = 3, CORES_A_SPARE = 4 };

/* A module's `brink_warm_up`, if it has one. It runs none of the target's own code. */
typedef void warm_up_function(heartbeat *pulse);

typedef struct {
    warm_up_function *warm_up;
    sem_t asked, answered;
    const target *tested;
    test_case ran;
    run_options options;
    heartbeat pulse;
    verdict result;
    uint8_t feedback[FEEDBACK_DEVICE_BYTES];
} exchange;

typedef struct {
    exchange *shared;
    child process;
} spare;

struct worker {
    worker_options options;
    exchange *shared;
    child process;
    spare spares[MOST_SPARES];
    int spare_count, oldest_spare;
    bool never_seals;
    uint64_t requests;
    double patience;
};

worker *worker_new(const worker_options *options) {
    worker *runner = g_new0(worker, 1);
    runner->options = *options;
    runner->patience = options->patience;
    runner->shared = shared_new(sizeof *runner->shared);
    return runner;
}

void worker_free(worker *runner) {
    worker_retire(runner);
    for (int i = 0; i < runner->spare_count; i++) {
        child_end(&runner->spares[i].process);
        shared_free(runner->spares[i].shared, sizeof(exchange));
    }
    shared_free(runner->shared, sizeof *runner->shared);
    g_free(runner);
}

void worker_retire(worker *runner) {
    child_end(&runner->process);
}

bool worker_is_fresh(const worker *runner) {
    return !runner->process.pid;
}

void worker_scale_patience(worker *runner, double share) {
    runner->patience = runner->options.patience * share;
}

static int serve(void *context) {
    exchange *shared = context;
    static brink_problem problem;
    if (shared->warm_up) {
        shared->warm_up(&shared->pulse);
    }
    for (;;) {
        if (!shared_wait(&shared->asked, IDLE_MICROSECONDS)) {
            continue;
        }
        const bool valid = problem_from_case(&shared->ran, &problem, NULL);
        g_assert(valid);
        check_problem(shared->tested, &problem, &shared->options, &shared->result);
        sem_post(&shared->answered);
    }
}

static bool start(const worker *runner, exchange *shared, child *process, GError **error) {
    sem_init(&shared->asked, true, 0);
    sem_init(&shared->answered, true, 0);
    shared->pulse = (heartbeat){0};
    return child_start(process, serve, shared, runner->options.quiet, error);
}

/* A spare that cannot be started is not missed until it is needed. */
void worker_keep_spares(worker *runner, const target *tested) {
    warm_up_function *warm_up = (warm_up_function *)dlsym(tested->handle, "brink_warm_up");
    const device *runs_on = tested->origin->device;
    if (!warm_up || (runs_on != &hip_device && runs_on != &cuda_device)) {
        return;
    }
    runner->shared->warm_up = warm_up;
    while (runner->spare_count < CLAMP((int)g_get_num_processors() / CORES_A_SPARE, 1, MOST_SPARES)) {
        spare *added = &runner->spares[runner->spare_count++];
        added->shared = shared_new(sizeof(exchange));
        added->shared->warm_up = warm_up;
        start(runner, added->shared, &added->process, NULL);
    }
}

static bool take_fresh_process(worker *runner, GError **error) {
    if (runner->spare_count > 0) {
        spare *oldest = &runner->spares[runner->oldest_spare];
        const spare taken = *oldest;
        oldest->shared = runner->shared;
        start(runner, oldest->shared, &oldest->process, NULL);
        runner->oldest_spare = (runner->oldest_spare + 1) % runner->spare_count;
        runner->shared = taken.shared;
        runner->process = taken.process;
    }
    return runner->process.pid || start(runner, runner->shared, &runner->process, error);
}

static void show_progress(const exchange *shared, int64_t started) {
    static const char *const doing[] = {[EFFORT_SAMPLE] = "running a case",
                                        [EFFORT_CONFIRM] = "confirming a suspicion",
                                        [EFFORT_FULL] = "running every block"};
    const uint64_t done = shared->pulse.done;
    const uint64_t total = shared->pulse.total;
    g_autofree char *blocks = total ? g_strdup_printf(", block %" PRIu64 " of %" PRIu64 " (%.0f%%)", done,
                                                      total, 100.0 * (double)done / (double)total)
                                    : g_strdup("");
    status_show("%s: %s, %" PRId64 " s%s", shared->tested->name, doing[shared->options.effort],
                (g_get_monotonic_time() - started) / G_USEC_PER_SEC, blocks);
}

/* Returns false if the wait was given up. */
static bool await_verdict(worker *runner, const target *tested, verdict *result) {
    exchange *shared = runner->shared;
    const int64_t started = g_get_monotonic_time();
    for (int64_t wait = FIRST_LOOK_MICROSECONDS; !shared_wait(&shared->answered, wait);
         wait = MIN(2 * wait, LAST_LOOK_MICROSECONDS)) {
        if (interrupted()) {
            verdict_reset(result);
            verdict_conclude(result, OUTCOME_INCONCLUSIVE, "interrupted");
            result->worker_spent = true;
            return false;
        }
        const child_state state = child_watch(&runner->process, runner->requests + shared->pulse.beats,
                                              runner->patience + shared->pulse.extra_patience);
        if (state != CHILD_RUNNING) {
            child_blame(&runner->process, state, &shared->pulse, tested->name, result);
            check_discount_draft(tested, result);
            return state == CHILD_ENDED;
        }
        if (!runner->options.no_status && g_get_monotonic_time() - started > G_USEC_PER_SEC / 2 &&
            status_due()) {
            show_progress(shared, started);
        }
    }
    *result = shared->result;
    return true;
}

/* Returns false if a read-only input may be what the call failed on. */
static bool ask(worker *runner, const target *tested, const test_case *ran, effort spent, uint8_t *feedback,
                verdict *result) {
    g_autoptr(GError) error = NULL;
    if (worker_is_fresh(runner) && !take_fresh_process(runner, &error)) {
        verdict_reset(result);
        verdict_conclude(result, OUTCOME_ERROR, "%s", error->message);
        return true;
    }
    exchange *shared = runner->shared;
    shared->tested = tested;
    case_copy(&shared->ran, ran);
    shared->options = (run_options){.effort = spent,
                                    .may_seal = !runner->never_seals,
                                    .memory = runner->options.memory,
                                    .pulse = &shared->pulse};
    shared->pulse.total = 0;
    shared->pulse.has_sealed = false;
    if (feedback) {
        shared->options.feedback = memset(shared->feedback, 0, sizeof shared->feedback);
    }
    runner->requests++;
    sem_post(&shared->asked);
    const bool ended = await_verdict(runner, tested, result);
    if (feedback) {
        memcpy(feedback, shared->feedback, sizeof shared->feedback);
    }
    if (result->worker_spent) {
        worker_retire(runner);
    }
    const bool failed =
        result->worker_spent || (result->outcome == OUTCOME_FINDING && result->kind == KIND_LAUNCH_ERROR);
    return !(ended && failed && shared->pulse.has_sealed);
}

/* Only a writable input tells a stray access from a change to the input, and that from one that is undone. */
void worker_check(worker *runner, const target *tested, const test_case *ran, effort spent, uint8_t *feedback,
                  verdict *result) {
    if (!ask(runner, tested, ran, spent, feedback, result)) {
        runner->never_seals = true;
        ask(runner, tested, ran, spent, feedback, result);
    }
    known_sort(runner->options.known, tested, ran, result);
}

bool worker_could_run(const target *tested, const verdict *result, GError **error) {
    if (result->outcome == OUTCOME_NO_DEVICE) {
        return fail_untested(error, "%s: %s", tested->name, result->reason);
    }
    return result->outcome != OUTCOME_ERROR || fail(error, "%s: %s", tested->name, result->reason);
}
