/* Reads source files for a record, and names them as a code host does. */
#include "report/sources.h"

#include "compile/flags.h"

#include <inttypes.h>

enum { LONGEST_LINE = 240, MOST_LINES_OF_A_RANGE = 6, MOST_LINES_OF_A_TARGET = 400 };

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

static void add_range(json_t *texts, GStrv lines, const json_t *range, int *room) {
    const int64_t first = MAX(json_integer_value(json_array_get(range, 0)), 1);
    const int64_t last = MIN(json_integer_value(json_array_get(range, 1)), (int64_t)g_strv_length(lines));
    for (int64_t number = first; number <= last && number - first < MOST_LINES_OF_A_RANGE && *room;
         number++) {
        g_autofree char *key = g_strdup_printf("%" PRId64, number);
        json_object_set_new(texts, key, sources_line(lines[number - 1]));
        --*room;
    }
}

json_t *sources_never_run(const json_t *reached) {
    json_t *sources = json_object();
    int room = MOST_LINES_OF_A_TARGET;
    JSON_EACH(file, json_object_get(reached, "lines"), "files") {
        g_auto(GStrv) lines = sources_read(json_text_at(file, "path"));
        json_t *texts = json_object();
        JSON_EACH(function, file, "functions") {
            JSON_EACH(range, function, "never") {
                add_range(texts, lines, range, &room);
            }
        }
        json_object_set_new(sources, json_text_at(file, "path"), texts);
    }
    return sources;
}
