/* brink corpus promote: writes a finding's case as a regression case, with what it caught and where its
 * target comes from. Nothing is built or run, so it works as well once the bug is fixed. No file is replaced.
 */
#include "check/case_file.h"
#include "cli/corpus.h"
#include "compile/flags.h"
#include "report/json.h"
#include "report/text.h"

typedef struct {
    char *name; /* without .case */
    char *text;
} regression;

static void clear_regression(void *cleared) {
    g_free(((regression *)cleared)->name);
    g_free(((regression *)cleared)->text);
}

static bool is_finding(const case_line *line) {
    return g_str_has_suffix(line->path, "/" FINDING_FAILING_FILE) ||
           g_str_equal(line->path, FINDING_FAILING_FILE);
}

/* A finding's is that of its folder. */
static char *usual_name(const case_line *line) {
    g_autofree char *path = g_canonicalize_filename(line->path, NULL);
    if (is_finding(line)) {
        *strrchr(path, '/') = '\0';
    }
    g_autofree char *name = g_path_get_basename(path);
    return g_strconcat(*name == '.' ? "_" : "", name, NULL);
}

/* A case that lies inside the project finds its target from there, so it need not name this machine's folder.
 */
static bool is_needed(const char *directive, const char *destination) {
    static const char key[] = "brink-folder: ";
    g_autofree char *project =
        g_str_has_prefix(directive, key) ? g_strcompress(directive + strlen(key)) : NULL;
    g_autofree char *absolute = g_canonicalize_filename(destination, NULL);
    return !project || flags_relative_path(absolute, project) == absolute;
}

/* `origin` is the line above which the directives for `line` stand, or NULL. */
static char *regression_text(const corpus_request *asked, const case_line *line, const case_line *origin) {
    GString *text = g_string_new(NULL);
    case_comment_append(text, asked->comment);
    for (GStrv comment = line->comments; *comment; comment++) {
        const bool is_first = is_finding(line) && comment == line->comments;
        g_autofree char *plain = text_plain(*comment);
        if (!case_comment_is_directive(*comment)) {
            g_string_append_printf(text, "# %s%s\n", is_first ? "Caught " : "", plain);
        }
    }
    for (GStrv comment = origin ? origin->comments : NULL; comment && *comment; comment++) {
        if (case_comment_is_directive(*comment) && is_needed(*comment, asked->folder)) {
            g_string_append_printf(text, "# %s\n", *comment);
        }
    }
    g_string_append_printf(text, "%s\n", line->text);
    return g_string_free(text, false);
}

/* A user's file may declare an operator of a built-in one's name, so only a built-in target's case is
 * checked. */
static bool plan_file(const corpus_request *asked, const char *path, GArray *planned, GError **error) {
    g_autoptr(GPtrArray) lines = case_file_read(path, error);
    const case_line *named = NULL;
    bool is_builtin = true;
    for (unsigned i = 0; lines && i < lines->len; i++) {
        const case_line *line = lines->pdata[i];
        g_auto(case_origin) origin;
        if (!case_origin_read(line, &origin, error)) {
            g_prefix_error(error, "%s:%d: ", line->path, line->number);
            return false;
        }
        named = origin.target ? line : named;
        is_builtin = origin.target ? !g_path_is_absolute(origin.target) : is_builtin;
        if (is_builtin && !corpus_check_line(line, error)) {
            return false;
        }
        const regression added = {asked->name ? g_strdup(asked->name) : usual_name(line),
                                  regression_text(asked, line, named)};
        if (g_str_has_suffix(added.name, ".case")) {
            *strrchr(added.name, '.') = '\0';
        }
        g_array_append_val(planned, added);
    }
    return lines;
}

static bool plan_path(const corpus_request *asked, const char *path, GArray *planned, GError **error) {
    const unsigned before = planned->len;
    g_auto(case_listing) listed = {0};
    bool good = g_file_test(path, G_FILE_TEST_IS_DIR) ? case_folder_list(path, &listed, error)
                                                      : plan_file(asked, path, planned, error);
    for (unsigned i = 0; good && listed.files && i < listed.files->len; i++) {
        good = plan_file(asked, listed.files->pdata[i], planned, error);
    }
    return good && (planned->len > before ||
                    fail(error, "%s holds no finding: give a finding's folder, or a case file", path));
}

static bool has_line(const char *text, const char *start, const char *rest) {
    g_autofree char *padded = g_strconcat("\n", text, NULL);
    g_autofree char *line = g_strconcat("\n", start, rest, "\n", NULL);
    return strstr(padded, line);
}

/* With the same directives. Other comments may have been edited since. */
static bool holds_same_case(const char *path, const char *text) {
    g_autoptr(GPtrArray) lines = case_file_read(path, NULL);
    const case_line *line = lines && lines->len ? lines->pdata[0] : NULL;
    bool is_same = line && has_line(text, "", line->text);
    for (GStrv comment = line ? line->comments : NULL; is_same && *comment; comment++) {
        is_same = !case_comment_is_directive(*comment) || has_line(text, "# ", *comment);
    }
    return is_same;
}

static bool add_regression(const corpus_request *asked, const regression *added, GError **error) {
    for (int number = 1;; number++) {
        g_autofree char *name = number == 1 ? g_strconcat(added->name, ".case", NULL)
                                            : g_strdup_printf("%s-%d.case", added->name, number);
        g_autofree char *path = g_build_filename(asked->folder, name, NULL);
        bool is_new = false;
        if (!corpus_add_file(asked->folder, name, added->text, &is_new, error)) {
            return false;
        }
        if (is_new || holds_same_case(path, added->text)) {
            corpus_tell(
                &asked->given->out,
                json_pack("{s:s, s:o, s:b}", "type", "promoted", "file", json_text(path), "new", is_new),
                "%s%s", path, is_new ? "" : " has the case already");
            return true;
        }
    }
}

exit_status corpus_promote(const corpus_request *asked, GError **error) {
    g_autoptr(GArray) planned = g_array_new(false, false, sizeof(regression));
    g_array_set_clear_func(planned, clear_regression);
    bool good = !asked->name || (*asked->name && *asked->name != '.' && !strchr(asked->name, '/')) ||
                fail(error, "--name takes a file's name that is not hidden; its folder follows --out");
    if (good && asked->comment && strlen(asked->comment) > CASE_MAX_TEXT / 8) {
        good = fail(error, "--comment may have %d bytes: write a longer one in the file", CASE_MAX_TEXT / 8);
    }
    for (GStrv path = asked->arguments; good && *path; path++) {
        good = plan_path(asked, *path, planned, error);
    }
    for (unsigned i = 0; good && i < planned->len; i++) {
        good = add_regression(asked, &g_array_index(planned, regression, i), error);
    }
    return EXIT_CLEAN;
}
