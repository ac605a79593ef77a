/* Finds the paths in compiler flags, and rewrites them. */
#include "compile/flags.h"

#include <stdbool.h>

/* Each takes a path, joined to it or as the next word. */
static const char *const path_options[] = {"-I", "-L", "-isystem", "-iquote", "-idirafter", NULL};

/* The next word of these is not a path, even if a file has that name. */
static const char *const word_options[] = {"-D", "-U", "-x", "-l", NULL};

const char *flags_relative_path(const char *path, const char *folder) {
    const size_t length = strlen(folder);
    if (strcmp(path, folder) == 0) {
        return ".";
    }
    return g_str_has_prefix(path, folder) && path[length] == '/' ? path + length + 1 : path;
}

/* Where the path in a word starts, or NULL. */
static const char *find_path(const char *word, const char *previous, const char *folder) {
    if (g_strv_contains(path_options, previous)) {
        return word;
    }
    for (const char *const *option = path_options; *option; option++) {
        if (g_str_has_prefix(word, *option) && word[strlen(*option)]) {
            return word + strlen(*option);
        }
    }
    if (word[0] == '-' || g_strv_contains(word_options, previous)) {
        return NULL;
    }
    g_autofree char *file = g_canonicalize_filename(word, folder);
    return g_file_test(file, G_FILE_TEST_IS_REGULAR) ? word : NULL;
}

static GStrv rewrite(const char *const *flags, const char *folder, bool absolute) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (size_t i = 0; flags && flags[i]; i++) {
        const char *path = find_path(flags[i], i ? flags[i - 1] : "", folder);
        g_autoptr(GString) word = g_string_new_len(flags[i], path ? path - flags[i] : -1);
        if (path) {
            g_autofree char *whole = g_canonicalize_filename(path, folder);
            const char *spelt = absolute ? whole : flags_relative_path(whole, folder);
            /* A name that starts with a dash would read as an option. */
            g_string_append_printf(word, "%s%s", *spelt == '-' ? "./" : "", spelt);
        }
        g_strv_builder_add(words, word->str);
    }
    return g_strv_builder_end(words);
}

GStrv flags_make_absolute(const char *const *flags, const char *folder) {
    return rewrite(flags, folder, true);
}

GStrv flags_make_relative(const char *const *flags, const char *folder) {
    return rewrite(flags, folder, false);
}

sorted_flags flags_sort(const char *const *flags) {
    const sorted_flags sorted = {g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
    for (size_t i = 0; flags[i]; i++) {
        const char *word = flags[i];
        const bool pairs =
            flags[i + 1] && g_regex_match_simple("^-(l|L|Xlinker|D|U|include|I|isystem)$", word, 0, 0);
        GPtrArray *step =
            g_regex_match_simple("^-(l(?!ineinfo)|L|Wl,|Xlinker)|^[^-].*\\.(o|a|so[.0-9]*)$", word, 0, 0)
                ? sorted.linking
            : g_regex_match_simple("^[^-].*\\.(c|cc|cpp|cxx|cu|hip)$", word, 0, 0) ? sorted.sources
                                                                                   : sorted.compiling;
        g_ptr_array_add(step, (char *)word);
        if (pairs) {
            g_ptr_array_add(step, (char *)flags[++i]);
        }
    }
    return sorted;
}

void flags_clear_sorted(sorted_flags *sorted) {
    g_ptr_array_unref(sorted->sources);
    g_ptr_array_unref(sorted->compiling);
    g_ptr_array_unref(sorted->linking);
}
