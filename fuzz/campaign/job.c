/* The loop body of a campaign: runs the engine's case, counts it, and waits while what is new is proven. Only
 * cases that do not fail are kept, so that a corpus can always be run again. */
#include "campaign/job.h"

#include "base/interrupt.h"
#include "campaign/proof.h"
#include "campaign/store.h"
#include "check/check.h"
#include "check/child.h"
#include "engine/novelty.h"
#include "known/known.h"

#include <unistd.h>

/* During the opening, and once the corpus has had its share, only one case in so many is the
 * corpus's. */
enum { OPENING_TURNS = 256, HURRIED_ONE_IN = 4 };

/* A case of the opening that the engine is to keep. */
typedef struct {
    test_case ran;
    uint8_t feedback[FEEDBACK_BYTES];
} keepsake;

typedef struct {
    const job *self;
    const job_setting *setting;
    job_record *record;
    worker *runner; /* NULL unless the job is isolated and has a case to run */
    bool is_paced;
    corpus_reader reader;
    uint64_t proposals;
    GQueue keepsakes;
    keepsake *handed; /* to the engine, which tries it next */
    brink_problem problem;
} job_state;

bool job_wants(const where *conditions, const campaign_options *options, const brink_problem *problem) {
    const int64_t memory = options->running.memory;
    return !where_broken(conditions, problem) && (!memory || problem_bytes(problem) <= memory);
}

static void enter(const job_state *state, job_phase phase) {
    state->record->phase = phase;
    sem_post(state->setting->bell);
}

static void wait_in(const job_state *state, job_phase phase) {
    enter(state, phase);
    while (sem_wait(&state->record->answered) != 0) {
    }
}

G_NORETURN static void finish(job_state *state) {
    g_clear_pointer(&state->runner, worker_free);
    enter(state, JOB_FINISHED);
    _exit(0);
}

/* A paused job keeps its engine as it is, and so goes on at no cost. */
static void heed_orders(job_state *state) {
    const job_orders *orders = state->setting->orders;
    if (state->record->must_pause && state->record->has_searched && !orders->must_stop) {
        g_clear_pointer(&state->runner, worker_free);
        wait_in(state, JOB_PAUSED);
    }
    if (orders->must_stop || interrupted()) {
        finish(state);
    }
}

static void run_in_worker(job_state *state, uint8_t *feedback) {
    const job_setting *setting = state->setting;
    job_record *record = state->record;
    if (!state->runner) {
        worker_options running = setting->options->running;
        running.no_status = true;
        state->runner = worker_new(&running);
        worker_keep_spares(state->runner, setting->tested);
    }
    worker_scale_patience(state->runner, setting->orders->hang_is_known ? PROOF_HASTY_PATIENCE : 1);
    worker_check(state->runner, setting->tested, &record->current, EFFORT_SAMPLE, feedback, &record->result);
}

static void run_here(const job_state *state, uint8_t *feedback) {
    job_record *record = state->record;
    const run_options options = {
        .memory = state->setting->options->running.memory, .feedback = feedback, .pulse = &record->pulse};
    atomic_store_explicit(&record->in_target, true, memory_order_release);
    check_problem(state->setting->tested, &state->problem, &options, &record->result);
    atomic_store_explicit(&record->in_target, false, memory_order_release);
    known_sort(state->setting->options->running.known, state->setting->tested, &record->current,
               &record->result);
}

/* Runs `problem`, and leaves the verdict in the record. */
static void run_problem(job_state *state, uint8_t feedback[FEEDBACK_BYTES]) {
    job_record *record = state->record;
    case_copy(&record->current, &state->problem.fields);
    const int64_t started = state->is_paced ? g_get_monotonic_time() : 0;
    if (state->self->isolated) {
        run_in_worker(state, feedback + FEEDBACK_SEARCH_BYTES);
    } else {
        run_here(state, feedback + FEEDBACK_SEARCH_BYTES);
    }
    if (record->result.is_known && child_timed_out(&record->result)) {
        state->setting->orders->hang_is_known = true;
    }
    pursuit_learn(state->self->hunt, &state->problem, &record->result);
    if (state->is_paced && record->result.outcome != OUTCOME_SKIPPED &&
        record->result.outcome != OUTCOME_DECLINED) {
        pace_note(&record->learnt, &state->problem,
                  (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC);
    }
}

/* Counts the verdict and returns true, or has the supervisor deal with it. That one counts what it is asked
 * about, and replaces a job whose own process is spent. */
static bool settle(const job_state *state) {
    job_record *record = state->record;
    const job_orders *orders = state->setting->orders;
    if (interrupted()) {
        return false;
    }
    if (causes_is_news(&orders->seen, &record->result, !record->has_searched) ||
        (record->result.worker_spent && !state->runner)) {
        record->seen_at.seconds = options_elapsed(state->setting->options);
        if (state->runner) {
            worker_retire(state->runner);
        }
        wait_in(state, JOB_ASKING);
        return false;
    }
    summary_count(&record->total, &record->result);
    boundary_count(state->setting->meter, state->self->number, &state->problem, record->result.outcome);
    return true;
}

static void replay(job_state *state) {
    const job_setting *setting = state->setting;
    test_case next;
    for (int number; replays_take(setting->first, &next, &number);) {
        heed_orders(state);
        const bool valid = problem_from_case(&next, &state->problem, NULL);
        g_assert(valid);
        uint8_t feedback[FEEDBACK_BYTES] = {0};
        state->record->seen_at.cases = ++setting->orders->begun;
        run_problem(state, feedback);
        if (settle(state)) {
            replays_note(setting->first, number, &state->record->result);
        }
    }
}

/* Returns whether the case may be kept. */
static bool search_case(job_state *state, const test_case *tried, uint8_t feedback[FEEDBACK_BYTES]) {
    const job_setting *setting = state->setting;
    job_record *record = state->record;
    if (!problem_from_case(tried, &state->problem, NULL) ||
        !job_wants(setting->conditions, setting->options, &state->problem) ||
        (state->is_paced && !pace_allows(&record->learnt, &state->problem))) {
        return false;
    }
    record->seen_at.cases = ++setting->orders->begun;
    if (record->seen_at.cases > setting->orders->most_cases) {
        finish(state);
    }
    atomic_store_explicit(&record->has_searched, true, memory_order_release);
    run_problem(state, feedback);
    if (!settle(state)) {
        return false;
    }
    search_features(&state->problem, feedback);
    const outcome ended = record->result.outcome;
    /* Mutations of a case that ran out of steps mostly do too. */
    return ended == OUTCOME_PASS || ended == OUTCOME_DECLINED ||
           (ended == OUTCOME_INCONCLUSIVE && !record->result.is_costly);
}

static bool try_case(const test_case *tried, uint8_t feedback[FEEDBACK_BYTES], void *context) {
    job_state *state = context;
    if (state->handed) {
        memcpy(feedback, state->handed->feedback, FEEDBACK_BYTES);
        g_clear_pointer(&state->handed, g_free);
        return true;
    }
    heed_orders(state);
    const bool may_keep = search_case(state, tried, feedback);
    corpus_note(&state->reader, tried, may_keep ? feedback : NULL);
    return may_keep;
}

/* The corpus goes early, so that the search does not find it all again, but not for more than half the run.
 */
static bool choose_case(job_state *state, test_case *made) {
    const job_orders *orders = state->setting->orders;
    const bool is_hurried = orders->is_hurried || orders->begun > orders->most_cases / 3;
    const uint64_t turn = state->proposals++;
    const bool corpus_is_due = turn % HURRIED_ONE_IN == 0 || (turn >= OPENING_TURNS && !is_hurried);
    return (corpus_is_due && corpus_next(&state->reader, made)) || pursuit_propose(state->self->hunt, made);
}

static bool propose(test_case *made, void *context) {
    job_state *state = context;
    g_free(state->handed);
    state->handed = g_queue_pop_head(&state->keepsakes);
    if (state->handed) {
        case_copy(made, &state->handed->ran);
    }
    return state->handed || choose_case(state, made);
}

/* Most bugs show in fewer cases than an engine takes to start. What it would have kept of these, it is handed
 * later, with no second run. */
static void open_search(job_state *state) {
    uint8_t seen[FEEDBACK_BYTES] = {0};
    while (state->proposals < OPENING_TURNS) {
        keepsake next = {0};
        if (choose_case(state, &next.ran) && try_case(&next.ran, next.feedback, state) &&
            novelty_add(seen, next.feedback)) {
            g_queue_push_tail(&state->keepsakes, g_memdup2(&next, sizeof next));
        }
    }
}

int job_main(void *context) {
    static job_state state;
    const job *self = context;
    const job_setting *setting = self->setting;
    state.self = self;
    state.setting = setting;
    state.record = self->record;
    state.reader.kept = setting->kept;
    boundary_meter_enter(setting->meter, self->number);
    replay(&state);
    /* A run that is bounded by cases must repeat exactly. */
    state.is_paced = target_is_on_card(setting->tested) && !setting->options->cases;
    open_search(&state);
    g_autofree char *scratch = store_scratch_path(setting->options->folder);
    const engine_task task = {.op = setting->tested->op,
                              .searcher = setting->searcher,
                              .scratch = scratch,
                              .seed = self->seed,
                              .try_case = try_case,
                              .propose = propose,
                              .context = &state};
    setting->options->engine(&task);
    return 1;
}
