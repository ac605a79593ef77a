/* Writes a record and its reports. The record comes first, and the reports of an earlier one are gone before
 * it, so that a report is never older than the record beside it. */
#include "base/folder.h"
#include "report/forms.h"
#include "report/outline.h"
#include "report/text.h"

#include <errno.h>
#include <unistd.h>

static const struct {
    const char *file;
    const char *mark; /* every release writes it in that file */
    char *(*make)(const json_t *results);
} formats[] = {{"junit.xml", "<testsuites name=\"brink\"", junit_report},
               {"brink.sarif", "\"brink\"", sarif_report},
               {"summary.md", " brink: ", digest_report},
               {RECORD_PAGE_FILE, "<title>brink: ", page_report}};

/* A crash of the machine may leave a file of ours empty, or full of zeros. */
static bool check_replaceable(const char *path, const char *mark, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return true;
    }
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (!file) {
        return false;
    }
    const char *text = g_mapped_file_get_contents(file);
    return !text || !*text || memmem(text, g_mapped_file_get_length(file), mark, strlen(mark)) ||
           fail(error,
                "%s is not brink's, and would be replaced: move it, or choose another folder with --out",
                path);
}

bool results_check_folder(const char *folder, GError **error) {
    g_autofree char *record_path = g_build_filename(folder, RECORD_FILE, NULL);
    bool good = check_replaceable(record_path, "brink-results", error);
    for (size_t i = 0; good && i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *path = g_build_filename(folder, RECORD_REPORTS_FOLDER, formats[i].file, NULL);
        good = check_replaceable(path, formats[i].mark, error);
    }
    return good;
}

void results_withdraw(const char *folder) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *path = g_build_filename(folder, RECORD_REPORTS_FOLDER, formats[i].file, NULL);
        unlink(path);
    }
}

void results_set_aside(const char *folder) {
    results_withdraw(folder);
    g_autofree char *path = g_build_filename(folder, RECORD_FILE, NULL);
    g_autofree char *earlier = g_build_filename(folder, RECORD_EARLIER_FILE, NULL);
    json_auto_t *results = json_load_file(path, 0, NULL);
    const bool empty = results && !json_array_size(json_object_get(results, "targets"));
    if (empty || rename(path, earlier) != 0) {
        unlink(path);
    }
}

/* A record names its findings' folders from its own, so that it may be moved. Commands name them as the user
 * would from here. */
static void place_findings(const json_t *results, const char *folder) {
    g_autofree char *typed = text_path(folder);
    JSON_EACH(found, results, "findings") {
        const char *name = json_text_at(found, "name");
        const bool has_folder = *json_text_at(found, "directory");
        g_autofree char *failing = g_build_filename(*typed == '-' ? "." : "", typed, RECORD_FINDINGS_FOLDER,
                                                    name, FINDING_FAILING_FILE, NULL);
        json_take_text(found, "replay",
                       has_folder ? text_command((const char *[]){"brink", "replay", failing, NULL}) : NULL);
        json_take_text(found, "directory",
                       has_folder ? g_build_filename(RECORD_FINDINGS_FOLDER, name, NULL) : NULL);
    }
}

/* A draft that a kill leaves behind is hidden, and the next campaign sweeps it. */
static bool write_whole(const char *folder, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return folder_put(folder, path, text);
}

void results_print(const reporter *out, const json_t *results, const char *folder) {
    JSON_EACH(found, results, "findings") {
        if (!out->json) {
            terminal_recorded(out, found);
            continue;
        }
        json_t *line = json_pack("{s:s}", "type", "finding");
        json_object_update_missing(line, found);
        if (*json_text_at(found, "directory")) {
            json_take_text(line, "directory",
                           g_build_filename(folder, json_text_at(found, "directory"), NULL));
        }
        json_print(out->stream, line);
    }
    JSON_EACH(entry, results, "targets") {
        g_autofree char *name = outline_target(entry);
        summary total = json_to_summary(entry);
        total.target = out->json ? total.target : name;
        if (out->json || total.cases) {
            report_summary(out, &total);
        }
    }
}

bool results_publish(json_t *results, const char *folder, GError **error) {
    results_settle(results);
    place_findings(results, folder);
    results_withdraw(folder);
    g_autofree char *reports = g_build_filename(folder, RECORD_REPORTS_FOLDER, NULL);
    g_autofree char *whole = json_dump_text(results, false);
    bool written = write_whole(folder, RECORD_FILE, whole) && g_mkdir_with_parents(reports, 0777) == 0;
    for (size_t i = 0; written && i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *text = formats[i].make(results);
        written = write_whole(reports, formats[i].file, text);
    }
    if (!written) {
        fail(error,
             "cannot write the reports in %s (%s): make room there, or choose another folder with --out",
             folder, g_strerror(errno));
        results_withdraw(folder);
    }
    return written;
}
