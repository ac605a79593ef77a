/* Opens a finding's folder as release 0.1 wrote it, with no finding.json. Its case files give the target and
 * the cases, and its bug report, whose wording that release fixed, gives the rest. Nothing is built or run.
 */
#include "case/file.h"
#include "report/results.h"
#include "report/sources.h"

/* A code span, and text that text_prose escaped. */
#define CODE(name) "(?<" name "_fence>`+) ?(?<" name ">.*?) ?\\k<" name "_fence>"
#define PROSE(name) "(?<" name ">.*)"
#define LOCATION(lead)                                                                                       \
    "^" lead " " CODE("site") "(, in " CODE("function") ")?(: " PROSE(                                       \
        "operands") ")?\\.\\n(\\n`{3,}cpp\\n(?<source>.*))?"

static GMatchInfo *find(const char *text, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GMatchInfo *match = NULL;
    g_regex_match(regex, text, 0, &match);
    return match;
}

static char *fetch(const GMatchInfo *match, const char *name) {
    return g_match_info_matches(match) ? g_match_info_fetch_named(match, name) : NULL;
}

static char *fetch_prose(const GMatchInfo *match, const char *name) {
    g_autofree char *escaped = fetch(match, name);
    g_autoptr(GRegex) escapes = g_regex_new("\\\\(.)", G_REGEX_RAW, 0, NULL);
    return escaped ? g_regex_replace(escapes, escaped, -1, 0, "\\1", 0, NULL) : NULL;
}

/* Each report has only the line itself, and names its file from the folder that the campaign ran in. */
static void add_location(json_t *found, const GMatchInfo *match, const char *role) {
    g_autofree char *site = fetch(match, "site");
    char *colon = site ? strrchr(site, ':') : NULL;
    if (!colon) {
        return;
    }
    *colon = '\0';
    const json_int_t line = g_ascii_strtoll(colon + 1, NULL, 10);
    g_autofree char *source = fetch(match, "source");
    json_t *location =
        json_pack("{s:o, s:I, s:s, s:I, s:[o*]}", "path", json_text(site), "line", line, "role", role,
                  "first", line, "lines", source && *source ? sources_line(source) : NULL);
    json_take_text(location, "function", fetch(match, "function"));
    json_array_append_new(json_object_get(found, "locations"), location);
}

void results_recover_report(json_t *found, const char *report) {
    /* What follows holds the reproducer, which is the user's text. */
    const char *end = strstr(report, "\n## Sizes\n");
    g_autofree char *text = end ? g_strndup(report, (size_t)(end - report)) : g_strdup(report);
    g_autoptr(GMatchInfo) site = find(text, LOCATION("(?<lead>The cause is|It happens) at"));
    g_autoptr(GMatchInfo) symptom = find(text, LOCATION("It shows at"));
    g_autofree char *lead = fetch(site, "lead");
    json_object_set_new(found, "locations", json_array());
    add_location(found, site, g_strcmp0(lead, "It happens") ? "cause" : "symptom");
    add_location(found, symptom, "symptom");
    json_take_text(found, "site", fetch(site, "site"));
    json_take_text(found, "function", fetch(site, "function"));
    json_take_text(found, "source", fetch(site, "source"));
    json_take_text(found, "operands", fetch_prose(site, "operands"));
    json_take_text(found, "symptom", fetch(symptom, "site"));
    g_autoptr(GMatchInfo) reason =
        find(text, "^On a valid call with .*? of tensors, " CODE("name") " [a-z ]+: " PROSE("reason") "\\.$");
    g_autofree char *said = fetch_prose(reason, "reason");
    if (said) {
        json_set_text(found, "reason", said);
    }
    g_autoptr(GMatchInfo) place = find(text, "^- Where: " CODE("place") "$");
    json_take_text(found, "place", fetch(place, "place"));
    g_autoptr(GMatchInfo) values =
        find(text, "^- Expected: (?!the right result)" PROSE("expected") "\\n- Observed: " PROSE("actual"));
    json_take_text(found, "expected", fetch_prose(values, "expected"));
    json_take_text(found, "actual", fetch_prose(values, "actual"));
}

/* Only a built-in operator's case can be worked out here. For any other, the report has rounded the size. */
static json_t *find_bytes(const case_line *line, const char *report) {
    g_autofree brink_problem *problem = g_new(brink_problem, 1);
    if (case_line_problem(line, NULL, problem, NULL)) {
        return json_integer(problem_bytes(problem));
    }
    g_autoptr(GMatchInfo) size =
        find(report, "^On a valid call with (?<number>\\d{1,4}(\\.\\d)?) (?<unit>[bKMGTP])");
    g_autofree char *number = fetch(size, "number");
    g_autofree char *unit = fetch(size, "unit");
    static const char units[] = "bKMGTP";
    return number
               ? json_integer((json_int_t)MIN(
                     ldexp(g_ascii_strtod(number, NULL), 10 * (int)(strchr(units, *unit) - units)), 0x1p62))
               : json_null();
}

/* The comments are the kind with its cause, and then the directives. */
static void read_comments(json_t *found, const case_line *line) {
    static const char *const keys[] = {"target", "against", "device", "arch"};
    const char *first = line->comments[0] ? line->comments[0] : "";
    json_take_text(found, "kind", g_strndup(first, strcspn(first, " :")));
    json_set_text(found, "reason", first);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *prefix = g_strdup_printf("brink-%s: ", keys[i]);
        for (GStrv comment = line->comments; *comment; comment++) {
            if (g_str_has_prefix(*comment, prefix)) {
                json_take_text(found, keys[i], g_strcompress(*comment + strlen(prefix)));
            }
        }
    }
}

json_t *results_recover_finding(const char *directory, GError **error) {
    g_autofree char *failing_path = g_build_filename(directory, FINDING_FAILING_FILE, NULL);
    g_autoptr(GPtrArray) failing = case_file_read(failing_path, error);
    if (!failing) {
        return NULL;
    }
    json_auto_t *found = json_object();
    const case_line *line = failing->len ? failing->pdata[0] : NULL;
    if (line) {
        read_comments(found, line);
    }
    if (!line || !*json_text_at(found, "target")) {
        fail(error, "%s is not as brink wrote it: restore it, or remove its folder", failing_path);
        return NULL;
    }
    json_take_text(found, "name", g_path_get_basename(directory));
    json_set_text(found, "case", line->text);
    g_autofree char *passing_path = g_build_filename(directory, FINDING_PASSING_FILE, NULL);
    g_autoptr(GPtrArray) passing = case_file_read(passing_path, NULL);
    json_set_text(found, "passing",
                  passing && passing->len ? ((const case_line *)passing->pdata[0])->text : NULL);
    g_autofree char *report_path = g_build_filename(directory, FINDING_REPORT_FILE, NULL);
    g_autofree char *report = results_read_text(report_path, NULL, NULL);
    results_recover_report(found, report ? report : "");
    json_object_set_new(found, "bytes", find_bytes(line, report ? report : ""));
    json_set_known(found, NULL, NULL);
    return json_incref(found);
}
