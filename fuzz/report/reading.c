/* Reads what a campaign left, wherever it ran and however it ended. A file may have come from anywhere, so no
 * path in it is followed: a finding's folder is found by its name, which must be a plain one. */
#include "base/folder.h"
#include "boundary/boundary.h"
#include "report/results.h"

#include <sys/stat.h>

static bool is_word(const char *text) {
    return *text && strlen(text) < 200 && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")];
}

static bool check_finding(const json_t *found, GError **error) {
    return (is_word(json_text_at(found, "name")) && is_word(json_text_at(found, "kind")) &&
            *json_text_at(found, "target")) ||
           fail(error, "a finding lacks a plain name, a kind or a target");
}

static json_t *parse_versioned(const char *text, size_t length, GError **error) {
    static const char mark[] = "\xef\xbb\xbf";
    const size_t skipped = length >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    json_error_t cause;
    json_auto_t *object = json_loadb(text + skipped, length - skipped, 0, &cause);
    if (!object) {
        fail(error, "line %d is not JSON, from column %d: copy the file again", cause.line, cause.column);
    } else if (!json_count_at(object, "version")) {
        fail(error, "it is not a record of brink's: give a folder that --out named");
    } else if (json_count_at(object, "version") > RECORD_VERSION) {
        fail(error, "a later release of brink wrote it: upgrade");
    } else {
        return json_incref(object);
    }
    return NULL;
}

static bool check_outline(const json_t *results, GError **error) {
    static const char *const lists[] = {"runs", "problems", "findings", "fixed", "targets"};
    if (!json_is_at(results, "type", "brink-results")) {
        return fail(error, "it is not a record of brink's: give a folder that --out named");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        bool good = json_is_array(json_object_get(results, lists[i]));
        JSON_EACH(element, results, lists[i]) {
            good &= json_is_object(element);
        }
        if (!good) {
            return fail(error, "\"%s\" is not a list of objects: copy the file again", lists[i]);
        }
        if (json_array_size(json_object_get(results, lists[i])) > RESULTS_MAX_ENTRIES) {
            return fail(error, "it has over %d %s: merge fewer folders at once", RESULTS_MAX_ENTRIES,
                        lists[i]);
        }
    }
    JSON_EACH(found, results, "findings") {
        if (!check_finding(found, error)) {
            return false;
        }
    }
    JSON_EACH(entry, results, "targets") {
        const json_t *stored = json_object_get(entry, "boundary");
        g_autoptr(boundary) reached = stored ? boundary_from_json(stored, error) : NULL;
        if (stored && !reached) {
            return false;
        }
    }
    return json_array_size(json_object_get(results, "runs")) ||
           fail(error, "it names no run: copy the file again");
}

json_t *results_parse(const char *text, size_t length, GError **error) {
    json_auto_t *results = parse_versioned(text, length, error);
    return results && check_outline(results, error) ? json_incref(results) : NULL;
}

char *results_read_text(const char *path, size_t *length, GError **error) {
    struct stat status;
    char *text = NULL;
    if (stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > RESULTS_MAX_BYTES)) {
        fail(error, "%s is not a plain file of at most %d MiB", path, RESULTS_MAX_BYTES >> 20);
        return NULL;
    }
    return g_file_get_contents(path, &text, length, error) ? text : NULL;
}

static json_t *parse_finding(const char *text, size_t length, GError **error) {
    json_auto_t *found = parse_versioned(text, length, error);
    json_object_del(found, "version");
    return found && check_finding(found, error) ? json_incref(found) : NULL;
}

static json_t *read_file(const char *path, json_t *(*parse)(const char *, size_t, GError **),
                         GError **error) {
    size_t length = 0;
    g_autofree char *text = results_read_text(path, &length, error);
    json_t *read = text ? parse(text, length, error) : NULL;
    if (text && !read) {
        g_prefix_error(error, "%s: ", path);
    }
    return read;
}

/* A path need not be UTF-8. */
static void set_folder(json_t *found, const char *directory) {
    json_take_text(found, "directory", directory ? g_strescape(directory, NULL) : NULL);
}

char *results_finding_folder(const json_t *found) {
    return *json_text_at(found, "directory") ? g_strcompress(json_text_at(found, "directory")) : NULL;
}

json_t *results_open_finding(const char *directory, GError **error) {
    g_autofree char *path = g_build_filename(directory, FINDING_RECORD_FILE, NULL);
    json_auto_t *found = g_file_test(path, G_FILE_TEST_EXISTS) ? read_file(path, parse_finding, error)
                                                               : results_recover_finding(directory, error);
    if (!found || !check_finding(found, error)) {
        return NULL;
    }
    set_folder(found, directory);
    return json_incref(found);
}

static json_t *find_named(const json_t *results, const char *name) {
    JSON_EACH(found, results, "findings") {
        if (json_is_at(found, "name", name) && *json_text_at(found, "directory")) {
            return found;
        }
    }
    return NULL;
}

/* A run that ended has said which of the findings in its folder stand. After any other, they all do. */
static void add_unlisted(json_t *results, const char *findings) {
    bool ended = true;
    JSON_EACH(run, results, "runs") {
        ended &= results_run_ended(run);
    }
    if (ended || json_is_true(json_object_get(results, "merged"))) {
        return;
    }
    g_auto(GStrv) names = folder_names(findings, NULL);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *directory = g_build_filename(findings, *name, NULL);
        if (find_named(results, *name) || !g_file_test(directory, G_FILE_TEST_IS_DIR)) {
            continue;
        }
        g_autoptr(GError) cause = NULL;
        json_auto_t *found = results_open_finding(directory, &cause);
        if (found) {
            json_set_text(found, "on",
                          json_text_at(json_array_get(json_object_get(results, "runs"), 0), "on"));
            results_add_finding(results, found);
        } else {
            results_add_problem(results, EXIT_USAGE, cause->message);
        }
    }
}

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static json_t *open_record(const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return read_file(path, results_parse, error);
    }
    if (holds(path, RECORD_FILE)) {
        g_autofree char *file = g_build_filename(path, RECORD_FILE, NULL);
        return read_file(file, results_parse, error);
    }
    if (!holds(path, RECORD_FINDINGS_FOLDER) && !holds(path, "corpus")) {
        fail(error, "%s holds no " RECORD_FILE ", findings or corpus: give the folders that --out named",
             path);
        return NULL;
    }
    json_t *results = results_new();
    g_autofree char *real = realpath(path, NULL);
    json_t *run = json_pack("{s:o, s:s}", "id", json_text(real), "state", "unrecorded");
    g_autofree char *corpus = g_build_filename(path, "corpus", NULL);
    g_auto(GStrv) names = folder_names(corpus, NULL);
    json_take_text(run, "corpus", names ? g_strjoinv(", ", names) : NULL);
    json_array_append_new(json_object_get(results, "runs"), run);
    return results;
}

json_t *results_open(const char *path, GError **error) {
    json_t *results = open_record(path, error);
    if (!results) {
        return NULL;
    }
    g_autofree char *folder = results_folder(path);
    g_autofree char *findings = g_build_filename(folder, RECORD_FINDINGS_FOLDER, NULL);
    JSON_EACH(run, results, "runs") {
        if (!*json_text_at(run, "folder")) {
            json_set_text(run, "folder", path);
        }
    }
    JSON_EACH(found, results, "findings") {
        g_autofree char *directory = g_build_filename(findings, json_text_at(found, "name"), NULL);
        const bool is_there = *json_text_at(found, "directory") && holds(directory, FINDING_FAILING_FILE);
        set_folder(found, is_there ? directory : NULL);
    }
    add_unlisted(results, findings);
    return results;
}

char *results_folder(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
}
