/* brink fuzz: a campaign for each target, under one time budget. Whatever can be refused is refused before
 * the first case runs. */
#include "base/status.h"
#include "boundary/require.h"
#include "campaign/schedule.h"
#include "campaign/store.h"
#include "case/file.h"
#include "cli/amount.h"
#include "cli/verb.h"
#include "known/known.h"

#include <math.h>

enum { USUAL_SECONDS = 60, MOST_JOBS = 1024, MOST_SHARDS = 1000000 };

static struct {
    char *time, *cases, *seed, *jobs, *engine, *shard;
    GStrv where, replay, require;
    gboolean first;
} typed;

static const GOptionEntry own_options[] = {
    {"time", 0, 0, G_OPTION_ARG_FILENAME, &typed.time,
     "For all targets together (60s; no limit with --cases)", "TIME"},
    {"cases", 0, 0, G_OPTION_ARG_FILENAME, &typed.cases, "Stop each target after this many cases", "N"},
    {"seed", 0, 0, G_OPTION_ARG_FILENAME, &typed.seed, "With --cases and one job, repeats a run exactly",
     "N"},
    {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &typed.jobs, "Processes that search at once (1)", "N"},
    {"where", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed.where, "Only such cases: 'dtype=f16 rank<=2'",
     "CONDITIONS"},
    {"first", 0, 0, G_OPTION_ARG_NONE, &typed.first, "Stop after the first finding", NULL},
    {"engine", 0, 0, G_OPTION_ARG_FILENAME, &typed.engine, "libfuzzer (the default) or afl", "ENGINE"},
    {"replay", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed.replay, "Regression cases to run first", "PATH"},
    {"require", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed.require,
     "Rows of the boundary report that must be reached", "ROWS"},
    {"shard", 0, 0, G_OPTION_ARG_FILENAME, &typed.shard, "One of N runs that search apart under one seed",
     "I/N"},
    G_OPTION_ENTRY_NULL};

static bool read_shard(campaign_options *options, GError **error) {
    if (!typed.shard) {
        return true;
    }
    g_auto(GStrv) parts = g_strsplit(typed.shard, "/", -1);
    int64_t number = 0;
    int64_t count = 0;
    if (g_strv_length(parts) != 2 || !amount_count("--shard", parts[1], MOST_SHARDS, &count, NULL) ||
        !amount_count("--shard", parts[0], count, &number, NULL)) {
        return fail(error, "--shard takes I/N, with I from 1 to N, as in 3/8, not '%s'", typed.shard);
    }
    options->shard = (int)number;
    record_shard(options->out->record, (int)number, (int)count);
    return true;
}

static bool read_options(campaign_options *options, GError **error) {
    int64_t jobs = 1;
    options->engine = engine_find(typed.engine, error);
    options->seconds = typed.cases ? INFINITY : (double)USUAL_SECONDS;
    options->seed = g_random_int();
    options->repeatable = typed.seed && typed.cases;
    options->first = typed.first;
    options->running.quiet = true;
    const bool good = options->engine && amount_seconds("--time", typed.time, &options->seconds, error) &&
                      amount_count("--cases", typed.cases, INT64_C(1) << 53, &options->cases, error) &&
                      amount_count("--jobs", typed.jobs, MOST_JOBS, &jobs, error) &&
                      amount_seed("--seed", typed.seed, &options->seed, error) && read_shard(options, error);
    options->jobs = (int)jobs;
    return good;
}

/* `files` owns the lines. */
static bool read_regressions(GPtrArray *files, GPtrArray *lines, GError **error) {
    for (GStrv path = typed.replay; path && *path; path++) {
        GPtrArray *more = case_path_read(*path, error);
        if (!more) {
            return false;
        }
        g_ptr_array_add(files, more);
        if (!more->len) {
            return fail_untested(
                error, "%s holds no case to replay: give case files, or folders with files named *.case",
                *path);
        }
        g_ptr_array_extend(lines, more, NULL, NULL);
    }
    return true;
}

static bool has_operator(const GPtrArray *targets, const char *name) {
    for (unsigned i = 0; i < targets->len; i++) {
        const target *tested = targets->pdata[i];
        if (g_ascii_strcasecmp(name, tested->op->definition.name) == 0) {
            return true;
        }
    }
    return false;
}

/* One folder may hold the cases of many operators, but a misspelt `op=` must not drop one unseen. */
static void note_unrouted(const GPtrArray *lines, const GPtrArray *targets) {
    const case_line *first = NULL;
    int count = 0;
    for (unsigned i = 0; i < lines->len; i++) {
        const case_line *line = lines->pdata[i];
        g_autofree char *name = case_operator_name(line->text, strlen(line->text));
        if (name && !has_operator(targets, name)) {
            first = first ? first : line;
            count++;
        }
    }
    if (first) {
        status_note("--replay leaves out the cases of other operators: %d, the first at %s:%d", count,
                    first->path, first->number);
    }
}

static bool plan(GPtrArray *campaigns, const GPtrArray *targets, const campaign_options *options,
                 GError **error) {
    for (unsigned i = 0; i < targets->len; i++) {
        GError *cause = NULL;
        campaign *run = campaign_new(targets->pdata[i], options, &cause);
        if (run) {
            g_ptr_array_add(campaigns, run);
            continue;
        }
        /* Preconditions that leave nothing at all to run are wrong usage. */
        if (!campaigns->len && i + 1 == targets->len) {
            cause->code = ERROR_USAGE;
        }
        if (!schedule_excuse(targets->pdata[i], options, cause, error)) {
            return false;
        }
    }
    return true;
}

static void free_boundary(void *freed) {
    boundary_free(freed);
}

/* A new array with each campaign's boundary so far, and the rows of --require on them. */
static GPtrArray *measure_boundaries(const GPtrArray *campaigns, GError **error) {
    g_autofree char *rows = require_rows(typed.require, error);
    g_autoptr(GPtrArray) boundaries = g_ptr_array_new_with_free_func(free_boundary);
    for (unsigned i = 0; i < campaigns->len; i++) {
        g_ptr_array_add(boundaries, campaign_boundary(campaigns->pdata[i]));
    }
    return rows && require_validate(rows, boundaries, error) ? g_steal_pointer(&boundaries) : NULL;
}

static bool check_required_rows(const GPtrArray *campaigns, GError **error) {
    g_autoptr(GPtrArray) boundaries = typed.require ? measure_boundaries(campaigns, error) : NULL;
    return !typed.require || boundaries;
}

static void report_boundaries(const GPtrArray *campaigns, const GPtrArray *boundaries, const reporter *out) {
    for (unsigned i = 0; boundaries && i < boundaries->len; i++) {
        const campaign *run = campaigns->pdata[i];
        record_note(out->record, campaign_target(run)->name, "boundary",
                    boundary_to_json(boundaries->pdata[i]));
        if (campaign_summary(run).cases) {
            boundary_print(out, boundaries->pdata[i]);
        }
    }
}

/* `run` is NULL if there was nothing to run. */
static exit_status conclude_target(const target *tested, const campaign *run,
                                   const campaign_options *options) {
    const reporter *out = options->out;
    summary total = run ? campaign_summary(run) : (summary){.target = tested->name};
    known_report(options->running.known, tested, out, &total);
    g_auto(GStrv) fixed = run ? campaign_fixed(run) : NULL;
    for (GStrv directory = fixed; directory && *directory; directory++) {
        report_fixed(out, tested->name, *directory);
    }
    if (total.cases || out->json) {
        report_summary(out, &total);
    }
    const bool has_begun = run && campaign_ran(run);
    if (run && (total.findings > total.known || (has_begun && !campaign_left_replays(run)))) {
        return exit_for_summary(&total, campaign_allows_giant(run));
    }
    const char *reason =
        has_begun ? "the run was interrupted before its replays had ended" : "the run ended before its turn";
    if (has_begun) {
        status_note("%s was not tested: %s", tested->name, reason);
    }
    record_untested(out->record, tested->name, reason);
    return EXIT_UNTESTED;
}

/* The campaigns are in the order of the targets, some of which have none. */
static exit_status conclude(const selection *chosen, const GPtrArray *campaigns,
                            const campaign_options *options, GError **error) {
    const reporter *out = options->out;
    g_autoptr(GPtrArray) boundaries = measure_boundaries(campaigns, *error ? NULL : error);
    report_boundaries(campaigns, boundaries, out);
    exit_status status = EXIT_CLEAN;
    for (unsigned i = 0, next = 0; i < chosen->targets->len; i++) {
        const target *tested = chosen->targets->pdata[i];
        const bool has_run = next < campaigns->len && campaign_target(campaigns->pdata[next]) == tested;
        status =
            exit_worst(status, conclude_target(tested, has_run ? campaigns->pdata[next++] : NULL, options));
    }
    if (!*error) {
        require_enforce(boundaries, error);
    }
    return exit_worst(status, exit_for_unavailable(chosen, out));
}

static void free_campaign(void *freed) {
    campaign_free(freed);
}

static exit_status fuzz(const invocation *given, GError **error) {
    g_autofree char *conditions = typed.where ? g_strjoinv("\n", typed.where) : g_strdup("");
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) regressions = g_ptr_array_new();
    campaign_options options = {.where = conditions,
                                .regressions = regressions,
                                .folder = given->folder,
                                .running = given->running,
                                .out = &given->out};
    g_auto(selection) chosen;
    selection_init(&chosen);
    g_autoptr(GPtrArray) campaigns = g_ptr_array_new_with_free_func(free_campaign);
    g_autoptr(known_file) known = given->known ? known_read(given->known, error) : NULL;
    options.running.known = known;
    if (*error || !read_options(&options, error) || !read_regressions(files, regressions, error) ||
        !lookup_all(given->arguments, &given->choices, &chosen, error)) {
        return EXIT_CLEAN;
    }
    options.started = g_get_monotonic_time();
    const bool planned = store_open(options.folder, error) &&
                         plan(campaigns, chosen.targets, &options, error) &&
                         check_required_rows(campaigns, error);
    if (planned) {
        note_unrouted(regressions, chosen.targets);
        schedule_run(campaigns, &options, error);
    }
    const exit_status status = planned ? conclude(&chosen, campaigns, &options, error) : EXIT_CLEAN;
    store_close(options.folder);
    return status;
}

const verb fuzz_verb = {
    .name = "fuzz",
    .arguments = "TARGET...",
    .summary = "Search for failing cases, and prove each finding",
    .examples = "  brink fuzz OPERATOR --time 5m --jobs 4\n"
                "  brink fuzz my_target.cu --where 'dtype=f16' --first -- -Iinclude -DNDEBUG\n",
    .takes = TAKES_LIMITS | TAKES_AGAINST | TAKES_KNOWN | KEEPS_RECORD,
    .options = own_options,
    .run = fuzz,
};
