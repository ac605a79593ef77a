/* Counts and times a baseline's cases, and stops it at the first that shows a bug. */
#include "executor.h"

#include "base/random.h"
#include "check/check.h"
#include "check/child.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* The patience is that of `brink fuzz`. */
enum { PATIENCE_SECONDS = 10, WATCH_MICROSECONDS = 10000, INVALID_INPUTS_A_LOOK = 64 };

typedef struct {
    hunt *search;
    baseline_function *baseline;
} assignment;

static double process_seconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

void executor_start_clock(hunt *search) {
    search->generator_seconds = 0;
    search->uncharged = process_seconds() - search->seconds;
}

bool executor_found(const hunt *search) {
    return search->result.outcome == OUTCOME_FINDING || search->result.outcome == OUTCOME_SUSPICION;
}

static bool cannot_run(const hunt *search) {
    return search->result.outcome == OUTCOME_ERROR || search->result.outcome == OUTCOME_NO_DEVICE;
}

static bool is_over(const hunt *search) {
    return executor_found(search) || cannot_run(search) || search->seconds >= search->limit ||
           search->cases >= search->most_cases;
}

static void charge(hunt *search) {
    search->seconds = process_seconds() - search->uncharged + search->generator_seconds;
    if (is_over(search) || search->result.worker_spent) {
        _exit(0);
    }
}

bool executor_try(hunt *search, const test_case *tried, uint8_t *feedback) {
    static brink_problem problem;
    if (!tried || !problem_from_case(tried, &problem, NULL) ||
        where_broken(search->tested->preconditions, &problem)) {
        /* Reading the clock costs more than turning an input away. */
        if (++search->invalid % INVALID_INPUTS_A_LOOK == 0) {
            charge(search);
        }
        return false;
    }
    case_copy(&search->current, &problem.fields);
    search->cases++;
    const run_options options = {.effort = EFFORT_SAMPLE, .feedback = feedback, .pulse = &search->pulse};
    search->in_target = true;
    check_problem(search->tested, &problem, &options, &search->result);
    search->in_target = false;
    charge(search);
    return true;
}

bool executor_settle(test_case *draft, brink_problem *described) {
    problem_start(described, draft, true, NULL);
    const bool suits = problem_describe(described);
    case_copy(draft, &described->fields);
    draft->given |= field_bit(draft->op->own_field_count) - 1;
    return suits;
}

static int search_in_child(void *context) {
    const assignment *given = context;
    g_autoptr(GError) error = NULL;
    executor_start_clock(given->search);
    given->search->finished = given->baseline(given->search, &error);
    if (error) {
        fprintf(stderr, "%s\n", error->message);
    }
    return !given->search->finished;
}

static child_state await_end(const hunt *search, child *process) {
    child_state state = CHILD_RUNNING;
    while (state == CHILD_RUNNING) {
        usleep(WATCH_MICROSECONDS);
        /* Outside the target, time itself is progress. */
        const uint64_t progress =
            search->in_target ? search->cases + search->pulse.beats : (uint64_t)g_get_monotonic_time();
        state = child_watch(process, progress, PATIENCE_SECONDS);
    }
    return state;
}

bool executor_supervise(hunt *search, baseline_function *baseline, GError **error) {
    assignment given = {search, baseline};
    random_stream seeds = {search->seed};
    do {
        search->seed = random_next(&seeds);
        search->in_target = false;
        verdict_reset(&search->result);
        child process;
        if (!child_start(&process, search_in_child, &given, true, error)) {
            return false;
        }
        const child_state state = await_end(search, &process);
        if (search->in_target) {
            child_blame(&process, state, &search->pulse, search->tested->name, &search->result);
            search->seconds += state == CHILD_HUNG ? PATIENCE_SECONDS : 0;
        } else if (process.status != 0) {
            return fail(error, "the baseline died outside the target: %s", process.last_words);
        }
    } while (!search->finished && !is_over(search));
    return !cannot_run(search) || fail(error, "%s: %s", search->tested->name, search->result.reason);
}
