/* The supervisor's side of one target's jobs. The supervisor runs no case itself. A job waits while what it
 * brought is proven, so the proof has its core, and one process at a time holds a GPU. */
#include "campaign/campaign.h"

#include "base/interrupt.h"
#include "base/shared.h"
#include "base/status.h"
#include "campaign/findings.h"
#include "campaign/reached.h"
#include "known/known.h"

#include <inttypes.h>

enum { GRACE_MICROSECONDS = 200000 };

typedef struct {
    job given;
    child process; /* there is none before the job starts, or once it is lost, until it is needed */
    prover proof;
    bool is_busy;
} member;

struct campaign {
    job_setting setting;
    findings found;
    GPtrArray *members;
    random_stream seeds;
    bool is_stopped, is_untestable;
    int64_t watched_at;
    double seconds, spent, loading_seconds;
};

static bool prepare(job_setting *setting, GError **error) {
    const target *tested = setting->tested;
    const campaign_options *options = setting->options;
    g_autofree char *text = g_strjoin("\n", tested->precondition_text, options->where, NULL);
    setting->conditions = where_parse(tested->op, text, error);
    if (!setting->conditions) {
        g_prefix_error(error, "--where: ");
        return false;
    }
    g_autoptr(GError) refusal = NULL;
    setting->searcher = search_new(tested->op, setting->conditions, options->running.memory, &refusal);
    if (!setting->searcher) {
        return fail_untested(error, "%s: %s", tested->name, refusal->message);
    }
    if (!known_settle(options->running.known, tested, &options->running, error)) {
        return false;
    }
    setting->meter = boundary_meter_new(tested, setting->conditions, options->jobs);
    setting->first = replays_new(tested, setting->conditions, options, error);
    if (!setting->first) {
        return false;
    }
    setting->orders->most_cases =
        options->cases ? options->cases + replays_count_regressions(setting->first) : INT64_MAX;
    setting->kept = corpus_open(tested, options, error);
    return setting->kept;
}

static void free_member(void *freed) {
    member *one = freed;
    pursuit_free(one->given.hunt);
    shared_free(one->given.record, sizeof(job_record));
    g_free(one);
}

campaign *campaign_new(const target *tested, const campaign_options *options, GError **error) {
    campaign *run = g_new(campaign, 1);
    *run = (campaign){
        .setting = {.tested = tested, .options = options, .orders = shared_new(sizeof(job_orders))},
        .found = {.setting = &run->setting},
        .members = g_ptr_array_new_with_free_func(free_member),
        .seeds = {options_seed(options)}};
    if (!prepare(&run->setting, error)) {
        g_clear_pointer(&run, campaign_free);
    }
    return run;
}

void campaign_free(campaign *run) {
    job_setting *setting = &run->setting;
    g_ptr_array_unref(run->members);
    g_clear_pointer(&setting->kept, corpus_free);
    g_clear_pointer(&setting->first, replays_free);
    g_clear_pointer(&setting->meter, boundary_meter_free);
    g_clear_pointer(&setting->searcher, search_free);
    g_clear_pointer(&setting->conditions, where_free);
    shared_free(setting->orders, sizeof(job_orders));
    g_free(run);
}

const target *campaign_target(const campaign *run) {
    return run->setting.tested;
}

bool campaign_allows_giant(const campaign *run) {
    return search_allows_giant(run->setting.searcher);
}

summary campaign_summary(const campaign *run) {
    summary total = {.target = run->setting.tested->name, .seconds = run->seconds};
    for (unsigned i = 0; i < run->members->len; i++) {
        const member *one = run->members->pdata[i];
        summary_merge(&total, &one->given.record->total);
    }
    total.findings = run->found.count;
    return total;
}

bool campaign_ran(const campaign *run) {
    return run->members->len && !run->is_untestable;
}

bool campaign_left_replays(const campaign *run) {
    return interrupted() &&
           (!replays_are_counted(run->setting.first) || causes_are_owed(&run->setting.orders->seen));
}

boundary *campaign_boundary(const campaign *run) {
    boundary *reached = boundary_measured(run->setting.meter);
    if (campaign_summary(run).cases && !run->setting.options->repeatable) {
        reached_carry(reached, run->setting.tested, run->setting.options->folder);
    }
    return reached;
}

GStrv campaign_fixed(const campaign *run) {
    return replays_fixed(run->setting.first);
}

static bool has_cases(const campaign *run) {
    const job_orders *orders = run->setting.orders;
    return !run->is_stopped && !interrupted() && !causes_are_full(&orders->seen) &&
           (orders->begun < orders->most_cases || !replays_are_taken(run->setting.first));
}

campaign_state campaign_look(const campaign *run) {
    campaign_state state = {.has_cases = has_cases(run),
                            .is_suspected = run->found.parked.length > 0,
                            .is_confirming = prover_is_busy(&run->found.confirming),
                            .spent = run->spent,
                            .gains = corpus_gains(run->setting.kept),
                            .findings = run->found.count};
    for (unsigned i = 0; i < run->members->len; i++) {
        const member *one = run->members->pdata[i];
        state.busy += one->is_busy;
        state.searching += one->is_busy && !one->given.record->must_pause;
        state.proving += prover_is_busy(&one->proof);
    }
    return state;
}

void campaign_begin(campaign *run, sem_t *bell, double loading_seconds) {
    run->setting.bell = bell;
    run->watched_at = g_get_monotonic_time();
    run->loading_seconds = loading_seconds;
}

/* Lets a job that waits go on, or starts a process for one that has none. */
static bool release(campaign *run, member *one, GError **error) {
    job_record *record = one->given.record;
    record->phase = JOB_RUNNING;
    if (one->process.pid) {
        sem_post(&record->answered);
        return true;
    }
    record->in_target = false;
    sem_init(&record->answered, true, 0);
    one->given.seed = random_next(&run->seeds);
    return child_start(&one->process, job_main, &one->given, true, error);
}

static void say_what_begins(const job_setting *setting) {
    const target_origin *origin = setting->tested->origin;
    const campaign_options *options = setting->options;
    g_autofree char *shard = options->shard ? g_strdup_printf(", shard %d", options->shard) : g_strdup("");
    status_note("fuzzing %s on %s%s%s, seed %" PRIu64 "%s", setting->tested->name, origin->device->name,
                origin->arch ? " " : "", origin->arch ? origin->arch : "", options->seed, shard);
}

static member *find_idle_member(campaign *run) {
    for (unsigned i = 0; i < run->members->len; i++) {
        member *one = run->members->pdata[i];
        if (!one->is_busy) {
            return one;
        }
    }
    member *added = g_new0(member, 1);
    added->given = (job){.setting = &run->setting,
                         .record = shared_new(sizeof(job_record)),
                         .number = (int)run->members->len,
                         .hunt = pursuit_new(run->setting.searcher, random_next(&run->seeds)),
                         .isolated = target_is_on_card(run->setting.tested)};
    g_ptr_array_add(run->members, added);
    return added;
}

bool campaign_add_job(campaign *run, GError **error) {
    if (!run->members->len) {
        say_what_begins(&run->setting);
    }
    member *one = find_idle_member(run);
    one->is_busy = true;
    one->given.record->must_pause = false;
    return release(run, one, error);
}

static bool turn_pause(campaign *run, bool pause) {
    for (unsigned i = run->members->len; i-- > 0;) {
        const member *one = run->members->pdata[i];
        if (one->is_busy && one->given.record->must_pause != pause) {
            one->given.record->must_pause = pause;
            return true;
        }
    }
    return false;
}

void campaign_pause_job(campaign *run) {
    turn_pause(run, true);
}

bool campaign_keep_job(campaign *run) {
    return turn_pause(run, false);
}

/* The process that takes over is isolated. It starts at once only if the job is to go on. */
static bool replace_job(campaign *run, member *one, GError **error) {
    const job_record *record = one->given.record;
    child_end(&one->process);
    one->given.isolated = true;
    one->is_busy = has_cases(run) && !(record->must_pause && record->has_searched);
    return !one->is_busy || release(run, one, error);
}

/* Counts the case in a job's record, of which `proven` came, and lets the job go on. */
static bool answer(campaign *run, member *one, const verdict *proven, GError **error) {
    job_record *record = one->given.record;
    const verdict *seen = &record->result;
    summary_count(&record->total, proven);
    if (!record->has_searched) {
        replays_count_one(run->setting.first);
    }
    boundary_count_case(run->setting.meter, &record->current, proven->outcome);
    if (run->setting.options->first && run->found.count) {
        run->is_stopped = true;
        return replace_job(run, one, error);
    }
    /* A crash, or a failure that a fresh process does not show, may mean that the job's memory is damaged. */
    const bool damaged =
        seen->worker_spent ||
        (seen->outcome == OUTCOME_FINDING && (seen->kind == KIND_CRASH || proven->outcome != seen->outcome));
    if (!one->process.pid || (damaged && !one->given.isolated)) {
        return replace_job(run, one, error);
    }
    return release(run, one, error);
}

static bool hear(campaign *run, member *one, GError **error) {
    job_record *record = one->given.record;
    if (!worker_could_run(run->setting.tested, &record->result, error) ||
        (causes_is_news(&run->setting.orders->seen, &record->result, !record->has_searched) &&
         !findings_follow_up(&run->found, record, &one->proof, error))) {
        return false;
    }
    return prover_is_busy(&one->proof) || answer(run, one, &record->result, error);
}

static bool watch_proof(campaign *run, member *one, GError **error) {
    verdict proven;
    return findings_collect(&run->found, &one->proof, &proven, error) &&
           (prover_is_busy(&one->proof) || answer(run, one, &proven, error));
}

static bool watch_process(campaign *run, member *one, GError **error) {
    job_record *record = one->given.record;
    const char *name = run->setting.tested->name;
    /* Outside the target, time itself is progress. */
    const uint64_t progress = record->in_target ? (uint64_t)record->total.cases + record->pulse.beats
                                                : (uint64_t)g_get_monotonic_time();
    const child_state state = child_watch(
        &one->process, progress, run->setting.options->running.patience + record->pulse.extra_patience);
    if (state == CHILD_RUNNING || record->phase == JOB_FINISHED) {
        return true;
    }
    if (state == CHILD_ENDED && !record->in_target) {
        if (one->given.isolated) {
            return fail(error,
                        "the search for %s died outside the target (%s): if memory and disk are not short, "
                        "report this as a bug in brink",
                        name, child_last_words(&one->process));
        }
        /* The target may have damaged the engine's memory. An isolated job finds out. */
        return replace_job(run, one, error);
    }
    record->seen_at.seconds = options_elapsed(run->setting.options);
    child_blame(&one->process, state, &record->pulse, name, &record->result);
    known_sort(run->setting.options->running.known, run->setting.tested, &record->current, &record->result);
    run->setting.orders->hang_is_known |= record->result.is_known && state == CHILD_HUNG;
    return hear(run, one, error);
}

static bool watch_member(campaign *run, member *one, GError **error) {
    if (prover_is_busy(&one->proof)) {
        return watch_proof(run, one, error);
    }
    const job_phase phase = one->given.record->phase;
    if (phase == JOB_ASKING) {
        return hear(run, one, error);
    }
    /* A case that hangs does not hold up Ctrl-C. */
    if (phase == JOB_PAUSED || phase == JOB_FINISHED || interrupted()) {
        one->is_busy = false;
        return true;
    }
    return watch_process(run, one, error);
}

/* Jobs get a moment to stop by themselves, between two cases, and to end their workers. */
static void stop_jobs(campaign *run) {
    run->is_stopped = run->setting.orders->must_stop = true;
    const int64_t patience = g_get_monotonic_time() + GRACE_MICROSECONDS;
    for (unsigned i = 0; i < run->members->len; i++) {
        member *one = run->members->pdata[i];
        const job_record *record = one->given.record;
        prover_end(&one->proof);
        while (one->process.pid && record->phase == JOB_RUNNING && g_get_monotonic_time() < patience) {
            shared_wait(run->setting.bell, 1000);
        }
        child_end(&one->process);
        one->is_busy = false;
    }
}

static void keep_time(campaign *run) {
    const int64_t now = g_get_monotonic_time();
    const double gap = (double)(now - run->watched_at) / G_USEC_PER_SEC;
    bool is_active = prover_is_busy(&run->found.confirming);
    for (unsigned i = 0; i < run->members->len; i++) {
        const member *one = run->members->pdata[i];
        is_active |= one->is_busy;
        run->spent += one->is_busy && one->given.record->has_searched ? gap : 0;
    }
    run->seconds += is_active ? gap : 0;
    run->watched_at = now;
    run->setting.orders->is_hurried = !run->setting.options->repeatable && run->spent > run->loading_seconds;
}

bool campaign_watch(campaign *run, GError **error) {
    keep_time(run);
    bool good = true;
    bool is_busy = false;
    for (unsigned i = 0; good && i < run->members->len; i++) {
        member *one = run->members->pdata[i];
        good = !one->is_busy || watch_member(run, one, error);
        is_busy |= one->is_busy;
    }
    good = good && findings_watch(&run->found, error);
    if (!run->is_stopped && causes_are_full(&run->setting.orders->seen)) {
        status_note("%s: stopped at %d distinct failures", run->setting.tested->name, CAUSES_MOST);
        stop_jobs(run);
    }
    if (!good) {
        run->is_untestable = true;
        findings_clear(&run->found);
    }
    if (!good || (!is_busy && !has_cases(run))) {
        stop_jobs(run);
    }
    return good;
}

bool campaign_confirm(campaign *run, double seconds, GError **error) {
    return findings_confirm(&run->found, seconds, error);
}

bool campaign_save(campaign *run, GError **error) {
    return corpus_save(run->setting.kept, error);
}

bool campaign_end(campaign *run, GError **error) {
    stop_jobs(run);
    findings_clear(&run->found);
    if (!campaign_save(run, error)) {
        return false;
    }
    /* A card gives no coverage, so most of what sim has kept adds nothing there. */
    if (!target_is_on_card(run->setting.tested)) {
        corpus_thin(run->setting.kept);
    }
    return true;
}
