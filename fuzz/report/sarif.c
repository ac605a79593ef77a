/* SARIF 2.1.0, within what GitHub's code scanning accepts: each result has a relative location with a region,
 * and a fingerprint that stays the same when its line moves. */
#include "report/describe.h"
#include "report/forms.h"
#include "report/outline.h"
#include "report/text.h"

#define SCHEMA "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/* Takes the text. In a message, braces mark arguments and "[text](target)" is a link. */
static json_t *message_text(char *text) {
    g_autoptr(GString) quoted = g_string_new(text);
    g_free(text);
    g_string_replace(quoted, "{", "{{", 0);
    g_string_replace(quoted, "}", "}}", 0);
    g_string_replace(quoted, "](", "]\\x28", 0);
    return json_text(quoted->str);
}

static json_t *message_of(const char *text) {
    return json_pack("{s:o}", "text", message_text(text_plain(text)));
}

static json_t *make_rule(const char *kind) {
    const char *does = describe_kind(kind);
    json_auto_t *help = json_sprintf("The code %s on a valid call. The message gives the smallest case that "
                                     "fails, and the command that runs it. "
                                     "If the size is not meant to be supported, refuse it with an error, or "
                                     "state the limit as a precondition of the target.",
                                     does);
    return json_pack("{s:s, s:{s:o}, s:{s:o}, s:{s:O}, s:{s:s}, s:{s:[s], s:s}}", "id", kind,
                     "shortDescription", "text", json_sprintf("The code %s", does), "fullDescription", "text",
                     json_sprintf("brink ran a valid case on which the code %s.", does), "help", "text", help,
                     "defaultConfiguration", "level", "error", "properties", "tags", "correctness",
                     "precision", "very-high");
}

static size_t find_rule(json_t *rules, const char *kind) {
    size_t index = 0;
    while (index < json_array_size(rules) && !json_is_at(json_array_get(rules, index), "id", kind)) {
        index++;
    }
    if (index == json_array_size(rules)) {
        json_array_append_new(rules, make_rule(kind));
    }
    return index;
}

static bool is_in_repository(const json_t *location) {
    const char *path = json_text_at(location, "path");
    return *path && !g_path_is_absolute(path);
}

/* GitHub refuses absolute paths that lie outside the checkout, and accepts a relative one that it lacks. */
static json_t *make_location(const json_t *location) {
    const char *path = json_text_at(location, "path");
    g_autofree char *relative =
        is_in_repository(location) ? g_strdup(path) : g_build_filename("outside-repository", path, NULL);
    g_autofree char *uri = g_uri_escape_string(relative, "/", false);
    const json_int_t line = CLAMP(json_count_at(location, "line"), 1, INT32_MAX);
    return json_pack("{s:{s:{s:s}, s:{s:I}}}", "physicalLocation", "artifactLocation", "uri", uri, "region",
                     "startLine", line);
}

/* An alert is seen only on a file of the repository. So a cause in a system header is shown where the failure
 * showed, or else at the target. */
static const json_t *find_anchor(const json_t *found) {
    JSON_EACH(location, found, "locations") {
        if (is_in_repository(location)) {
            return location;
        }
    }
    const json_t *declared = json_object_get(found, "declared");
    return is_in_repository(declared) || !outline_site(found) ? declared : outline_site(found);
}

static json_t *make_result(const json_t *found, json_t *rules) {
    const char *kind = json_text_at(found, "kind");
    const char *name = json_text_at(found, "name");
    const json_t *anchor = find_anchor(found);
    json_t *related = json_array();
    JSON_EACH(location, found, "locations") {
        if (location != anchor) {
            json_t *made = make_location(location);
            json_object_set_new(made, "id", json_integer((json_int_t)location_index + 1));
            json_object_set_new(made, "message",
                                message_of(location_index ? "It shows here." : "The cause is here."));
            json_array_append_new(related, made);
        }
    }
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    const char *title = text_keep(strings, outline_title(found));
    const char *details = text_keep(strings, outline_plain(found));
    char *plain = g_strconcat(text_keep(strings, text_plain(title)), ".\n", details, NULL);
    char *markdown = g_strconcat(text_keep(strings, text_code(title, false)), "\n\n",
                                 text_keep(strings, text_block("", details)), NULL);
    const bool known = json_is_at(found, "status", "known");
    json_t *suppressions = json_array();
    if (known) {
        json_array_append_new(suppressions,
                              json_pack("{s:s, s:s, s:o}", "kind", "external", "status", "accepted",
                                        "justification",
                                        json_text(json_text_at(json_object_get(found, "known"), "reason"))));
    }
    /* GitHub reads only the first fingerprint, and no suppression: the level is what keeps a known one quiet.
     */
    const json_int_t rule = (json_int_t)find_rule(rules, kind);
    return json_pack("{s:s, s:I, s:s, s:{s:o, s:o}, s:[o], s:o, s:{s:s, s:s}, s:o}", "ruleId", kind,
                     "ruleIndex", rule, "level", known ? "note" : "error", "message", "text",
                     message_text(plain), "markdown", message_text(markdown), "locations",
                     make_location(anchor), "relatedLocations", related, "partialFingerprints",
                     "primaryLocationLineHash", name, "brinkFinding/v1", name, "suppressions", suppressions);
}

/* A run that left something untested has not succeeded, since the lack of a result there means nothing. */
static json_t *make_invocation(const json_t *results) {
    json_t *notifications = json_array();
    json_auto_t *notices = outline_notices(results);
    JSON_EACH(notice, notices, "notices") {
        json_array_append_new(notifications, json_pack("{s:s, s:o}", "level", "error", "message",
                                                       message_of(json_text_at(notice, "text"))));
    }
    return json_pack("{s:b, s:I, s:o}", "executionSuccessful", json_array_size(notifications) == 0,
                     "exitCode", (json_int_t)json_count_at(results, "status"), "toolExecutionNotifications",
                     notifications);
}

char *sarif_report(const json_t *results) {
    json_t *rules = json_array();
    json_t *alerts = json_array();
    JSON_EACH(found, results, "findings") {
        json_array_append_new(alerts, make_result(found, rules));
    }
    json_auto_t *log =
        json_pack("{s:s, s:s, s:[{s:{s:{s:s, s:s, s:o}}, s:[o], s:o}]}", "$schema", SCHEMA, "version",
                  "2.1.0", "runs", "tool", "driver", "name", "brink", "semanticVersion", BRINK_VERSION,
                  "rules", rules, "invocations", make_invocation(results), "results", alerts);
    return json_dump_text(log, false);
}
