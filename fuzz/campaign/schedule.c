/* The supervisor's loop. It sleeps until a job or a proof rings, and otherwise looks only for hangs. */
#include "campaign/schedule.h"

#include "base/interrupt.h"
#include "base/shared.h"
#include "base/status.h"
#include "campaign/budget.h"
#include "campaign/history.h"
#include "campaign/pace.h"

#include <inttypes.h>
#include <math.h>

enum { PARKED_SECONDS = 10, PARKED_SECONDS_WITH_FIRST = 2 };

static const double watch_seconds = 0.02, first_save_seconds = 0.1, longest_save_seconds = 2;

typedef struct {
    campaign **runs;
    const campaign_options *options;
    budget time;
    json_t *history; /* NULL in a repeatable run */
    sem_t *bell;
    double decide_at, save_at;
    bool time_is_up;
    GError *unsaved; /* why the folder could not be written: the search ends, and its proofs are finished */
} schedule;

/* What all campaigns are doing together. */
typedef struct {
    int busy, proving;
    bool holds_gpu, is_confirming, is_suspected;
    int64_t findings;
} activity;

static bool is_searched_out(const schedule *plan, int number, const campaign_state *state) {
    const account *one = &plan->time.accounts[number];
    return !state->busy && (!one->is_open || (plan->time_is_up && !one->jobs));
}

/* A confirmation runs beside the search, but takes the place of a job once its target has no more to do. */
static activity look(const schedule *plan) {
    activity all = {0};
    for (int i = 0; i < plan->time.count; i++) {
        const campaign_state state = campaign_look(plan->runs[i]);
        all.busy += state.busy + (state.is_confirming && is_searched_out(plan, i, &state));
        all.proving += state.proving + state.is_confirming;
        all.holds_gpu |= plan->time.accounts[i].on_gpu && (state.busy || state.is_confirming);
        all.is_confirming |= state.is_confirming;
        all.is_suspected |= state.is_suspected;
        all.findings += state.findings;
    }
    return all;
}

bool schedule_excuse(const target *tested, const campaign_options *options, GError *cause, GError **error) {
    if (!g_error_matches(cause, error_domain(), ERROR_NO_DEVICE)) {
        g_propagate_error(error, cause);
        return false;
    }
    status_note("%s", cause->message);
    record_untested(options->out->record, tested->name, cause->message);
    g_error_free(cause);
    return true;
}

static bool has_found_first(const schedule *plan) {
    return plan->options->first && look(plan).findings;
}

static bool watch(const schedule *plan, GError **error) {
    for (int i = 0; i < plan->time.count && !has_found_first(plan); i++) {
        GError *cause = NULL;
        if (!campaign_watch(plan->runs[i], &cause) &&
            !schedule_excuse(campaign_target(plan->runs[i]), plan->options, cause, error)) {
            return false;
        }
    }
    return true;
}

/* Returns whether a target has run out of cases since the last time. */
static bool update_accounts(schedule *plan) {
    bool has_changed = false;
    for (int i = 0; i < plan->time.count; i++) {
        account *one = &plan->time.accounts[i];
        const campaign_state state = campaign_look(plan->runs[i]);
        budget_note(one, state.spent, state.gains, state.findings);
        const bool is_open = state.has_cases && !plan->unsaved;
        has_changed |= one->is_open != is_open;
        one->is_open = is_open;
    }
    return has_changed;
}

static void decide(schedule *plan) {
    const double now = options_elapsed(plan->options);
    if (update_accounts(plan) || now >= plan->decide_at) {
        plan->time_is_up = now >= plan->options->seconds;
        budget_decide(&plan->time, plan->time_is_up);
        plan->decide_at = MIN(now + plan->time.slice, plan->time_is_up ? INFINITY : plan->options->seconds);
    }
}

/* One at a time, since it may use every core. When that is depends on the clock, so a repeatable run leaves
 * it to the end of the target's search. */
static bool confirm(const schedule *plan, GError **error) {
    const campaign_options *options = plan->options;
    activity all = look(plan);
    for (int i = 0; i < plan->time.count && !all.is_confirming && !interrupted(); i++) {
        const campaign_state state = campaign_look(plan->runs[i]);
        if (!state.is_suspected || (plan->time.accounts[i].on_gpu && all.holds_gpu)) {
            continue;
        }
        double parked = options->repeatable ? INFINITY : (double)PARKED_SECONDS;
        parked = options->first ? (double)PARKED_SECONDS_WITH_FIRST : parked;
        if (!campaign_confirm(plan->runs[i], is_searched_out(plan, i, &state) ? 0 : parked, error)) {
            return false;
        }
        all = look(plan);
    }
    return true;
}

/* A job starts only once the one whose place it takes has paused. */
static bool move_jobs(const schedule *plan, GError **error) {
    activity all = look(plan);
    for (int i = 0; i < plan->time.count; i++) {
        campaign *run = plan->runs[i];
        const account *one = &plan->time.accounts[i];
        int searching = campaign_look(run).searching;
        for (; searching > one->jobs; searching--) {
            campaign_pause_job(run);
        }
        while (searching < one->jobs && campaign_keep_job(run)) {
            searching++;
        }
        for (; searching < one->jobs && all.busy < plan->options->jobs && !(one->on_gpu && all.holds_gpu);
             searching++) {
            if (!campaign_add_job(run, error)) {
                return false;
            }
            all.busy++;
            all.holds_gpu |= one->on_gpu;
        }
    }
    return true;
}

static bool save_history(const schedule *plan, GError **error) {
    for (int i = 0; plan->history && i < plan->time.count; i++) {
        const account *one = &plan->time.accounts[i];
        if (one->spent > 0) {
            history_set_quiet(plan->history, campaign_target(plan->runs[i]), one->quiet);
        }
    }
    return !plan->history || history_write(plan->history, plan->options->folder, error);
}

/* Writing waits a moment, and so takes nothing from the first cases. */
static void save(schedule *plan) {
    const double now = options_elapsed(plan->options);
    if (now < plan->save_at || plan->unsaved) {
        return;
    }
    plan->save_at = now + MIN(now, longest_save_seconds);
    for (int i = 0; i < plan->time.count; i++) {
        if (!campaign_save(plan->runs[i], &plan->unsaved)) {
            return;
        }
    }
    save_history(plan, &plan->unsaved);
}

static void show_status(const schedule *plan, const activity *all) {
    summary total = {0};
    for (int i = 0; i < plan->time.count; i++) {
        const summary part = campaign_summary(plan->runs[i]);
        summary_merge(&total, &part);
    }
    g_autofree char *name = plan->time.count == 1 ? g_strdup(campaign_target(plan->runs[0])->name)
                                                  : g_strdup_printf("%d targets", plan->time.count);
    const char *proving = all->is_confirming ? ", confirming a suspicion" : ", shrinking a failure";
    status_show("%s: %.0f s, %" PRId64 " cases (%.0f/s), %" PRId64 " giant, %" PRId64 " found%s", name,
                options_elapsed(plan->options), total.cases,
                (double)total.cases / options_elapsed(plan->options), total.giant_cases, total.findings,
                all->proving ? proving : "");
}

static bool supervise(schedule *plan, GError **error) {
    while (watch(plan, error)) {
        if (has_found_first(plan)) {
            return true;
        }
        decide(plan);
        if (!confirm(plan, error) || !move_jobs(plan, error)) {
            return false;
        }
        save(plan);
        const activity all = look(plan);
        if (!all.busy && !all.is_confirming) {
            return true;
        }
        if (options_elapsed(plan->options) > 0.5 && status_due()) {
            show_status(plan, &all);
        }
        const double wait = plan->decide_at - options_elapsed(plan->options);
        shared_sleep(plan->bell, (int64_t)(CLAMP(wait, 0, watch_seconds) * G_USEC_PER_SEC));
    }
    return false;
}

static void begin(schedule *plan) {
    const campaign_options *options = plan->options;
    bool all_on_gpu = true;
    for (int i = 0; i < plan->time.count; i++) {
        const target *tested = campaign_target(plan->runs[i]);
        plan->time.accounts[i] =
            (account){.on_gpu = target_is_on_card(tested), .quiet = history_quiet(plan->history, tested)};
        all_on_gpu &= target_is_on_card(tested);
    }
    if (all_on_gpu && plan->time.count && options->jobs > 1) {
        status_note("the run gets one job, since one process at a time holds a GPU");
    }
    budget_begin(&plan->time, options->seconds);
    sem_init(plan->bell, true, 0);
    for (int i = 0; i < plan->time.count; i++) {
        campaign_begin(plan->runs[i], plan->bell, plan->time.accounts[i].first_share / 2);
    }
}

bool schedule_run(const GPtrArray *campaigns, const campaign_options *options, GError **error) {
    g_autofree account *accounts = g_new(account, campaigns->len);
    json_auto_t *history = options->repeatable ? NULL : history_read(options->folder);
    schedule plan = {.runs = (campaign **)campaigns->pdata,
                     .options = options,
                     .time = {.accounts = accounts, .count = (int)campaigns->len, .jobs = options->jobs},
                     .history = history,
                     .bell = shared_new(sizeof(sem_t)),
                     .save_at = first_save_seconds};
    begin(&plan);
    bool good = supervise(&plan, error);
    if (plan.unsaved) {
        g_propagate_error(good ? error : NULL, g_steal_pointer(&plan.unsaved));
        good = false;
    }
    for (int i = 0; i < plan.time.count; i++) {
        good &= campaign_end(plan.runs[i], good ? error : NULL);
    }
    update_accounts(&plan);
    status_clear();
    shared_free(plan.bell, sizeof(sem_t));
    return good && save_history(&plan, error);
}
