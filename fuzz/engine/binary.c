/* A binary is the entry points, compiled with the user's toolchain; brink's own archives; and the target's
 * module as data, built as for any other run, so that its crash files mean the same to `brink replay`. */
#include "engine/binary.h"

#include "base/folder.h"
#include "base/paths.h"
#include "check/case_file.h"
#include "compile/recipe.h"
#include "engine/afl.h"
#include "engine/mutator.h"
#include "engine/payload.h"
#include "engine/seeds.h"
#include "report/text.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

static const char *const static_flags[] = {"-static-libstdc++", "-static-libgcc", NULL};

/* For an afl-fuzz that has not loaded the mutator, and changes bytes. */
static const char dictionary[] = "\"2^16\"\n\"2^24\"\n\"2^30\"\n\"2^31\"\n\"2^32\"\n\"-1\"\n\"+1\"\n\"*2\"\n";

/* What is made beside a binary, by the end of its name. The binary itself is last. */
static const char *const suffixes[] = {".options", ".dict", "_seed_corpus.zip", "_mutator.so", ""};

GStrv binary_flags(const char *const *flags) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (flags) {
        g_strv_builder_addv(words, (const char **)flags);
    }
    g_strv_builder_addv(words, (const char **)static_flags);
    return g_strv_builder_end(words);
}

char *binary_name(const target *tested) {
    return text_file_name(tested->name, 200);
}

static const char *variable(const char *name) {
    const char *value = g_getenv(name);
    return value && value[strspn(value, " \t\n")] ? value : NULL;
}

/* Adds the words of a variable, or else those of `usual`. */
static bool add_variable(GStrvBuilder *words, const char *name, const char *usual, GError **error) {
    g_auto(GStrv) parsed = NULL;
    if (!g_shell_parse_argv(variable(name) ? variable(name) : usual, NULL, &parsed, error)) {
        g_prefix_error(error, "$%s: ", name);
        return false;
    }
    g_strv_builder_addv(words, (const char **)parsed);
    return true;
}

/* AFL++'s driver and runtime lie in $AFL_PATH, in lib/afl once it is installed, or else beside afl-fuzz. */
static bool add_afl_libraries(GStrvBuilder *words, GError **error) {
    g_autofree char *program = g_find_program_in_path("afl-fuzz");
    g_autofree char *beside = program ? g_path_get_dirname(program) : NULL;
    g_autofree char *installed = program ? g_build_filename(beside, "..", "lib", "afl", NULL) : NULL;
    const char *const folders[] = {variable("AFL_PATH"), installed, beside};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *driver = folders[i] ? g_build_filename(folders[i], "libAFLDriver.a", NULL) : NULL;
        if (driver && g_file_test(driver, G_FILE_TEST_EXISTS)) {
            g_autofree char *runtime = g_build_filename(folders[i], "afl-compiler-rt.o", NULL);
            const bool compiler_adds_runtime = variable("CXX") && strstr(variable("CXX"), "afl-");
            g_strv_builder_add_many(words, driver, compiler_adds_runtime ? NULL : runtime, NULL);
            return true;
        }
    }
    return fail(error,
                "AFL++'s libAFLDriver.a is missing: install AFL++ (the package afl++), or set AFL_PATH");
}

static bool add_engine(GStrvBuilder *words, engine_function *engine, GError **error) {
    return engine == afl_run && !variable("LIB_FUZZING_ENGINE")
               ? add_afl_libraries(words, error)
               : add_variable(words, "LIB_FUZZING_ENGINE", "-fsanitize=fuzzer", error);
}

bool binary_check_tools(engine_function *engine, GError **error) {
    const char *flags = variable("CFLAGS");
    if (flags && g_regex_match_simple("-fsanitize=\\S*\\b(memory|thread|dataflow)\\b|-m32\\b", flags, 0, 0)) {
        return fail(error, "$CFLAGS asks for 32 bits, or for a sanitizer that must see all code: build for "
                           "x86-64, with address, undefined or none");
    }
    g_autofree char *zip = g_find_program_in_path("zip");
    g_autoptr(GStrvBuilder) unused = g_strv_builder_new();
    return (zip || fail(error, "zip is not on the PATH, and packs the seeds: install the package zip")) &&
           add_engine(unused, engine, error);
}

/* The first library that the module needs and that is no part of the C library, or NULL. */
static const char *foreign_library(const target *tested) {
    const struct link_map *module = NULL;
    dlinfo(tested->handle, RTLD_DI_LINKMAP, (void *)&module);
    const char *names = NULL;
    for (const Elf64_Dyn *entry = module->l_ld; entry->d_tag != DT_NULL; entry++) {
        names = entry->d_tag == DT_STRTAB ? GSIZE_TO_POINTER(entry->d_un.d_ptr) : names;
    }
    for (const Elf64_Dyn *entry = module->l_ld; names && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_NEEDED && !g_regex_match_simple("^(lib(c|m|mvec|dl|rt|pthread)\\.so|ld-linux)",
                                                               names + entry->d_un.d_val, 0, 0)) {
            return names + entry->d_un.d_val;
        }
    }
    return NULL;
}

bool binary_check_target(const target *tested, GError **error) {
    const target_origin *origin = tested->origin;
    if ((origin->device != &sim_device && origin->device != &cpu_device) ||
        g_str_has_suffix(origin->source, ".py")) {
        return fail(error, "%s needs a GPU or Python, and a standalone binary has neither: use `brink fuzz`",
                    tested->name);
    }
    const char *library = foreign_library(tested);
    return !library ||
           fail(error,
                "%s needs the shared library %s, which a runner will not have: give its sources or "
                "a static library after `--`",
                tested->name, library);
}

/* The directives that let a crash file find its target, with the flags that the user gave. */
static char *make_heading(const target *tested, GError **error) {
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (GStrv flag = tested->origin->flags; *flag; flag++) {
        if (!g_strv_contains(static_flags, *flag)) {
            g_strv_builder_add(kept, *flag);
        }
    }
    g_auto(GStrv) flags = g_strv_builder_end(kept);
    target_origin origin = *tested->origin;
    origin.flags = flags;
    target as_given = *tested;
    as_given.origin = &origin;
    g_autofree char *text = case_file_text(&as_given, &(test_case){.op = tested->op}, NULL);
    strrchr(g_strchomp(text), '\n')[1] = '\0';
    if (strlen(text) >= ENGINE_MAX_HEADING) {
        fail(error, "the flags of %s go into each case, and may have %d bytes: put them in a file, as @FILE",
             tested->name, ENGINE_MAX_HEADING);
        return NULL;
    }
    return g_steal_pointer(&text);
}

static bool put(const char *stem, const char *suffix, const char *text, size_t length, GError **error) {
    g_autofree char *path = g_strconcat(stem, suffix, NULL);
    return g_file_set_contents_full(path, text, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static bool write_payload(const target *tested, const char *heading, const char *opening, const char *stem,
                          GError **error) {
    const target_origin *origin = tested->origin;
    const char *const label[LABEL_COUNT] = {[LABEL_TARGET] = tested->name,
                                            [LABEL_DEVICE] = origin->device->name,
                                            [LABEL_ARCH] = origin->arch ? origin->arch : "",
                                            [LABEL_SOURCE] = origin->source,
                                            [LABEL_HEADING] = heading,
                                            [LABEL_OPENING] = opening};
    g_autoptr(GString) text = g_string_new(".section .note.GNU-stack,\"\",@progbits\n"
                                           ".section .rodata\n"
                                           ".globl payload_label, payload_module, payload_end\n"
                                           "payload_label:\n");
    for (int i = 0; i < LABEL_COUNT; i++) {
        g_autofree char *escaped = g_strescape(label[i], NULL);
        g_string_append_printf(text, ".asciz \"%s\"\n", escaped);
    }
    g_autofree char *module = g_strescape(origin->module, NULL);
    g_string_append_printf(text, "payload_module:\n.incbin \"%s\"\npayload_end:\n", module);
    return put(stem, ".payload.s", text->str, text->len, error);
}

static bool write_companions(engine_function *engine, const char *stem, GError **error) {
    /* Without a length, ClusterFuzz sometimes picks one that no case fits in. */
    g_autofree char *options = g_strdup_printf("[libfuzzer]\nmax_len = %d\n", MUTATOR_MAX_TEXT);
    if (!put(stem, ".options", options, strlen(options), error)) {
        return false;
    }
    if (engine != afl_run) {
        return true;
    }
    g_autofree char *own = paths_own("afl-mutator.so");
    g_autofree char *plugin = NULL;
    size_t bytes = 0;
    return g_file_get_contents(own, &plugin, &bytes, error) &&
           put(stem, "_mutator.so", plugin, bytes, error) &&
           put(stem, ".dict", dictionary, strlen(dictionary), error);
}

static bool plan_linking(engine_function *engine, const char *stem, recipe *steps, GError **error) {
    g_autofree char *entry = paths_own("entry/entry.c");
    g_autofree char *whole = paths_own("libbrink-whole.a");
    g_autofree char *rest = paths_own("libbrink-standalone.a");
    g_autofree char *object = g_strconcat(stem, ".o", NULL);
    g_autofree char *payload = g_strconcat(stem, ".payload.s", NULL);
    g_autofree char *bytes = g_strdup_printf("-DSTANDALONE_FEEDBACK_BYTES=%d", FEEDBACK_BYTES);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (!add_variable(words, "CC", "'" BRINK_CLANG "'", error) ||
        !add_variable(words, "CFLAGS", "-O2", error)) {
        return false;
    }
    g_strv_builder_add_many(words, "-c", entry, "-o", object, bytes,
                            engine == afl_run ? "-DSTANDALONE_AFL" : NULL, NULL);
    recipe_add(steps, 0, words);
    if (!add_variable(words, "CXX", "'" BRINK_CLANG "++'", error) ||
        !add_variable(words, "CXXFLAGS", variable("CFLAGS") ? variable("CFLAGS") : "-O2", error)) {
        return false;
    }
    g_strv_builder_add_many(words, "-o", stem, object, payload, rest, "-Wl,--whole-archive", whole,
                            "-Wl,--no-whole-archive", "-Wl,--export-dynamic-symbol=brink_*", NULL);
    if (!add_engine(words, engine, error)) {
        return false;
    }
    g_auto(GStrv) libraries = g_strsplit(BRINK_STATIC_LIBRARIES, " ", -1);
    g_strv_builder_addv(words, (const char **)libraries);
    g_strv_builder_addv(words, (const char **)static_flags);
    recipe_add(steps, 1, words);
    return true;
}

static bool plan_seeds(const target *tested, const char *heading, const char *stem, char first[CASE_MAX_TEXT],
                       recipe *steps, GError **error) {
    g_autofree char *folder = g_strconcat(stem, ".seeds", NULL);
    g_autofree char *archive = g_strconcat(stem, "_seed_corpus.zip", NULL);
    folder_make(folder);
    if (!seeds_write(tested, heading, folder, first, error)) {
        return false;
    }
    if (*first) {
        g_autoptr(GStrvBuilder) words = g_strv_builder_new();
        g_strv_builder_add_many(words, "zip", "-q", "-r", "-j", archive, folder, NULL);
        recipe_add(steps, 0, words);
    }
    return true;
}

/* A file that this build did not make is removed, since an earlier build's seeds may fail by now. */
static bool publish(const char *stem, const char *path, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *made = g_strconcat(stem, suffixes[i], NULL);
        g_autofree char *place = g_strconcat(path, suffixes[i], NULL);
        if (*suffixes[i] && !g_file_test(made, G_FILE_TEST_EXISTS)) {
            unlink(place);
        } else if (rename(made, place) != 0) {
            return fail(error, "cannot write %s (%s): choose another place with -o", place,
                        g_strerror(errno));
        }
    }
    return true;
}

bool binary_write(const target *tested, engine_function *engine, const char *path, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autofree char *scratch = g_build_filename(folder, ".brink-XXXXXX", NULL);
    if (!g_mkdtemp(scratch)) {
        return fail(error, "cannot write the folder %s (%s): choose another with -o", folder,
                    g_strerror(errno));
    }
    g_autofree char *stem = g_build_filename(scratch, "binary", NULL);
    g_autofree char *heading = make_heading(tested, error);
    g_auto(recipe) steps;
    recipe_init(&steps);
    char opening[CASE_MAX_TEXT];
    const bool written = heading && plan_seeds(tested, heading, stem, opening, &steps, error) &&
                         write_payload(tested, heading, opening, stem, error) &&
                         write_companions(engine, stem, error) && plan_linking(engine, stem, &steps, error) &&
                         recipe_run(&steps, path, error) && publish(stem, path, error);
    folder_remove(scratch);
    return written;
}
