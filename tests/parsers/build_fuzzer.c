/* What a build reads: flags, a compilation database, macros that vary with the case, a compiler's list of
 * files, a manifest and a target's name. The first byte of an input picks one. No compiler runs. */
#include "harness.h"

#include "compile/compile.h"
#include "compile/database.h"
#include "compile/flags.h"
#include "compile/lookup.h"
#include "compile/manifest.h"
#include "compile/variants.h"

#include <stdio.h>

/* The linker sends compile_module here. */
bool refuse_to_compile(target_origin *origin, GError **error) __asm__("__wrap_compile_module");
bool refuse_to_compile(target_origin *origin, GError **error) {
    g_assert(origin->source && origin->flags);
    return fail(error, "nothing is built here");
}

/* An origin lives as long as the process, so brink never frees one. */
const char *
__asan_default_options(void); /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__asan_default_options(void) {
    return "detect_leaks=0";
}

/* Sorting loses no word, and paths that are made relative come back as they were. */
static void read_flags(const char *text) {
    g_auto(GStrv) flags = g_strsplit(text, " ", -1);
    g_auto(sorted_flags) sorted = flags_sort((const char *const *)flags);
    g_assert(sorted.sources->len + sorted.compiling->len + sorted.linking->len == g_strv_length(flags));
    g_auto(GStrv) absolute = flags_make_absolute((const char *const *)flags, "/project");
    g_auto(GStrv) relative = flags_make_relative((const char *const *)absolute, "/project");
    g_auto(GStrv) again = flags_make_absolute((const char *const *)relative, "/project");
    g_assert_cmpstrv(absolute, again);
}

/* The text is the database, its file of options and the source, all at once. */
static void read_database(const char *text) {
    scratch_file("options", text, strlen(text));
    const char *source = scratch_file("a.cu", text, strlen(text));
    const char *database = scratch_file("compile_commands.json", text, strlen(text));
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) flags =
        database_expand((const char *[]){"-DFIRST", database, "-DLAST", NULL}, source, &error);
    g_assert(flags
                 ? g_str_equal(flags[0], "-DFIRST") && g_str_equal(flags[g_strv_length(flags) - 1], "-DLAST")
                 : error != NULL);
}

/* The first line holds the flags, and the whole is the source. */
static void read_variants(const char *text) {
    g_autofree char *line = g_strndup(text, strcspn(text, "\n"));
    g_auto(GStrv) flags = g_strsplit(line, " ", -1);
    target_origin origin = {.source = (char *)scratch_file("a.cu", text, strlen(text)), .flags = flags};
    g_autoptr(GError) error = NULL;
    g_assert(!variants_load(&origin, &error) && error);
}

static bool write_manifest(const char *rule, const char **path) {
    g_autofree char *build = g_build_filename(scratch_folder(), "build", NULL);
    g_mkdir_with_parents(build, 0700);
    scratch_file("build/a.d", rule, strlen(rule));
    g_auto(recipe) steps;
    recipe_init(&steps);
    *path = scratch_file("build/manifest", "", 0);
    return manifest_write(*path, &steps, build, (struct timespec){.tv_sec = INT64_MAX}, NULL);
}

/* A header of any name, listed as compilers list it, is watched. */
static void read_manifest(const char *text) {
    const char *path = scratch_file("manifest", text, strlen(text));
    manifest_holds(path);
    g_assert(write_manifest(text, &path));
    if (strlen(text) > 100 || strpbrk(text, "/\n\\")) {
        return;
    }
    g_autofree char *header = g_strdup_printf("%s/header-%s", scratch_folder(), text);
    g_assert(g_file_set_contents_full(header, "1", 1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autoptr(GString) rule = g_string_new(header);
    g_string_replace(rule, " ", "\\ ", 0);
    g_string_replace(rule, "#", "\\#", 0);
    g_string_replace(rule, "$", "$$", 0);
    g_string_prepend(rule, "a.o: \\\n  ");
    g_assert(write_manifest(rule->str, &path) && manifest_holds(path));
    g_assert(remove(header) == 0 && !manifest_holds(path));
}

static void read_target_name(const char *text) {
    g_auto(selection) chosen;
    selection_init(&chosen);
    g_autoptr(GError) error = NULL;
    g_assert(lookup_targets(text, &(build_choices){0}, &chosen, &error) == !error && !chosen.targets->len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void (*const readers[])(const char *) = {read_flags, read_database, read_variants, read_manifest,
                                                    read_target_name};
    g_autofree char *text = g_strndup((const char *)data, size);
    if (*text >= '0' && *text < '0' + (int)G_N_ELEMENTS(readers) && !names_device(text)) {
        readers[*text - '0'](text + 1);
    }
    return 0;
}
