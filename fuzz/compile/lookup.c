/* The built-in target operator/name is the file targets/operator/name.*, built as a user's file is. */
#include "compile/lookup.h"

#include "base/folder.h"
#include "base/paths.h"
#include "base/status.h"
#include "compile/bundle.h"
#include "compile/compile.h"
#include "compile/flags.h"
#include "compile/variants.h"

void selection_init(selection *chosen) {
    chosen->targets = g_ptr_array_new();
    chosen->unavailable = g_ptr_array_new_with_free_func(g_free);
}

void selection_clear(selection *chosen) {
    g_ptr_array_unref(chosen->targets);
    g_ptr_array_unref(chosen->unavailable);
}

GStrv lookup_builtin_sources(const char *operator_name) {
    g_autofree char *targets = paths_own("targets");
    g_autofree char *folder = g_build_filename(targets, operator_name, NULL);
    g_auto(GStrv) names = folder_names(folder, NULL);
    g_autoptr(GStrvBuilder) sources = g_strv_builder_new();
    for (GStrv name = names; name && *name; name++) {
        if (compile_is_source(*name) && strcmp(*name, "operator.c") != 0) {
            g_autofree char *source = g_build_filename(folder, *name, NULL);
            g_strv_builder_add(sources, source);
        }
    }
    return g_strv_builder_end(sources);
}

char *lookup_builtin_name(const char *source) {
    g_autofree char *targets = paths_own("targets");
    const char *inside = flags_relative_path(source, targets);
    return inside == source ? NULL : g_strndup(inside, (size_t)(strrchr(inside, '.') - inside));
}

bool lookup_is_builtin(const target *tested) {
    g_autofree char *name = tested->origin->source ? lookup_builtin_name(tested->origin->source) : NULL;
    return g_strcmp0(name, tested->name) == 0;
}

/* The devices that a built-in file is confined to by targets/devices.ini, or NULL. */
static GStrv confined_devices(const char *source) {
    g_autofree char *name = lookup_builtin_name(source);
    g_autofree char *file = g_path_get_basename(source);
    g_autofree char *path = paths_own("targets/devices.ini");
    g_autoptr(GKeyFile) table = g_key_file_new();
    if (!name || !g_key_file_load_from_file(table, path, G_KEY_FILE_NONE, NULL)) {
        return NULL;
    }
    g_auto(GStrv) patterns = g_key_file_get_keys(table, "devices", NULL, NULL);
    for (GStrv pattern = patterns; pattern && *pattern; pattern++) {
        if (g_pattern_match_simple(*pattern, file)) {
            return g_key_file_get_string_list(table, "devices", *pattern, NULL, NULL);
        }
    }
    return NULL;
}

bool lookup_runs_on(const char *source, const device *runner) {
    g_auto(GStrv) confined = confined_devices(source);
    return compile_runs_on(source, runner) &&
           (!confined || g_strv_contains((const char *const *)confined, runner->name));
}

/* NULL if the device that was asked for cannot run the file. Host code needs no simulator, so asking for
 * `sim` leaves it on `cpu`. */
static const device *choose_device(const char *source, const device *asked) {
    if (!asked) {
        g_auto(GStrv) confined = confined_devices(source);
        return confined ? compile_find_device(confined[0], NULL) : compile_usual_device(source);
    }
    const device *runner = asked == &sim_device && !compile_runs_on(source, asked) ? &cpu_device : asked;
    return lookup_runs_on(source, runner) ? runner : NULL;
}

static GPtrArray *load_source(const char *source, const build_choices *choices, GError **error) {
    const device *runner = choose_device(source, choices->device);
    if (!runner) {
        fail(error, "the device %s cannot run %s: leave out --device", choices->device->name, source);
        return NULL;
    }
    const char *usual_arch = compile_usual_arch(source, runner);
    g_autofree char *here = g_get_current_dir();
    target_origin *origin = g_new0(target_origin, 1);
    origin->device = runner;
    origin->source = g_canonicalize_filename(source, NULL);
    origin->flags = flags_make_absolute(choices->flags, here);
    origin->arch = g_strdup(usual_arch && choices->arch ? choices->arch : usual_arch);
    origin->canary = choices->canary && !g_str_has_suffix(source, ".py");
    GPtrArray *targets = variants_load(origin, error);
    if (targets && !targets->len) {
        /* No manifest can name a header that was looked for and missing, and it may be installed next. */
        compile_forget(origin->module);
    }
    return targets;
}

static GPtrArray *load_bundle(const char *path, const build_choices *choices, GError **error) {
    target_origin origin;
    if (!bundle_read(path, &origin, error)) {
        return NULL;
    }
    const bool device_fits = !choices->device || choices->device == origin.device ||
                             (choices->device == &sim_device && origin.device == &cpu_device);
    const bool arch_fits = !choices->arch || !origin.arch || strcmp(choices->arch, origin.arch) == 0;
    if (!device_fits || !arch_fits || (choices->flags && choices->flags[0])) {
        fail(error, "%s is built already, for %s %s: leave out --device, --arch and flags, or build it again",
             path, origin.device->name, origin.arch ? origin.arch : "code");
        return NULL;
    }
    return target_load(g_memdup2(&origin, sizeof origin), error);
}

void selection_add(selection *chosen, void *tested) {
    if (!g_ptr_array_find(chosen->targets, tested, NULL)) {
        g_ptr_array_add(chosen->targets, tested);
    }
}

/* `wanted` is a target, an operator, or NULL for all. */
static bool choose_among(const GPtrArray *targets, const char *wanted, selection *chosen) {
    bool any = false;
    for (unsigned i = 0; i < targets->len; i++) {
        target *tested = targets->pdata[i];
        if (!wanted || strcmp(tested->name, wanted) == 0 ||
            strcmp(tested->op->definition.name, wanted) == 0) {
            if (tested->draft) {
                status_note(
                    "%s is a draft, so no case counts: check each line marked GUESS, and delete BRINK_DRAFT",
                    tested->name);
            }
            selection_add(chosen, tested);
            any = true;
        }
    }
    return any;
}

static bool lookup_file(const char *path, const char *wanted, const build_choices *choices, selection *chosen,
                        GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return fail(error, "there is no file %s: check the path, or see `brink list` for built-in targets",
                    path);
    }
    g_autoptr(GPtrArray) targets =
        compile_is_source(path) ? load_source(path, choices, error) : load_bundle(path, choices, error);
    if (!targets) {
        return false;
    }
    if (!targets->len) {
        return fail(error,
                    "%s registers no target: draft one with `brink init`, or add "
                    "BRINK_TARGET(\"operator/name\", run, \"\") to it",
                    path);
    }
    if (choose_among(targets, wanted, chosen)) {
        return true;
    }
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < targets->len; i++) {
        g_string_append_printf(names, "%s%s", i ? ", " : "", ((target *)targets->pdata[i])->name);
    }
    return fail(error, "%s has no target '%s': choose from %s", path, wanted, names->str);
}

static bool fail_unknown(const char *name, GStrv sources, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (GStrv source = sources; *source; source++) {
        g_autofree char *known = lookup_builtin_name(*source);
        g_string_append_printf(names, "%s, ", known);
    }
    return fail(error, "unknown target '%s': give %sa name from `brink list`, or a source file", name,
                names->str);
}

static bool lookup_builtin(const char *name, const build_choices *choices, selection *chosen,
                           GError **error) {
    g_autofree char *operator_name = g_strndup(name, strcspn(name, "/"));
    const bool whole_operator = strcmp(name, operator_name) == 0;
    g_auto(GStrv) sources = lookup_builtin_sources(operator_name);
    bool known = false;
    bool available = false;
    for (GStrv source = sources; *source; source++) {
        g_autofree char *source_name = lookup_builtin_name(*source);
        if (!whole_operator && strcmp(source_name, name) != 0) {
            continue;
        }
        known = true;
        /* An operator takes in no GPU that was not asked for. */
        if (!choose_device(*source, whole_operator && !choices->device ? &sim_device : choices->device)) {
            continue;
        }
        g_autoptr(GPtrArray) targets = load_source(*source, choices, error);
        if (!targets) {
            return false;
        }
        if (choose_among(targets, name, chosen)) {
            available = true;
        } else {
            status_note(
                "%s is unavailable: it needs a library, or a version, that this machine or device lacks",
                source_name);
        }
    }
    if (!known) {
        return fail_unknown(name, sources, error);
    }
    if (!available) {
        status_note("%s was not tested: see `brink list` for its devices, and `brink doctor`", name);
        g_ptr_array_add(chosen->unavailable, g_strdup(name));
    }
    return true;
}

static bool is_loadable(const char *path) {
    return compile_is_source(path) || g_str_has_suffix(path, ".so");
}

static bool lookup_alone(const char *name, const build_choices *choices, selection *chosen, GError **error) {
    if (is_loadable(name) && g_file_test(name, G_FILE_TEST_EXISTS)) {
        return lookup_file(name, NULL, choices, chosen, error);
    }
    for (const char *colon = strchr(name, ':'); colon; colon = strchr(colon + 1, ':')) {
        g_autofree char *path = g_strndup(name, (size_t)(colon - name));
        if (is_loadable(path)) {
            return lookup_file(path, colon + 1, choices, chosen, error);
        }
    }
    return is_loadable(name) ? lookup_file(name, NULL, choices, chosen, error)
                             : lookup_builtin(name, choices, chosen, error);
}

bool lookup_targets(const char *name, const build_choices *choices, selection *chosen, GError **error) {
    if (!choices->against) {
        return lookup_alone(name, choices, chosen, error);
    }
    g_auto(selection) alone;
    selection_init(&alone);
    return lookup_alone(name, choices, &alone, error) && lookup_pair_up(&alone, choices, chosen, error);
}

bool lookup_all(GStrv names, const build_choices *choices, selection *chosen, GError **error) {
    for (GStrv name = names; *name; name++) {
        if (!lookup_targets(*name, choices, chosen, error)) {
            return false;
        }
    }
    return true;
}
