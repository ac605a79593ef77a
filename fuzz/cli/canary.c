/* brink canary: mutation testing for index width. It is clean only if narrowings were tried and caught. */
#include "base/status.h"
#include "canary/mutants.h"
#include "cli/amount.h"
#include "cli/verb.h"

#include <inttypes.h>

enum { USUAL_CASES = 4000, USUAL_CONFIRM_SECONDS = 10, ALL_PERCENT = 100 };

static struct {
    char *cases, *seed, *confirm, *require;
    GStrv where;
} typed;

static const GOptionEntry own_options[] = {
    {"cases", 0, 0, G_OPTION_ARG_FILENAME, &typed.cases,
     "Cases in the survey (4000); a narrowing gets up to a quarter as many", "N"},
    {"seed", 0, 0, G_OPTION_ARG_FILENAME, &typed.seed, "Decides all cases (1)", "N"},
    {"where", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed.where, "Only such cases: 'dtype=f16 rank<=2'",
     "CONDITIONS"},
    {"confirm", 0, 0, G_OPTION_ARG_FILENAME, &typed.confirm,
     "How long to spend on a narrowing's suspicions (10s)", "TIME"},
    {"require", 0, 0, G_OPTION_ARG_FILENAME, &typed.require,
     "The share of overflowing narrowings that must be caught (100)", "PERCENT"},
    G_OPTION_ENTRY_NULL};

static bool read_options(const invocation *given, hunt_orders *orders, int64_t *percent, GError **error) {
    const device *asked = given->choices.device;
    if (asked && asked != &sim_device && asked != &cpu_device) {
        return fail(error, "the canary changes code as the simulator runs it: leave out --device %s",
                    asked->name);
    }
    *orders = (hunt_orders){
        .running = given->running, .seed = 1, .cases = USUAL_CASES, .confirm_seconds = USUAL_CONFIRM_SECONDS};
    orders->running.quiet = orders->running.no_status = true;
    if (typed.require && g_str_has_suffix(typed.require, "%")) {
        typed.require[strlen(typed.require) - 1] = '\0';
    }
    return amount_count("--cases", typed.cases, INT64_C(1) << 53, &orders->cases, error) &&
           amount_seed("--seed", typed.seed, &orders->seed, error) &&
           amount_seconds("--confirm", typed.confirm, &orders->confirm_seconds, error) &&
           amount_count("--require", typed.require, ALL_PERCENT, percent, error);
}

static exit_status judge(const mutation_test *test, int64_t percent, const reporter *out) {
    const target *tested = test->orders.tested;
    const hunt_result *survey = &test->survey;
    if (survey->failure.outcome == OUTCOME_FINDING) {
        report_verdict(out, tested, &survey->failing, &survey->failure, NULL);
        mutants_print(test, out);
        status_note("%s fails as it is, so no narrowing was judged: fix what `brink fuzz` finds, or leave "
                    "those cases out with --where",
                    tested->name);
        return EXIT_FINDINGS;
    }
    mutants_print(test, out);
    if (test->counts[FATE_CAUGHT] * ALL_PERCENT < mutants_at_stake(test) * percent) {
        return EXIT_FINDINGS;
    }
    const char *untested =
        !summary_is_conclusive(&survey->total)            ? "no case was conclusive"
        : test->counts[FATE_VALUES] == test->mutants->len ? "its own code has no 64-bit index computation"
        : !mutants_at_stake(test)                         ? "no narrowing overflowed, so none could be caught"
        : survey->out_of_time ? "it is itself under a suspicion, which `brink fuzz` settles"
                              : NULL;
    if (untested) {
        status_note("%s was not tested: %s", tested->name, untested);
    }
    return untested ? EXIT_UNTESTED : EXIT_CLEAN;
}

static exit_status test_target(const hunt_orders *orders, int64_t percent, const reporter *out,
                               GError **error) {
    const target *tested = orders->tested;
    const target_origin *origin = tested->origin;
    if (!origin->canary || (origin->device != &sim_device && origin->device != &cpu_device)) {
        status_note(
            "%s was not tested: the canary needs C, C++, HIP or CUDA source that the simulator can run",
            tested->name);
        return EXIT_UNTESTED;
    }
    g_autofree char *added = typed.where ? g_strjoinv("\n", typed.where) : NULL;
    g_autofree char *text = g_strjoin("\n", tested->precondition_text, added, NULL);
    g_autoptr(where) conditions = where_parse(tested->op, text, error);
    g_autoptr(search) searcher =
        conditions ? search_new(tested->op, conditions, orders->running.memory, error) : NULL;
    if (!searcher) {
        g_prefix_error(error, "%s: ", conditions ? tested->name : "--where");
        return EXIT_USAGE;
    }
    status_note("narrowing %s on %s%s%s, seed %" PRIu64, tested->name, origin->device->name,
                origin->arch ? " " : "", origin->arch ? origin->arch : "", orders->seed);
    g_auto(mutation_test) test = {.orders = *orders};
    test.orders.conditions = conditions;
    test.orders.searcher = searcher;
    return mutants_test(&test, error) ? judge(&test, percent, out) : EXIT_UNTESTED;
}

static exit_status run_canary(const invocation *given, GError **error) {
    hunt_orders orders = {0};
    int64_t percent = ALL_PERCENT;
    build_choices choices = given->choices;
    choices.canary = true;
    g_auto(selection) chosen;
    selection_init(&chosen);
    if (!read_options(given, &orders, &percent, error) ||
        !lookup_all(given->arguments, &choices, &chosen, error)) {
        return EXIT_CLEAN;
    }
    exit_status status = chosen.unavailable->len ? EXIT_UNTESTED : EXIT_CLEAN;
    for (unsigned i = 0; i < chosen.targets->len && !*error; i++) {
        orders.tested = chosen.targets->pdata[i];
        status = exit_worst(status, test_target(&orders, percent, &given->out, error));
    }
    return status;
}

const verb canary_verb = {
    .name = "canary",
    .arguments = "TARGET...",
    .summary = "Narrow each 64-bit index computation in turn, and show which ones brink catches",
    .examples = "  brink canary my_target.cu -- -Iinclude\n"
                "  brink canary OPERATOR/builtin --require 95 --json\n",
    .takes = TAKES_LIMITS | TAKES_AGAINST,
    .options = own_options,
    .run = run_canary,
};
