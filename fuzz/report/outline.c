/* The words for each part of a record. */
#include "report/outline.h"

#include "report/describe.h"
#include "report/forms.h"
#include "report/text.h"

#include <inttypes.h>

char *outline_count(int64_t count, const char *noun) {
    g_autofree char *number = text_count(count);
    return g_strdup_printf("%s %s%s", number, noun, count == 1 ? "" : "s");
}

int64_t outline_findings(const json_t *results, const char *status) {
    int64_t count = 0;
    JSON_EACH(found, results, "findings") {
        count += json_is_at(found, "status", "known") == g_str_equal(status, "known");
    }
    return count;
}

static bool has_run_that_is(const json_t *results, const char *state) {
    JSON_EACH(run, results, "runs") {
        if (json_is_at(run, "state", state)) {
            return true;
        }
    }
    return false;
}

char *outline_headline(const json_t *results) {
    const int64_t fresh = outline_findings(results, "new");
    g_autofree char *findings = outline_count(fresh, "new finding");
    const bool unfinished = has_run_that_is(results, "unfinished");
    switch (json_count_at(results, "status")) {
    case EXIT_CLEAN:
        return g_strconcat(outline_findings(results, "known") ? "No new findings" : "No findings",
                           has_run_that_is(results, "interrupted") ? ", but stopped early" : "", NULL);
    case EXIT_FINDINGS:
        return g_strconcat(fresh ? findings : "Failed", unfinished ? ", and unfinished" : "", NULL);
    case EXIT_UNTESTED:
        return g_strdup(unfinished ? "Unfinished" : "Not fully tested");
    default:
        return fresh ? g_strconcat("An error, and ", findings, NULL) : g_strdup("An error stopped the run");
    }
}

char *outline_totals(const json_t *results) {
    summary total = {0};
    JSON_EACH(entry, results, "targets") {
        const summary part = json_to_summary(entry);
        summary_merge(&total, &part);
    }
    g_autofree char *cases = outline_count(total.cases, "case");
    g_autofree char *targets =
        outline_count((int64_t)json_array_size(json_object_get(results, "targets")), "target");
    g_autofree char *giant = text_count(total.giant_cases);
    return total.cases ? g_strdup_printf("%s on %s, %s of them giant", cases, targets, giant)
                       : g_strdup("No cases were counted");
}

char *outline_run(const json_t *run) {
    const char *name = *json_text_at(run, "folder") ? json_text_at(run, "folder") : "this run";
    const json_t *shard = json_object_get(run, "shard");
    return json_count_at(shard, "count")
               ? g_strdup_printf("%s (shard %" PRId64 " of %" PRId64 ")", name, json_count_at(shard, "index"),
                                 json_count_at(shard, "count"))
               : g_strdup(name);
}

static json_t *add_notice(json_t *notices, exit_status status, const char *title, const char *text) {
    json_t *notice =
        json_pack("{s:i, s:s, s:o}", "status", (int)status, "title", title, "text", json_text(text));
    json_array_append_new(notices, notice);
    return notice;
}

json_t *outline_notices(const json_t *results) {
    json_t *notices = json_array();
    JSON_EACH(problem, results, "problems") {
        const bool untested = json_count_at(problem, "status") == EXIT_UNTESTED;
        add_notice(notices, untested ? EXIT_UNTESTED : EXIT_USAGE, untested ? "Not tested" : "Error",
                   json_text_at(problem, "text"));
    }
    JSON_EACH(run, results, "runs") {
        g_autofree char *name = outline_run(run);
        if (!results_run_ended(run) && !json_is_at(run, "state", "failed")) {
            const bool unrecorded = json_is_at(run, "state", "unrecorded");
            g_autofree char *text = g_strconcat(
                name,
                unrecorded ? " has no " RECORD_FILE ", so it tells what was found, but not what was tested"
                           : " was killed, or is still running: it tells what it had found, but not what it "
                             "had tested",
                *json_text_at(run, "corpus") ? "; it holds a corpus for " : "", json_text_at(run, "corpus"),
                NULL);
            add_notice(notices, EXIT_UNTESTED, unrecorded ? "No record" : "Unfinished", text);
        }
    }
    JSON_EACH(sentence, results, "unmet") {
        add_notice(notices, EXIT_UNTESTED, "Not tested", json_string_value(sentence));
    }
    JSON_EACH(entry, results, "targets") {
        g_autofree char *name = outline_target(entry);
        g_autofree char *text = g_strjoin(" ", name, json_text_at(entry, "untested"), NULL);
        if (*json_text_at(entry, "untested")) {
            json_set_text(add_notice(notices, EXIT_UNTESTED, "Not tested", text), "target", name);
        }
    }
    return json_pack("{s:o}", "notices", notices);
}

char *outline_target(const json_t *entry) {
    const char *device_name = json_text_at(entry, "on");
    return g_strconcat(json_text_at(entry, "target"), *device_name ? " on " : "", device_name, NULL);
}

char *outline_result(const json_t *entry) {
    const summary total = json_to_summary(entry);
    if (total.findings > total.known) {
        return outline_count(total.findings - total.known, "new finding");
    }
    if (*json_text_at(entry, "untested") || !summary_is_conclusive(&total)) {
        return g_strdup(*json_text_at(entry, "untested") ? "not tested" : "no conclusive case");
    }
    return g_strdup(total.known ? "no new finding" : "passed");
}

GStrv outline_reasons(const json_t *entry) {
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    JSON_EACH(reason, entry, "reasons") {
        g_autofree char *count = outline_count(json_count_at(reason, "count"), "case");
        const bool suspected = json_is_true(json_object_get(reason, "suspicion"));
        g_autofree char *line =
            g_strdup_printf("%s %s: %s", count, suspected ? "unconfirmed" : json_text_at(reason, "outcome"),
                            json_text_at(reason, "reason"));
        g_strv_builder_add(lines, line);
    }
    return g_strv_builder_end(lines);
}

char *outline_place(const json_t *location) {
    return *json_text_at(location, "path") ? g_strdup_printf("%s:%" PRId64, json_text_at(location, "path"),
                                                             json_count_at(location, "line"))
                                           : NULL;
}

const json_t *outline_site(const json_t *found) {
    return json_array_get(json_object_get(found, "locations"), 0);
}

char *outline_title(const json_t *found) {
    const char *detail = json_text_at(found, *json_text_at(found, "operands") ? "operands" : "reason");
    return g_strdup_printf("%s %s: %s", json_text_at(found, "target"),
                           describe_kind(json_text_at(found, "kind")), detail);
}

static void add_pair(GStrvBuilder *pairs, const char *name, const char *value) {
    if (*value) {
        g_strv_builder_add_many(pairs, name, value, NULL);
    }
}

GStrv outline_facts(const json_t *found) {
    static const char *const members[][2] = {
        {"what", "reason"},     {"where", "place"}, {"expected", "expected"}, {"actual", "actual"},
        {"against", "against"}, {"fails", "case"},  {"passes", "passing"},    {"from", "from"}};
    g_autoptr(GStrvBuilder) pairs = g_strv_builder_new();
    const json_t *known = json_object_get(found, "known");
    add_pair(pairs, "known as", json_text_at(known, "reason"));
    add_pair(pairs, "listed at", json_text_at(known, "entry"));
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        add_pair(pairs, members[i][0], json_text_at(found, members[i][1]));
    }
    g_autofree char *memory = text_bytes(json_count_at(found, "bytes"));
    add_pair(pairs, "memory", json_is_integer(json_object_get(found, "bytes")) ? memory : "");
    const char *arch = json_text_at(found, "arch");
    g_autofree char *where_run =
        g_strconcat(json_text_at(found, "device"), *arch ? " (" : NULL, arch, ")", NULL);
    add_pair(pairs, "device", where_run);
    return g_strv_builder_end(pairs);
}

GStrv outline_commands(const json_t *found) {
    g_autoptr(GStrvBuilder) pairs = g_strv_builder_new();
    add_pair(pairs, "replay", json_text_at(found, "replay"));
    add_pair(pairs, "run", json_text_at(found, "run"));
    return g_strv_builder_end(pairs);
}

G_GNUC_PRINTF(2, 3) static void add_line(GString *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *plain = text_plain(g_strdelimit(line, "\t", ' '));
    g_string_append_printf(text, "%s\n", plain);
}

/* Takes the pairs. */
static void add_pairs(GString *text, GStrv pairs) {
    for (GStrv pair = pairs; *pair; pair += 2) {
        add_line(text, "%-9s %s", pair[0], pair[1]);
    }
    g_strfreev(pairs);
}

char *outline_plain(const json_t *found) {
    GString *text = g_string_new(NULL);
    JSON_EACH(location, found, "locations") {
        g_autofree char *place = outline_place(location);
        const char *function = json_text_at(location, "function");
        add_line(text, "%s %s%s%s", location_index ? "shows at" : "at", place ? place : "",
                 *function ? ", in " : "", function);
        const int64_t number = json_count_at(location, "line");
        const char *line = json_string_value(json_array_get(
            json_object_get(location, "lines"), (size_t)(number - json_count_at(location, "first"))));
        if (line) {
            add_line(text, "%6" PRId64 " | %s", number, line + strspn(line, " \t"));
        }
        if (!location_index && *json_text_at(found, "operands")) {
            add_line(text, "%6s | %s", "", json_text_at(found, "operands"));
        }
    }
    g_string_append(text, text->len ? "\n" : "");
    add_pairs(text, outline_facts(found));
    add_pairs(text, outline_commands(found));
    return g_string_free(text, false);
}
