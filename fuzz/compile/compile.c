/* The cache has a folder for each way of building a file, which holds the module and its manifest. Whoever
 * looks at a folder locks it, so builds of one module at once take turns and all but the first find it made.
 * The manifest is written last, so a build that is killed leaves nothing that counts. */
#include "compile/compile.h"

#include "base/folder.h"
#include "base/interrupt.h"
#include "base/paths.h"
#include "base/status.h"
#include "compile/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

const device *const compile_devices[] = {&sim_device, &hip_device, &cuda_device, &cpu_device, NULL};

/* The first row of a suffix has its usual device. */
typedef struct {
    const char *suffix;
    const device *runner;
    recipe_function *write_recipe;
    const char *arch;
} route;

static const route routes[] = {
    {".hip", &sim_device, sim_recipe, "gfx90a"},   {".hip", &hip_device, hip_recipe, "native"},
    {".hip", &cuda_device, cuda_recipe, "native"}, {".cu", &sim_device, sim_recipe, "sm_90"},
    {".cu", &cuda_device, cuda_recipe, "native"},  {".c", &cpu_device, cpu_recipe, NULL},
    {".cpp", &cpu_device, cpu_recipe, NULL},       {".cc", &cpu_device, cpu_recipe, NULL},
    {".py", &cpu_device, python_recipe, NULL},     {".py", &cuda_device, python_recipe, "native"},
    {".py", &hip_device, python_recipe, "native"},
};

/* Variables by which compilers find other headers, libraries or flags. */
static const char *const build_variables[] = {"CPATH",
                                              "C_INCLUDE_PATH",
                                              "CPLUS_INCLUDE_PATH",
                                              "LIBRARY_PATH",
                                              "PYENV_VERSION",
                                              "PYTHONPATH",
                                              "NVCC_PREPEND_FLAGS",
                                              "NVCC_APPEND_FLAGS",
                                              "HIPCC_COMPILE_FLAGS_APPEND",
                                              "HIPCC_LINK_FLAGS_APPEND"};

enum { UNUSED_SECONDS = 30 * 24 * 3600, KEY_DIGITS = 16 };

/* `runner` may be NULL for any. */
static const route *find_route(const char *source, const device *runner) {
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++) {
        if (g_str_has_suffix(source, routes[i].suffix) && (!runner || routes[i].runner == runner)) {
            return &routes[i];
        }
    }
    return NULL;
}

const device *compile_find_device(const char *name, GError **error) {
    for (size_t i = 0; compile_devices[i]; i++) {
        if (g_ascii_strcasecmp(compile_devices[i]->name, name) == 0) {
            return compile_devices[i];
        }
    }
    fail(error, "unknown device '%s': choose sim, hip, cuda or cpu", name);
    return NULL;
}

bool compile_is_source(const char *path) {
    return find_route(path, NULL);
}

bool compile_runs_on(const char *source, const device *runner) {
    return find_route(source, runner);
}

const device *compile_usual_device(const char *source) {
    return find_route(source, NULL)->runner;
}

const char *compile_usual_arch(const char *source, const device *runner) {
    return find_route(source, runner)->arch;
}

char *compile_cache_folder(void) {
    const char *chosen = g_getenv("BRINK_CACHE");
    return chosen && *chosen ? g_canonicalize_filename(chosen, NULL)
                             : g_build_filename(g_get_user_cache_dir(), "brink", NULL);
}

static bool plan_build(const target_origin *origin, const char *scratch, recipe *steps, GError **error) {
    g_autofree char *headers = paths_own("include");
    g_autofree char *own = paths_own("");
    g_autofree char *headers_flag = g_strconcat("-I", headers, NULL);
    g_autofree char *own_flag = g_strconcat("-I", own, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, headers_flag, own_flag, NULL);
    g_strv_builder_addv(words, (const char **)origin->flags);
    g_auto(GStrv) flags = g_strv_builder_end(words);
    g_autofree char *module = g_build_filename(scratch, "module.so", NULL);
    const build_request request = {origin->source, (const char *const *)flags, origin->arch, scratch, module,
                                   origin->canary};
    return find_route(origin->source, origin->device)->write_recipe(&request, steps, error);
}

static uint64_t mix(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text ? text : "", text ? strlen(text) + 1 : 0, hash);
}

/* All that decides a build, apart from the contents of files, which the manifest watches. */
static bool hash_build(const target_origin *origin, uint64_t *key, GError **error) {
    g_auto(recipe) steps;
    recipe_init(&steps);
    if (!plan_build(origin, "/scratch", &steps, error)) {
        return false;
    }
    uint64_t hash = mix(mix(mix(0, BRINK_VERSION), origin->source), origin->arch);
    for (unsigned i = 0; i < steps.commands->len; i++) {
        GStrv words = steps.commands->pdata[i];
        g_autofree char *program = g_find_program_in_path(words[0]);
        hash = mix(hash, program);
        for (GStrv word = words; *word; word++) {
            hash = mix(hash, *word);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(build_variables); i++) {
        hash = mix(hash, g_getenv(build_variables[i]));
    }
    /* The user's flags may hold relative paths. */
    g_autofree char *here = origin->flags[0] ? g_get_current_dir() : NULL;
    *key = mix(hash, here);
    return true;
}

/* Removes the modules that have gone unused for a month. The cache may be a folder with other things in it.
 */
static void prune(const char *cache) {
    g_auto(GStrv) names = folder_names(cache, NULL);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *entry = g_build_filename(cache, *name, NULL);
        g_autofree char *lock = g_build_filename(entry, "brink.lock", NULL);
        struct stat status;
        if (strlen(*name) == KEY_DIGITS && stat(lock, &status) == 0 &&
            time(NULL) - status.st_mtime > UNUSED_SECONDS) {
            folder_remove(entry);
        }
    }
}

static bool build(const target_origin *origin, const char *entry, const char *manifest, GError **error) {
    g_autofree char *scratch = g_build_filename(entry, "scratch", NULL);
    g_autofree char *made = g_build_filename(scratch, "module.so", NULL);
    unlink(manifest);
    folder_remove(scratch);
    g_mkdir_with_parents(scratch, 0777);
    struct timespec started;
    clock_gettime(CLOCK_REALTIME, &started);
    g_auto(recipe) steps;
    recipe_init(&steps);
    g_ptr_array_add(steps.inputs, g_strdup(origin->source));
    const bool built =
        plan_build(origin, scratch, &steps, error) && recipe_run(&steps, origin->source, error) &&
        (rename(made, origin->module) == 0 ||
         fail(error, "building %s made no module: check the flags after `--`", origin->source)) &&
        manifest_write(manifest, &steps, scratch, started, error);
    if (!g_getenv("BRINK_KEEP_SCRATCH")) {
        folder_remove(scratch);
    }
    return built;
}

static bool take_lock(int lock, const char *source, GError **error) {
    while (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK) {
            return fail(error, "cannot lock the cache (%s): set BRINK_CACHE to a folder on a local disk",
                        g_strerror(errno));
        }
        if (interrupted()) {
            return fail_untested(error, "interrupted while building %s", source);
        }
        if (status_due()) {
            status_show("waiting for another build of %s", source);
        }
        g_usleep(5000);
    }
    futimens(lock, NULL);
    return true;
}

bool compile_module(target_origin *origin, GError **error) {
    uint64_t key;
    if (!hash_build(origin, &key, error)) {
        return false;
    }
    g_autofree char *cache = compile_cache_folder();
    g_autofree char *entry = g_strdup_printf("%s/%0*" PRIx64, cache, KEY_DIGITS, key);
    g_autofree char *manifest = g_build_filename(entry, "manifest", NULL);
    g_autofree char *lock_path = g_build_filename(entry, "brink.lock", NULL);
    const int lock =
        g_mkdir_with_parents(entry, 0777) == 0 ? open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (lock < 0) {
        return fail(error, "cannot write the cache folder %s (%s): set BRINK_CACHE to one that you can write",
                    cache, g_strerror(errno));
    }
    g_free(origin->module);
    origin->module = g_build_filename(entry, "module.so", NULL);
    bool ready = take_lock(lock, origin->source, error);
    if (ready && !(g_file_test(origin->module, G_FILE_TEST_EXISTS) && manifest_holds(manifest))) {
        ready = build(origin, entry, manifest, error);
        prune(cache);
    }
    close(lock);
    status_clear();
    return ready;
}

void compile_forget(const char *module) {
    g_autofree char *entry = g_path_get_dirname(module);
    g_autofree char *manifest = g_build_filename(entry, "manifest", NULL);
    unlink(manifest);
}
