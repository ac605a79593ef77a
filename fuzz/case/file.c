/* Finds case files, and sorts their lines into cases and comments. */
#include "case/file.h"

#include "case/lines.h"

#include <dirent.h>
#include <errno.h>

enum { DEEPEST_FOLDER = 32, SHA1_DIGITS = 40 };

static void free_line(void *freed) {
    case_line *line = freed;
    g_ref_string_release((char *)line->path);
    g_free(line->text);
    g_strfreev(line->comments);
    g_free(line);
}

typedef struct {
    GRefString *path;
    GStrvBuilder *comments;
    GPtrArray *lines;
} reading;

static bool take_line(scanner text, int number, void *context, GError **error) {
    (void)error;
    reading *state = context;
    const char *mark = memchr(text.at, '#', text.end - text.at);
    if (mark) {
        g_autofree char *comment = g_utf8_make_valid(mark + 1, text.end - mark - 1);
        g_strv_builder_add(state->comments, g_strstrip(comment));
        text.end = mark;
    }
    if (!scan_ended(&text)) {
        case_line *line = g_new(case_line, 1);
        *line = (case_line){g_ref_string_acquire(state->path), number,
                            g_strchomp(g_strndup(text.at, text.end - text.at)),
                            g_strv_builder_end(state->comments)};
        g_ptr_array_add(state->lines, line);
    }
    return true;
}

static bool add_file(GPtrArray *lines, const char *path, GError **error) {
    g_autoptr(GStrvBuilder) comments = g_strv_builder_new();
    g_autoptr(GRefString) shared_path = g_ref_string_new(path);
    return lines_read(path, "a case file", CASE_MAX_TEXT - 1, take_line,
                      &(reading){shared_path, comments, lines}, error);
}

GPtrArray *case_file_read(const char *path, GError **error) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(free_line);
    return add_file(lines, path, error) ? g_steal_pointer(&lines) : NULL;
}

static bool is_case_file(const char *name) {
    const char *suffix = strrchr(name, '.');
    return suffix && g_ascii_strcasecmp(suffix, ".case") == 0;
}

static bool is_corpus_entry(const char *name) {
    return strlen(name) == SHA1_DIGITS && strspn(name, "0123456789abcdef") == SHA1_DIGITS;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int compare_names(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* The listing tells which names are plain files, which saves asking about each. */
static bool list_folder(const char *path, int depth, case_listing *listed, GError **error) {
    if (depth > DEEPEST_FOLDER) {
        return fail(error, "%s lies over %d folders deep: remove the link that loops", path, DEEPEST_FOLDER);
    }
    struct dirent **names = NULL;
    const int count = scandir(path, &names, is_visible, compare_names);
    bool good =
        count >= 0 || fail(error, "%s: cannot list it (%s); check its permissions", path, g_strerror(errno));
    for (int i = 0; i < count; i++) {
        g_autofree struct dirent *entry = names[i];
        const char *name = entry->d_name;
        g_autofree char *inside = g_build_filename(path, name, NULL);
        if (good && entry->d_type != DT_REG && g_file_test(inside, G_FILE_TEST_IS_DIR)) {
            good = list_folder(inside, depth + 1, listed, error);
        } else if (is_case_file(name) || is_corpus_entry(name)) {
            g_ptr_array_add(is_case_file(name) ? listed->files : listed->entries, g_steal_pointer(&inside));
        }
    }
    free((void *)names);
    return good;
}

bool case_folder_list(const char *path, case_listing *listed, GError **error) {
    *listed = (case_listing){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    return list_folder(path, 0, listed, error);
}

void case_listing_clear(case_listing *listed) {
    g_clear_pointer(&listed->files, g_ptr_array_unref);
    g_clear_pointer(&listed->entries, g_ptr_array_unref);
}

GPtrArray *case_path_read(const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return case_file_read(path, error);
    }
    g_auto(case_listing) listed;
    bool good = case_folder_list(path, &listed, error);
    const GPtrArray *paths = listed.files->len ? listed.files : listed.entries;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(free_line);
    for (unsigned i = 0; good && i < paths->len; i++) {
        good = add_file(lines, paths->pdata[i], error);
    }
    return good ? g_steal_pointer(&lines) : NULL;
}

bool case_line_problem(const case_line *line, const brink_operator *op, brink_problem *problem,
                       GError **error) {
    test_case parsed;
    if (case_parse(line->text, strlen(line->text), op, &parsed, error) &&
        problem_from_case(&parsed, problem, error)) {
        return true;
    }
    g_prefix_error(error, "%s:%d: ", line->path, line->number);
    return false;
}
