/* brink build: fills the cache, or writes modules that run where there is no compiler, or standalone binaries
 * that run where there is no brink. */
#include "base/folder.h"
#include "base/status.h"
#include "cli/print.h"
#include "compile/bundle.h"
#include "engine/binary.h"

#include <errno.h>

static char *typed_output, *typed_engine;

static const GOptionEntry own_options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &typed_output,
     "Write the module to FILE.so, or the modules into a folder", "PATH"},
    {"engine", 0, 0, G_OPTION_ARG_FILENAME, &typed_engine,
     "Write standalone binaries for libfuzzer or afl into that folder", "ENGINE"},
    G_OPTION_ENTRY_NULL};

/* In a folder a module is named after its source, or after its target if that is built in. */
static char *output_path(const target *tested) {
    const target_origin *origin = tested->origin;
    if (typed_engine) {
        g_autofree char *name = binary_name(tested);
        return g_build_filename(typed_output, name, NULL);
    }
    if (g_str_has_suffix(typed_output, ".so")) {
        return g_strdup(typed_output);
    }
    const char *source = origin->source ? origin->source : origin->module;
    g_autofree char *name = origin->source ? lookup_builtin_name(source) : NULL;
    if (!name) {
        name = g_path_get_basename(source);
        *strrchr(name, '.') = '\0';
    }
    g_autofree char *file = g_strconcat(g_strdelimit(name, "/", '-'), ".so", NULL);
    return g_build_filename(typed_output, file, NULL);
}

/* Maps each path to write to its target. The targets of one file share a module, but not a binary. */
static bool plan_outputs(const GPtrArray *targets, GHashTable *outputs, GError **error) {
    for (unsigned i = 0; i < targets->len; i++) {
        const target *tested = targets->pdata[i];
        if (tested->takes_macros) {
            return fail(error,
                        "%s takes macros from the case, and -o writes one module: give each macro a value, "
                        "and the target a precondition to match",
                        tested->origin->source);
        }
        if (typed_engine && !binary_check_target(tested, error)) {
            return false;
        }
        g_autofree char *path = output_path(tested);
        const target *other = g_hash_table_lookup(outputs, path);
        if (other && typed_engine) {
            return fail(error, "two binaries would be written to %s: rename one of the targets", path);
        }
        if (other && other->origin != tested->origin) {
            return fail(error, "two modules would be written to %s: give -o a folder, or build them apart",
                        path);
        }
        g_hash_table_insert(outputs, g_steal_pointer(&path), (void *)tested);
    }
    return true;
}

/* `engine` is NULL for modules. */
static bool write_outputs(const GPtrArray *targets, engine_function *engine, GError **error) {
    g_autoptr(GHashTable) outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!plan_outputs(targets, outputs, error)) {
        return false;
    }
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, outputs);
    for (void *path, *value; g_hash_table_iter_next(&walk, &path, &value);) {
        const target *tested = value;
        g_autofree char *folder = g_path_get_dirname(path);
        if (!folder_make(folder)) {
            return fail(error, "cannot write the folder %s (%s): choose another with -o", folder,
                        g_strerror(errno));
        }
        if (!(engine ? binary_write(tested, engine, path, error)
                     : bundle_write(tested->origin, path, error))) {
            return false;
        }
    }
    return true;
}

static engine_function *choose_engine(GStrv names, GError **error) {
    for (GStrv name = names; *name; name++) {
        if (g_str_has_suffix(*name, ".so") || strstr(*name, ".so:")) {
            fail(error, "%s is built already, and a standalone binary is made from source: give that", *name);
            return NULL;
        }
    }
    if (!typed_output) {
        fail(error, "--engine writes standalone binaries: give -o a folder for them");
        return NULL;
    }
    engine_function *engine = engine_named(typed_engine, error);
    return engine && binary_check_tools(engine, error) ? engine : NULL;
}

static void tell(const target *tested, const reporter *out) {
    g_autofree char *path = typed_output ? output_path(tested) : g_strdup(tested->origin->module);
    const char *made = typed_engine ? "binary" : "module";
    if (out->json) {
        json_print(stdout, json_pack("{ss so ss so so}", "type", made, "target", json_text(tested->name),
                                     "device", tested->origin->device->name, "arch",
                                     json_text(tested->origin->arch), made, json_text(path)));
    } else {
        print_line("%-32s %-5s %s", tested->name, tested->origin->device->name, path);
    }
}

static exit_status build(const invocation *given, GError **error) {
    engine_function *engine = typed_engine ? choose_engine(given->arguments, error) : NULL;
    g_auto(GStrv) flags = binary_flags(given->choices.flags);
    build_choices choices = given->choices;
    choices.flags = engine ? (const char *const *)flags : choices.flags;
    g_auto(selection) chosen;
    selection_init(&chosen);
    if ((typed_engine && !engine) || !lookup_all(given->arguments, &choices, &chosen, error) ||
        (typed_output && !write_outputs(chosen.targets, engine, error))) {
        return EXIT_CLEAN;
    }
    status_clear();
    for (unsigned i = 0; i < chosen.targets->len; i++) {
        tell(chosen.targets->pdata[i], &given->out);
    }
    return chosen.unavailable->len ? EXIT_UNTESTED : EXIT_CLEAN;
}

const verb build_verb = {
    .name = "build",
    .arguments = "TARGET...",
    .summary = "Build targets ahead, into the cache, into modules or into standalone fuzzers",
    .examples = "  brink build my_target.hip -o my_target.so -- -Iinclude\n"
                "  brink build my_target.hip --engine libfuzzer -o fuzzers\n",
    .options = own_options,
    .run = build,
};
