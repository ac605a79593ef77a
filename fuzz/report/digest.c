/* The Markdown summary for a pull request. Users' text stands only in code, where GitHub makes no mention,
 * link or markup of it. What matters most comes first, and what does not fit in a comment is counted and left
 * out. */
#include "report/describe.h"
#include "report/forms.h"
#include "report/outline.h"
#include "report/picture.h"
#include "report/text.h"

#include <inttypes.h>

/* GitHub takes 65,536 characters in a comment, and 1 MiB in a step's summary. Each section has its own share,
 * so that a long one does not crowd out the next; together they leave room for a few lines of the user's own.
 */
enum {
    NOTICE_BYTES = 8000,
    INDEX_BYTES = 12000,
    TARGET_BYTES = 12000,
    DETAIL_BYTES = 22000,
    LIST_BYTES = 3000
};

enum { LONGEST_CODE = 400, OPEN_FINDINGS = 3 };

typedef struct {
    GString *text;
    GPtrArray *strings;
    const char *heading; /* of the section, until its first item is added */
    size_t room;
    int64_t left_out;
} digest;

static const char *code(const digest *out, const char *text, bool in_table) {
    g_autofree char *cut =
        g_utf8_strlen(text, -1) > LONGEST_CODE ? g_utf8_substring(text, 0, LONGEST_CODE) : NULL;
    g_autofree char *shown = cut ? g_strconcat(cut, "\u2026", NULL) : g_strdup(text);
    return text_keep(out->strings, text_code(shown, in_table));
}

static const char *number(const digest *out, int64_t count) {
    return text_keep(out->strings, text_count(count));
}

/* Ends the section before it. */
static void begin_section(digest *out, const char *heading, size_t room) {
    if (out->left_out) {
        g_string_append_printf(out->text, "\n%s more did not fit here; `index.html` has all.\n",
                               number(out, out->left_out));
    }
    *out = (digest){out->text, out->strings, heading, room, 0};
}

G_GNUC_PRINTF(2, 3) static void add_item(digest *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *item = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (out->heading) {
        g_string_append_printf(out->text, "\n%s", g_steal_pointer(&out->heading));
    }
    if (strlen(item) > out->room) {
        out->left_out++;
        return;
    }
    out->room -= strlen(item);
    g_string_append(out->text, item);
}

static void write_notices(digest *out, const json_t *results) {
    begin_section(out, "", NOTICE_BYTES);
    json_auto_t *notices = outline_notices(results);
    JSON_EACH(notice, notices, "notices") {
        add_item(out, "- **%s:** %s\n", json_text_at(notice, "title"),
                 code(out, json_text_at(notice, "text"), false));
    }
}

static const char *site_of(const digest *out, const json_t *found, bool in_table) {
    g_autofree char *place = outline_place(outline_site(found));
    return place ? code(out, place, in_table) : "no known line";
}

static void write_new_findings(digest *out, const json_t *results) {
    begin_section(out, "### New findings\n\n| | Target | Kind | At |\n|--:|---|---|---|\n", INDEX_BYTES);
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    JSON_EACH(found, results, "findings") {
        if (!json_is_at(found, "status", "known")) {
            g_ptr_array_add(fresh, found);
            add_item(out, "| %u | %s | %s | %s |\n", fresh->len,
                     code(out, json_text_at(found, "target"), true),
                     code(out, json_text_at(found, "kind"), true), site_of(out, found, true));
        }
    }
    begin_section(out, "", DETAIL_BYTES);
    for (unsigned i = 0; i < fresh->len; i++) {
        g_autofree char *details = outline_plain(fresh->pdata[i]);
        g_autofree char *block = text_block("text", details);
        add_item(out, "<details%s><summary>Finding %u: the target %s</summary>\n\n%s\n</details>\n",
                 fresh->len <= OPEN_FINDINGS ? " open" : "", i + 1,
                 describe_kind(json_text_at(fresh->pdata[i], "kind")), block);
    }
}

static void write_known_findings(digest *out, const json_t *results) {
    begin_section(out, "### Fixed\n\n", LIST_BYTES);
    JSON_EACH(fixed, results, "fixed") {
        const char *reason = json_text_at(fixed, "reason");
        add_item(out, "- %s no longer fails the case of %s%s%s\n",
                 code(out, json_text_at(fixed, "target"), false),
                 code(out, json_text_at(fixed, "entry"), false), *reason ? ", so remove that entry: " : "",
                 *reason ? code(out, reason, false) : "");
    }
    begin_section(out, "### Known findings\n\n", LIST_BYTES);
    JSON_EACH(found, results, "findings") {
        if (json_is_at(found, "status", "known")) {
            add_item(out, "- %s %s at %s: %s\n", code(out, json_text_at(found, "target"), false),
                     describe_kind(json_text_at(found, "kind")), site_of(out, found, false),
                     code(out, json_text_at(json_object_get(found, "known"), "reason"), false));
        }
    }
}

static void write_targets(digest *out, const json_t *results) {
    begin_section(out,
                  "### Targets\n\n| Target | Result | Cases | Giant | Declined | Skipped | Inconclusive | "
                  "Sides of limits tested | Lines never run |\n"
                  "|---|---|--:|--:|--:|--:|--:|--:|--:|\n",
                  TARGET_BYTES);
    JSON_EACH(entry, results, "targets") {
        const summary total = json_to_summary(entry);
        g_autofree char *name = outline_target(entry);
        g_autofree char *result = outline_result(entry);
        g_autofree char *sides = picture_sides_tested(entry);
        g_autofree char *lines = picture_lines_never_run(entry);
        add_item(out, "| %s | %s | %s | %s | %s | %s | %s | %s | %s |\n", code(out, name, true), result,
                 number(out, total.cases), number(out, total.giant_cases), number(out, total.declined),
                 number(out, total.skipped), number(out, total.inconclusive), sides, lines);
    }
}

char *digest_report(const json_t *results) {
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    digest out = {.text = g_string_new(NULL), .strings = strings};
    g_autofree char *headline = outline_headline(results);
    g_autofree char *totals = outline_totals(results);
    const int64_t status = json_count_at(results, "status");
    const char *mark = status == EXIT_CLEAN ? "\u2705" : status == EXIT_UNTESTED ? "\u26a0\ufe0f" : "\u274c";
    g_string_append_printf(out.text, "## %s brink: %s\n\n%s.\n", mark, headline, totals);
    write_notices(&out, results);
    write_new_findings(&out, results);
    write_known_findings(&out, results);
    write_targets(&out, results);
    begin_section(&out, NULL, 0);
    return g_string_free(out.text, false);
}
