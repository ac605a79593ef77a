/* brink doctor: tries each device for real, by building a built-in target and running a small case on it. */
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/status.h"
#include "cli/print.h"
#include "compile/compile.h"
#include "engine/afl.h"
#include "search/search.h"

#include <errno.h>

enum { MOST_TRIAL_CASES = 20 };

/* The name of the first target of brink's own that is meant for the device. */
static char *find_trial_target(const device *runner) {
    g_auto(GStrv) names = operator_names();
    for (GStrv name = names; *name; name++) {
        g_auto(GStrv) sources = lookup_builtin_sources(*name);
        for (GStrv source = sources; *source; source++) {
            g_autofree char *found = lookup_builtin_name(*source);
            if (g_str_has_suffix(found, "/builtin") && compile_runs_on(*source, runner)) {
                return g_steal_pointer(&found);
            }
        }
    }
    return NULL;
}

static bool passes_a_case(const target *tested, const invocation *given, GError **error) {
    g_autoptr(search) searcher = search_new(tested->op, tested->preconditions, 0, error);
    if (!searcher) {
        return false;
    }
    g_autoptr(worker) runner = worker_new(&given->running);
    random_stream random = {0};
    verdict result;
    for (int i = 0; i < MOST_TRIAL_CASES; i++) {
        test_case small;
        search_generate_small(searcher, &random, &small);
        worker_check(runner, tested, &small, EFFORT_SAMPLE, NULL, &result);
        if (result.outcome == OUTCOME_NO_DEVICE) {
            return fail_untested(error, "%s", result.reason);
        }
        if (result.outcome == OUTCOME_PASS && result.values_checked) {
            return true;
        }
        if (result.outcome == OUTCOME_FINDING || result.outcome == OUTCOME_ERROR) {
            break;
        }
    }
    return fail(error, "%s does not pass a small case: %s", tested->name, result.reason);
}

/* A new string that says what worked. */
static char *try_device(const device *runner, const invocation *given, GError **error) {
    g_autofree char *name = find_trial_target(runner);
    const build_choices choices = {.device = runner,
                                   .arch = given->choices.device ? given->choices.arch : NULL};
    g_auto(selection) chosen;
    selection_init(&chosen);
    if (name && !lookup_targets(name, &choices, &chosen, error)) {
        return NULL;
    }
    if (!chosen.targets->len) {
        fail(error, "brink's own targets are missing: install it again");
        return NULL;
    }
    return passes_a_case(chosen.targets->pdata[0], given, error) ? g_strdup_printf("built and ran %s", name)
                                                                 : NULL;
}

static void tell(const char *subject, bool ready, const char *detail, const invocation *given) {
    status_clear();
    if (given->out.json) {
        json_print(stdout, json_pack("{ss ss sb so}", "type", "check", "name", subject, "ready", ready,
                                     "detail", json_text(detail)));
    } else {
        print_line("%-6s %-8s %s", subject, ready ? "ready" : "missing", detail);
    }
}

static exit_status doctor(const invocation *given, GError **error) {
    if (given->arguments[0]) {
        fail(error, "doctor takes no argument: choose a device with --device");
        return EXIT_USAGE;
    }
    g_autofree char *cache = compile_cache_folder();
    if (!folder_make(cache)) {
        fail(error, "cannot write the cache folder %s (%s): set BRINK_CACHE to one that you can write", cache,
             g_strerror(errno));
        return EXIT_USAGE;
    }
    tell("cache", true, cache, given);
    const device *needed = given->choices.device ? given->choices.device : &sim_device;
    exit_status status = EXIT_UNTESTED;
    for (const device *const *runner = compile_devices; *runner && !interrupted(); runner++) {
        if (given->choices.device && *runner != needed) {
            continue;
        }
        g_autoptr(GError) cause = NULL;
        g_autofree char *worked = try_device(*runner, given, &cause);
        tell((*runner)->name, worked, worked ? worked : cause->message, given);
        if (*runner == needed) {
            status = worked ? EXIT_CLEAN : exit_for_error(cause);
        }
    }
    g_autoptr(GError) lack = NULL;
    g_autofree char *fuzzer = afl_find(&lack);
    tell("afl", fuzzer, fuzzer ? fuzzer : lack->message, given);
    return status;
}

const verb doctor_verb = {
    .name = "doctor",
    .arguments = "",
    .summary = "Try each toolchain and device, and say what to install",
    .examples = "  brink doctor --device cuda\n",
    .run = doctor,
};
