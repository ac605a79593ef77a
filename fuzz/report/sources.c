/* Reads source files for a record, and names them as a code host does. */
#include "report/sources.h"

#include "compile/flags.h"

enum { LONGEST_LINE = 240 };

/* GitHub's and GitLab's checkouts need not hold .git, and a build folder may lie outside them. */
static char *find_repository(void) {
    const char *const variables[] = {"GITHUB_WORKSPACE", "CI_PROJECT_DIR"};
    g_autofree char *above = realpath(".", NULL);
    for (char *slash; above && (slash = strrchr(above, '/')); *slash = '\0') {
        g_autofree char *marker = g_build_filename(above, ".git", NULL);
        if (g_file_test(marker, G_FILE_TEST_EXISTS)) {
            return g_steal_pointer(&above);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        char *checkout = g_getenv(variables[i]) ? realpath(g_getenv(variables[i]), NULL) : NULL;
        if (checkout) {
            return checkout;
        }
    }
    return realpath(".", NULL);
}

char *sources_path(const char *file) {
    g_autofree char *real = realpath(file, NULL);
    g_autofree char *whole = g_canonicalize_filename(real ? real : file, NULL);
    g_autofree char *root = find_repository();
    return g_strdup(root ? flags_relative_path(whole, root) : whole);
}

GStrv sources_read(const char *file) {
    g_autofree char *text = NULL;
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(file, &text, NULL, NULL)) {
        return g_new0(char *, 1);
    }
    GStrv lines = g_strsplit_set(g_strchomp(text), "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_strchomp(*line);
    }
    return lines;
}

json_t *sources_line(const char *line) {
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    if (g_utf8_strlen(valid, -1) <= LONGEST_LINE) {
        return json_string(valid);
    }
    return json_sprintf("%.*s\u2026", (int)(g_utf8_offset_to_pointer(valid, LONGEST_LINE) - valid), valid);
}
