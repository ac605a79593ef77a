/* The HTML page: one file that loads nothing and runs nothing, and whose own policy forbids both. */
#include "base/paths.h"
#include "report/describe.h"
#include "report/forms.h"
#include "report/outline.h"
#include "report/picture.h"
#include "report/text.h"

#include <inttypes.h>

/* With more of them than this, findings and targets start folded. */
enum { OPEN_FINDINGS = 3, OPEN_TARGETS = 3 };

enum { MOST_FIELDS = 256 };

typedef struct {
    const json_t *results;
    GString *html;
    GPtrArray *strings;
} page;

static const char *kept(const page *out, char *text) {
    return text_keep(out->strings, text);
}

static const char *anchor(const page *out, const char *kind, size_t index) {
    return kept(out, g_strdup_printf("%s-%zu", kind, index + 1));
}

static void write_head(const page *out) {
    static const char *const moods[][2] = {[EXIT_CLEAN] = {"good", "\u2713"},
                                           [EXIT_FINDINGS] = {"bad", "\u2715"},
                                           [EXIT_USAGE] = {"bad", "\u2715"},
                                           [EXIT_UNTESTED] = {"unsure", "!"}};
    const int64_t status = MIN(json_count_at(out->results, "status"), EXIT_UNTESTED);
    const char *headline = kept(out, outline_headline(out->results));
    g_autofree char *path = paths_own("reproducer/page.css");
    g_autofree char *style = NULL;
    g_file_get_contents(path, &style, NULL, NULL); /* without it the page is plain, and says the same */
    text_markup(out->html,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
                "'unsafe-inline'\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>brink: "
                "%s</title>\n",
                headline);
    g_string_append_printf(out->html, "<style>\n%s</style>\n</head>\n<body>\n", style ? style : "");
    text_markup(out->html,
                "<header class=\"%s\">\n<p class=\"brand\">brink</p>\n<h1><span class=\"mark\" "
                "aria-hidden=\"true\">%s</span> %s</h1>\n<p>%s.",
                moods[status][0], moods[status][1], headline, kept(out, outline_totals(out->results)));
    const int64_t known = outline_findings(out->results, "known");
    const int64_t fixed = (int64_t)json_array_size(json_object_get(out->results, "fixed"));
    if (known) {
        text_markup(out->html, " <a href=\"#known\">%s</a>.",
                    kept(out, outline_count(known, "known finding")));
    }
    if (fixed) {
        text_markup(out->html, " <a href=\"#fixed\">%s</a>.",
                    kept(out, outline_count(fixed, "fixed finding")));
    }
    g_string_append_printf(out->html, " Exit&nbsp;status&nbsp;%" PRId64 ".</p>\n</header>\n<main>\n", status);
}

static void write_notices(const page *out) {
    json_auto_t *notices = outline_notices(out->results);
    JSON_EACH(notice, notices, "notices") {
        text_markup(out->html, "<p class=\"notice %s\"><strong>%s:</strong> %s</p>\n",
                    json_count_at(notice, "status") == EXIT_USAGE ? "bad" : "unsure",
                    json_text_at(notice, "title"), json_text_at(notice, "text"));
    }
}

static void write_location(const page *out, const json_t *location, const char *lead, const char *operands) {
    const char *function = json_text_at(location, "function");
    text_markup(out->html, "<div class=\"source\">\n<p class=\"place\">%s <code>%s</code>", lead,
                kept(out, outline_place(location)));
    if (*function) {
        text_markup(out->html, ", in <code>%s</code>", function);
    }
    g_string_append(out->html, "</p>\n");
    const size_t indent = picture_shared_indent(json_object_get(location, "lines"));
    JSON_EACH(line, location, "lines") {
        const int64_t number = MIN(json_count_at(location, "first"), INT32_MAX) + (int64_t)line_index;
        const bool at_fault = number == json_count_at(location, "line");
        picture_source_line(out->html, at_fault ? "line fault" : "line", number,
                            json_is_string(line) ? json_string_value(line) : "", indent);
        if (at_fault && *operands) {
            picture_source_line(out->html, "line operands", 0, operands, 0);
        }
    }
    g_string_append(out->html, "</div>\n");
}

/* Marks the fields that the other case does not share. */
static void write_case(const page *out, const char *shown, const char *other) {
    g_auto(GStrv) fields = g_strsplit(shown, " ", MOST_FIELDS);
    g_auto(GStrv) others = g_strsplit(other, " ", MOST_FIELDS);
    for (GStrv field = fields; *field; field++) {
        const bool differs = *others && !g_strv_contains((const char *const *)others, *field);
        text_markup(out->html, differs ? "%s<mark>%s</mark>" : "%s%s", field == fields ? "" : " ", *field);
    }
}

/* Takes the pairs. */
static void write_pairs(const page *out, const json_t *found, GStrv pairs, const char *kind) {
    for (GStrv pair = pairs; *pair; pair += 2) {
        const char *other = g_str_equal(pair[0], "fails")    ? "passing"
                            : g_str_equal(pair[0], "passes") ? "case"
                                                             : NULL;
        text_markup(out->html, "<dt>%s</dt><dd class=\"%s\">", pair[0], kind);
        if (other) {
            write_case(out, pair[1], json_text_at(found, other));
        }
        text_markup(out->html, "%s</dd>\n", other ? "" : pair[1]);
    }
    g_strfreev(pairs);
}

static void write_finding(const page *out, const json_t *found, size_t index, bool open) {
    const bool known = json_is_at(found, "status", "known");
    const char *detail = json_text_at(found, *json_text_at(found, "operands") ? "operands" : "reason");
    text_markup(out->html,
                "<details class=\"card finding\" id=\"%s\"%s>\n<summary><span class=\"tag %s\">%s</span> "
                "<strong>%s</strong> %s<span class=\"aside\">",
                anchor(out, "finding", index), open ? " open" : "", known ? "unsure" : "bad",
                json_text_at(found, "kind"), json_text_at(found, "target"),
                describe_kind(json_text_at(found, "kind")));
    const char *place = kept(out, outline_place(outline_site(found)));
    if (place) {
        text_markup(out->html, "<code>%s</code>: ", kept(out, g_path_get_basename(place)));
    }
    text_markup(out->html, "%s</span></summary>\n",
                known ? json_text_at(json_object_get(found, "known"), "reason") : detail);
    JSON_EACH(location, found, "locations") {
        const char *lead = json_is_at(location, "role", "cause") ? "The cause is at" : "It shows at";
        write_location(out, location, lead, location_index ? "" : json_text_at(found, "operands"));
    }
    g_string_append(out->html, "<dl>\n");
    write_pairs(out, found, outline_facts(found), "fact");
    write_pairs(out, found, outline_commands(found), "command");
    if (*json_text_at(found, "directory")) {
        g_autofree char *name = g_uri_escape_string(json_text_at(found, "name"), NULL, false);
        text_markup(out->html,
                    "<dt>report</dt><dd><a href=\"../" RECORD_FINDINGS_FOLDER "/%s/" FINDING_REPORT_FILE
                    "\">" FINDING_REPORT_FILE "</a>, a bug report to paste</dd>\n",
                    name);
    }
    g_string_append(out->html, "</dl>\n</details>\n");
}

static void write_findings(const page *out, const char *status, const char *heading) {
    const bool known = g_str_equal(status, "known");
    const int64_t count = outline_findings(out->results, status);
    if (count) {
        text_markup(out->html, "<h2 id=\"%s\">%s</h2>\n", status, heading);
    }
    bool first = true;
    JSON_EACH(found, out->results, "findings") {
        if (json_is_at(found, "status", "known") == known) {
            write_finding(out, found, found_index, !known && (first || count <= OPEN_FINDINGS));
            first = false;
        }
    }
}

static void write_fixed(const page *out) {
    JSON_EACH(fixed, out->results, "fixed") {
        g_string_append(out->html, fixed_index ? "" : "<h2 id=\"fixed\">Fixed</h2>\n");
        const char *reason = json_text_at(fixed, "reason");
        text_markup(out->html,
                    "<p class=\"notice good\"><strong>%s</strong> no longer fails the case of "
                    "<code>%s</code>%s%s</p>\n",
                    json_text_at(fixed, "target"), json_text_at(fixed, "entry"),
                    *reason ? ", so remove that entry: " : "", reason);
    }
}

static const char *mood_of(const json_t *entry) {
    const summary total = json_to_summary(entry);
    return total.findings > total.known                                         ? "bad"
           : *json_text_at(entry, "untested") || !summary_is_conclusive(&total) ? "unsure"
                                                                                : "good";
}

static void write_target_table(const page *out) {
    static const char *const columns[] = {"Cases",        "Giant",        "Declined",       "Skipped",
                                          "Inconclusive", "Sides tested", "Lines never run"};
    g_string_append(out->html, "<h2>Targets</h2>\n<table class=\"targets\">\n<thead><tr><th "
                               "scope=\"col\">Target</th><th scope=\"col\">Result</th>");
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        text_markup(out->html, "<th scope=\"col\" class=\"figure\">%s</th>", columns[i]);
    }
    g_string_append(out->html, "</tr></thead>\n<tbody>\n");
    JSON_EACH(entry, out->results, "targets") {
        const summary total = json_to_summary(entry);
        char *cells[] = {text_count(total.cases),        text_count(total.giant_cases),
                         text_count(total.declined),     text_count(total.skipped),
                         text_count(total.inconclusive), picture_sides_tested(entry),
                         picture_lines_never_run(entry)};
        text_markup(
            out->html,
            "<tr><th scope=\"row\"><a href=\"#%s\">%s</a></th><td><span class=\"tag %s\">%s</span></td>",
            anchor(out, "target", entry_index), kept(out, outline_target(entry)), mood_of(entry),
            kept(out, outline_result(entry)));
        for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
            text_markup(out->html, "<td class=\"figure\" data-name=\"%s\">%s</td>", columns[i],
                        kept(out, cells[i]));
        }
        g_string_append(out->html, "</tr>\n");
    }
    g_string_append(out->html, "</tbody></table>\n");
}

static void write_target(const page *out, const json_t *entry, size_t index, bool open) {
    const summary total = json_to_summary(entry);
    text_markup(out->html,
                "<details class=\"card\" id=\"%s\"%s>\n<summary><strong>%s</strong><span class=\"aside\">%s "
                "in %s s, with %s checked in giant ones</span></summary>\n",
                anchor(out, "target", index), open ? " open" : "", kept(out, outline_target(entry)),
                kept(out, outline_count(total.cases, "case")),
                kept(out, g_strdup_printf("%.1f", total.seconds)),
                kept(out, outline_count(total.giant_values_checked, "value")));
    if (json_object_get(entry, "boundary")) {
        picture_limits(out->html, entry);
        picture_lines(out->html, entry);
        if (json_is_true(json_object_get(json_object_get(entry, "boundary"), "resumed"))) {
            g_string_append(out->html,
                            "<p class=\"faint\">This includes earlier runs of the same build.</p>\n");
        }
    } else {
        g_string_append(
            out->html,
            "<p class=\"faint\">No limits were measured: only a campaign that ends does that.</p>\n");
    }
    g_auto(GStrv) reasons = outline_reasons(entry);
    for (GStrv reason = reasons; *reason; reason++) {
        text_markup(out->html, "<p class=\"reason\">%s</p>\n", *reason);
    }
    g_string_append(out->html, "</details>\n");
}

static void write_targets(const page *out) {
    const size_t count = json_array_size(json_object_get(out->results, "targets"));
    if (!count) {
        return;
    }
    write_target_table(out);
    g_string_append(out->html,
                    "<h2>What was tested</h2>\n<p class=\"faint\">Each pair of squares is one limit: below "
                    "it on the left, and from it upward on the right. A square shows how the nearest case "
                    "tested there ended, and a case may fail because of another of its quantities.</p>\n");
    picture_legend(out->html);
    /* Those that need a look come first. */
    size_t written = 0;
    for (int pass = 0; pass < 2; pass++) {
        JSON_EACH(entry, out->results, "targets") {
            const bool is_quiet = g_str_equal(mood_of(entry), "good") && !picture_has_gap(entry);
            if (is_quiet == pass) {
                write_target(out, entry, entry_index, written < (is_quiet ? 1 : OPEN_TARGETS));
                written++;
            }
        }
    }
}

static void write_runs(const page *out) {
    g_string_append(out->html, "</main>\n<footer>\n<h2>Runs</h2>\n");
    JSON_EACH(run, out->results, "runs") {
        text_markup(out->html, "<p><strong>%s</strong>: %s", kept(out, outline_run(run)),
                    json_text_at(run, "state"));
        if (*json_text_at(run, "started")) {
            text_markup(out->html, "; brink %s, started %s<br><code>%s</code>", json_text_at(run, "brink"),
                        json_text_at(run, "started"), json_text_at(run, "command"));
        }
        g_string_append(out->html, "</p>\n");
    }
    g_string_append(out->html, "</footer>\n</body>\n</html>\n");
}

char *page_report(const json_t *results) {
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    const page out = {results, g_string_new(NULL), strings};
    write_head(&out);
    write_notices(&out);
    write_findings(&out, "new", "New findings");
    write_fixed(&out);
    write_findings(&out, "known", "Known findings");
    write_targets(&out);
    write_runs(&out);
    return g_string_free(out.html, false);
}
