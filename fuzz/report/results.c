/* Adds to a record, so that each finding and each target is in it once, whatever the order of the additions.
 */
#include "report/results.h"

#include "boundary/boundary.h"
#include "report/forms.h"

exit_status exit_worst(exit_status a, exit_status b) {
    static const int rank[] = {[EXIT_CLEAN] = 0, [EXIT_UNTESTED] = 1, [EXIT_FINDINGS] = 2, [EXIT_USAGE] = 3};
    return rank[a] >= rank[b] ? a : b;
}

json_t *results_new(void) {
    return json_pack("{s:s, s:i, s:n, s:[], s:[], s:[], s:[], s:[], s:[]}", "type", "brink-results",
                     "version", RECORD_VERSION, "status", "runs", "problems", "unmet", "findings", "fixed",
                     "targets");
}

json_t *results_target(json_t *results, const char *name, const char *device_name) {
    json_auto_t *valid_name = json_text(name);
    JSON_EACH(entry, results, "targets") {
        if (json_is_at(entry, "target", json_string_value(valid_name)) &&
            json_is_at(entry, "on", device_name)) {
            return entry;
        }
    }
    json_t *entry = json_pack("{s:O}", "target", valid_name);
    json_set_text(entry, "on", device_name);
    results_set_counts(entry, &(summary){.target = name});
    json_array_append_new(json_object_get(results, "targets"), entry);
    return entry;
}

static void add_boundary(json_t *entry, const json_t *more) {
    json_t *stored = json_object_get(more, "boundary");
    g_autoptr(boundary) later = stored ? boundary_from_json(stored, NULL) : NULL;
    if (!later) {
        return;
    }
    stored = json_object_get(entry, "boundary");
    g_autoptr(boundary) total = stored ? boundary_from_json(stored, NULL) : NULL;
    if (total) {
        boundary_merge(total, later);
    }
    json_object_set_new(entry, "boundary", boundary_to_json(total ? total : later));
}

void results_set_counts(json_t *entry, const summary *total) {
    json_auto_t *counts = json_summary(total);
    json_object_del(counts, "type");
    json_object_del(counts, "target"); /* `total` may borrow the entry's */
    json_object_update(entry, counts);
}

void results_add_to_target(json_t *entry, const json_t *more) {
    summary total = json_to_summary(entry);
    const summary part = json_to_summary(more);
    summary_merge(&total, &part);
    total.seconds += part.seconds;
    results_set_counts(entry, &total);
    if (*json_text_at(more, "due") && !json_is_at(entry, "due", "giant")) {
        json_set_text(entry, "due", json_text_at(more, "due"));
    }
    if (*json_text_at(more, "obstacle") && !*json_text_at(entry, "obstacle")) {
        json_set_text(entry, "obstacle", json_text_at(more, "obstacle"));
    }
    add_boundary(entry, more);
}

/* Two bugs on one line share a name, and only the entries that list them tell them apart. */
static bool is_same_finding(const json_t *a, const json_t *b) {
    return json_is_at(a, "name", json_text_at(b, "name")) &&
           json_is_at(json_object_get(a, "known"), "entry",
                      json_text_at(json_object_get(b, "known"), "entry"));
}

/* One with a folder has been shrunk and proven. After that come the least memory and the simplest text. */
static bool is_better(const json_t *a, const json_t *b) {
    const bool has_folder = *json_text_at(a, "directory");
    if (has_folder != (bool)*json_text_at(b, "directory")) {
        return has_folder;
    }
    if (json_count_at(a, "bytes") != json_count_at(b, "bytes")) {
        return json_count_at(a, "bytes") < json_count_at(b, "bytes");
    }
    const char *first = json_text_at(a, "case");
    const char *second = json_text_at(b, "case");
    return strlen(first) != strlen(second) ? strlen(first) < strlen(second) : strcmp(first, second) < 0;
}

bool results_add_finding(json_t *results, json_t *found) {
    json_t *findings = json_object_get(results, "findings");
    JSON_EACH(earlier, results, "findings") {
        if (is_same_finding(found, earlier)) {
            return is_better(found, earlier) && json_array_set(findings, earlier_index, found) == 0;
        }
    }
    return json_array_append(findings, found) == 0;
}

static void add_once(json_t *results, const char *key, json_t *added) {
    JSON_EACH(earlier, results, key) {
        if (json_equal(earlier, added)) {
            return;
        }
    }
    json_array_append(json_object_get(results, key), added);
}

void results_add_problem(json_t *results, exit_status status, const char *text) {
    json_auto_t *problem = json_pack("{s:i, s:o}", "status", (int)status, "text", json_text(text));
    add_once(results, "problems", problem);
}

void results_merge(json_t *results, const json_t *more) {
    json_array_extend(json_object_get(results, "runs"), json_object_get(more, "runs"));
    JSON_EACH(problem, more, "problems") {
        add_once(results, "problems", problem);
    }
    JSON_EACH(fixed, more, "fixed") {
        add_once(results, "fixed", fixed);
    }
    JSON_EACH(found, more, "findings") {
        results_add_finding(results, found);
    }
    JSON_EACH(entry, more, "targets") {
        results_add_to_target(
            results_target(results, json_text_at(entry, "target"), json_text_at(entry, "on")), entry);
    }
}
