/* brink report: one record and one set of reports for several campaigns' folders. Nothing is built or run, so
 * it works on any machine. */
#include "base/folder.h"
#include "base/status.h"
#include "boundary/require.h"
#include "cli/verb.h"
#include "known/known.h"
#include "report/outline.h"

static GStrv required;

static const GOptionEntry own_options[] = {{"require", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &required,
                                            "Rows of the boundary report that the runs must have reached",
                                            "ROWS"},
                                           G_OPTION_ENTRY_NULL};

static bool is_same_place(const char *a, const char *b) {
    g_autofree char *first = realpath(a, NULL);
    g_autofree char *second = realpath(b, NULL);
    return first && g_strcmp0(first, second) == 0;
}

static bool reads_own_folder(const invocation *given) {
    for (GStrv path = given->arguments; *path; path++) {
        g_autofree char *folder = results_folder(*path);
        if (g_file_test(*path, G_FILE_TEST_EXISTS) && is_same_place(folder, given->folder)) {
            return true;
        }
    }
    return false;
}

static size_t count_runs(const json_t *results) {
    return json_array_size(json_object_get(results, "runs"));
}

static int by_falling_runs(const void *left, const void *right) {
    const size_t a = count_runs(*(json_t *const *)left);
    const size_t b = count_runs(*(json_t *const *)right);
    return (a < b) - (a > b);
}

/* Whether the run's cases have been counted. One that had not ended when it was merged gives way to its end.
 */
static bool is_counted(json_t *merged, const json_t *run) {
    JSON_EACH(earlier, merged, "runs") {
        if (!json_is_at(earlier, "id", json_text_at(run, "id"))) {
            continue;
        }
        const bool outdated =
            json_is_at(earlier, "state", "unfinished") && !json_is_at(run, "state", "unfinished");
        if (outdated) {
            json_array_remove(json_object_get(merged, "runs"), earlier_index);
        }
        return !outdated;
    }
    return false;
}

/* A run's cases are counted once, however often it is named: by itself, in a copy, or in an earlier merge. */
static bool merge_once(json_t *merged, GPtrArray *parts, GError **error) {
    g_ptr_array_sort(parts, by_falling_runs);
    for (unsigned i = 0; i < parts->len; i++) {
        const json_t *repeated = NULL;
        bool has_news = false;
        JSON_EACH(run, parts->pdata[i], "runs") {
            const bool counted = is_counted(merged, run);
            has_news |= !counted;
            repeated = counted ? run : repeated;
        }
        if (has_news && repeated) {
            return fail(error, "two of the folders are merges that both hold %s: give the shards themselves",
                        json_text_at(repeated, "folder"));
        }
        if (has_news) {
            results_merge(merged, parts->pdata[i]);
            continue;
        }
        JSON_EACH(found, parts->pdata[i], "findings") {
            results_add_finding(merged, found);
        }
    }
    return true;
}

/* They may be of a target that the last run was not given, or have been fixed since. */
static void name_earlier_findings(const json_t *part, const char *path) {
    g_autofree char *folder = results_folder(path);
    g_autofree char *findings = g_build_filename(folder, RECORD_FINDINGS_FOLDER, NULL);
    g_auto(GStrv) names = folder_names(findings, NULL);
    for (GStrv name = names; name && *name; name++) {
        bool listed = false;
        JSON_EACH(found, part, "findings") {
            listed |= json_is_at(found, "name", *name);
        }
        if (!listed) {
            status_note("%s/%s is left out, since the record beside it does not list it; `brink replay` "
                        "tells whether it still fails",
                        findings, *name);
        }
    }
}

/* The file that is given now decides, whatever the run was given. */
static void sort_findings(json_t *part, const known_file *known) {
    JSON_EACH(found, part, "findings") {
        const char *place = NULL;
        const char *reason = known_match_line(known, found, &place);
        json_set_known(found, reason ? place : NULL, reason);
    }
}

/* A folder that cannot be read is an error in the reports, which still hold all the others. The record that
 * is about to be replaced is spared that, since the error would stay in it. */
static bool merge(json_t *merged, const invocation *given, bool in_place, GError **error) {
    g_autoptr(known_file) known = given->known ? known_read(given->known, error) : NULL;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    for (GStrv path = given->arguments; *path && !*error; path++) {
        g_autoptr(GError) cause = NULL;
        json_t *part = results_open(*path, in_place ? error : &cause);
        if (cause) {
            results_add_problem(merged, EXIT_USAGE, cause->message);
        }
        if (part && known) {
            sort_findings(part, known);
        }
        if (part) {
            name_earlier_findings(part, *path);
            g_ptr_array_add(parts, part);
        }
    }
    return !*error && merge_once(merged, parts, error);
}

/* The rows that are given now decide, whatever the runs were given. */
static bool apply_required_rows(json_t *merged, GError **error) {
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GPtrArray) boundaries = g_ptr_array_new_with_free_func((GDestroyNotify)boundary_free);
    JSON_EACH(entry, merged, "targets") {
        boundary *reached = boundary_from_json(json_object_get(entry, "boundary"), NULL);
        if (reached) {
            g_ptr_array_add(entries, entry);
            g_ptr_array_add(boundaries, reached);
        }
    }
    if (!boundaries->len) {
        return fail(
            error,
            "--require: these folders hold no boundary report; give those of finished `brink fuzz` runs");
    }
    g_autofree char *rows = require_rows(required, error);
    if (!rows || !require_validate(rows, boundaries, error)) {
        return false;
    }
    for (unsigned i = 0; i < entries->len; i++) {
        json_object_set_new(entries->pdata[i], "boundary", boundary_to_json(boundaries->pdata[i]));
    }
    return true;
}

static bool copy_findings(const json_t *merged, const char *folder, GError **error) {
    g_autofree char *parent = g_build_filename(folder, RECORD_FINDINGS_FOLDER, NULL);
    JSON_EACH(found, merged, "findings") {
        const char *name = json_text_at(found, "name");
        g_autofree char *source = results_finding_folder(found);
        g_autofree char *copy = g_build_filename(parent, name, NULL);
        if (source && !is_same_place(source, copy) && !finding_copy(source, parent, name, error)) {
            return false;
        }
    }
    return true;
}

static void say_what_is_lacking(const json_t *merged) {
    json_auto_t *notices = outline_notices(merged);
    JSON_EACH(notice, notices, "notices") {
        status_note("%s", json_text_at(notice, "text"));
    }
}

static exit_status report(const invocation *given, GError **error) {
    const bool in_place = reads_own_folder(given);
    if (!in_place) {
        results_set_aside(given->folder);
    }
    json_auto_t *merged = results_new();
    json_object_set_new(merged, "merged", json_true());
    if (!merge(merged, given, in_place, error) || (required && !apply_required_rows(merged, error)) ||
        !copy_findings(merged, given->folder, error) || !results_publish(merged, given->folder, error)) {
        return EXIT_USAGE;
    }
    results_print(&given->out, merged, given->folder);
    say_what_is_lacking(merged);
    return (exit_status)json_count_at(merged, "status");
}

const verb report_verb = {
    .name = "report",
    .arguments = "DIR...",
    .summary = "Merge campaigns' folders into one set of reports",
    .examples = "  brink report shards/* --out merged\n"
                "  brink report brink-out --known brink.known\n",
    .takes = MERGES_RECORDS | TAKES_KNOWN,
    .options = own_options,
    .run = report,
};
