/* JUnit XML: a suite for each target. A new finding is a failure; a known one, and a target that declined
 * every case, are skipped; whatever else keeps the exit status from 0 is an error. Jenkins shows `message`
 * and GitLab the body, so both are filled. */
#include "report/forms.h"
#include "report/outline.h"
#include "report/text.h"

typedef enum { PASSED, FAILURE, ERROR, SKIPPED, RESULT_COUNT } test_result;

typedef struct {
    const char *name;
    GString *cases;
    GHashTable *names;
    int counts[RESULT_COUNT];
    double seconds;
} suite;

static suite suite_begin(const char *name) {
    return (suite){.name = name,
                   .cases = g_string_new(NULL),
                   .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

static void append_figures(GString *xml, const int *counts, double seconds) {
    g_string_append_printf(xml, " tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\" time=\"%.3f\">\n",
                           counts[PASSED] + counts[FAILURE] + counts[ERROR] + counts[SKIPPED],
                           counts[FAILURE], counts[ERROR], counts[SKIPPED], seconds);
}

static void suite_end(suite *part, suite *whole) {
    if (part->cases->len) {
        text_markup(whole->cases, "  <testsuite name=\"%s\"", part->name);
        append_figures(whole->cases, part->counts, part->seconds);
        g_string_append_printf(whole->cases, "%s  </testsuite>\n", part->cases->str);
    }
    for (int result = 0; result < RESULT_COUNT; result++) {
        whole->counts[result] += part->counts[result];
    }
    whole->seconds += part->seconds;
    g_string_free(part->cases, true);
    g_hash_table_unref(part->names);
}

typedef struct {
    const char *name;
    test_result result;
    const char *type, *message;
    const char *body; /* lines that text_plain has quoted, or NULL for the message */
    double seconds;
} test;

/* Consumers keep one of two tests that share a name. */
static void add_test(suite *part, test added) {
    static const char *const elements[] = {"system-out", "failure", "error", "skipped"};
    char *name = g_strdup(added.name);
    for (unsigned number = g_hash_table_size(part->names) + 1; g_hash_table_contains(part->names, name);
         number++) {
        g_free(name);
        name = g_strdup_printf("%s (%u)", added.name, number);
    }
    g_hash_table_add(part->names, name);
    g_autofree char *seconds = g_strdup_printf("%.3f", added.seconds);
    const char *element = elements[added.result];
    text_markup(part->cases, "    <testcase classname=\"%s\" name=\"%s\" time=\"%s\">\n      <%s", part->name,
                name, seconds, element);
    if (added.type) {
        text_markup(part->cases, " type=\"%s\"", added.type);
    }
    if (added.result != PASSED) {
        text_markup(part->cases, " message=\"%s\"", added.message);
    }
    g_autofree char *plain = text_plain(added.message);
    g_autofree char *body = g_markup_escape_text(added.body ? added.body : plain, -1);
    g_string_append_printf(part->cases, ">%s</%s>\n    </testcase>\n", body, element);
    part->counts[added.result]++;
    part->seconds += added.seconds;
}

static void add_search(suite *part, const json_t *entry) {
    const summary total = json_to_summary(entry);
    const char *untested = json_text_at(entry, "untested");
    g_autofree char *name =
        g_strconcat("cases", *json_text_at(entry, "on") ? " on " : "", json_text_at(entry, "on"), NULL);
    g_autofree char *cases = outline_count(total.cases, "case");
    g_autofree char *giant = text_count(total.giant_cases);
    g_autofree char *message = *untested ? g_strjoin(" ", total.target, untested, NULL)
                                         : g_strdup_printf("%s, %s of them giant", cases, giant);
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    g_string_append(body, text_keep(strings, text_plain(message)));
    g_auto(GStrv) reasons = outline_reasons(entry);
    for (GStrv reason = reasons; *reason; reason++) {
        g_string_append_printf(body, "\n%s", text_keep(strings, text_plain(*reason)));
    }
    const test_result result = *untested ? ERROR : summary_is_conclusive(&total) ? PASSED : SKIPPED;
    add_test(part, (test){name, result, *untested ? "untested" : NULL, message, body->str, total.seconds});
}

/* The name has no line number, so that a test keeps its history when the line moves. */
static void add_finding(suite *part, const json_t *found) {
    const bool known = json_is_at(found, "status", "known");
    g_autofree char *name = g_strconcat("finding ", json_text_at(found, "name"), NULL);
    g_autofree char *title = outline_title(found);
    g_autofree char *place = outline_place(outline_site(found));
    g_autofree char *message =
        g_strconcat(known ? "known: " : "", title, place ? ", at " : NULL, place, NULL);
    g_autofree char *lead = text_line_start(title);
    g_autofree char *details = outline_plain(found);
    g_autofree char *body = g_strconcat(lead, "\n", details, NULL);
    add_test(part, (test){name, known ? SKIPPED : FAILURE, known ? NULL : json_text_at(found, "kind"),
                          message, body, 0});
}

static void add_target(suite *whole, const json_t *results, const char *name) {
    suite part = suite_begin(name);
    JSON_EACH(entry, results, "targets") {
        if (json_is_at(entry, "target", name)) {
            add_search(&part, entry);
        }
    }
    JSON_EACH(found, results, "findings") {
        if (json_is_at(found, "target", name)) {
            add_finding(&part, found);
        }
    }
    JSON_EACH(fixed, results, "fixed") {
        g_autofree char *title = g_strconcat("fixed ", json_text_at(fixed, "entry"), NULL);
        if (json_is_at(fixed, "target", name)) {
            add_test(&part, (test){.name = title, .message = "its case no longer fails"});
        }
    }
    suite_end(&part, whole);
}

char *junit_report(const json_t *results) {
    suite whole = {.cases = g_string_new(NULL)};
    suite own = suite_begin("brink");
    json_auto_t *notices = outline_notices(results);
    JSON_EACH(notice, notices, "notices") {
        const char *type = json_count_at(notice, "status") == EXIT_UNTESTED ? "untested" : "harness";
        if (!json_object_get(notice, "target")) {
            add_test(&own, (test){json_text_at(notice, "title"), ERROR, type, json_text_at(notice, "text"),
                                  NULL, 0});
        }
    }
    suite_end(&own, &whole);
    const char *previous = NULL;
    JSON_EACH(entry, results, "targets") {
        if (!previous || !json_is_at(entry, "target", previous)) {
            previous = json_text_at(entry, "target");
            add_target(&whole, results, previous);
        }
    }
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"brink\"");
    append_figures(xml, whole.counts, whole.seconds);
    g_string_append_printf(xml, "%s</testsuites>\n", whole.cases->str);
    g_string_free(whole.cases, true);
    return g_string_free(xml, false);
}
