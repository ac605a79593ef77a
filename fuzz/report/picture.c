/* A table with a row for each quantity, which reads from left to right as a number line cut at the limits.
 * Each state has its own sign, outline and hidden words, so colour carries nothing alone. */
#include "report/picture.h"

#include "report/text.h"

#include <inttypes.h>

enum { LONGEST_SINGLE_TABLE = 4, MOST_OPEN_LINES = 12 };

typedef struct {
    const char *name, *sign, *words;
} side_state;

static const side_state states[] = {
    {"passed", "\u2713", "tested, and passed"},  {"failed", "\u2715", "tested, and failed"},
    {"declined", "D", "declined by the target"}, {"skipped", "S", "skipped: too large for the device"},
    {"inconclusive", "?", "inconclusive"},       {"ruled-out", "\u00b7", "no valid case lies there"},
    {"never-reached", "!", "never reached"}};

static const char *const sides[] = {"below", "above"};

/* A state of a later release must not pass for a tested one. */
static const side_state *state_of(const json_t *side) {
    const side_state *state = states;
    while (state < states + G_N_ELEMENTS(states) - 1 && !json_is_at(side, "state", state->name)) {
        state++;
    }
    return state;
}

typedef struct {
    int64_t part, whole;
} share;

static char *share_text(share counted) {
    g_autofree char *part = text_count(counted.part);
    g_autofree char *whole = text_count(counted.whole);
    return counted.whole ? g_strdup_printf("%s of %s", part, whole) : g_strdup("\u2013");
}

/* A quantity that cannot reach the least limit has nothing to show. */
static bool can_reach_a_limit(const json_t *measured) {
    JSON_EACH(limit, measured, "limits") {
        if (!json_is_at(json_object_get(limit, "above"), "state", "ruled-out")) {
            return true;
        }
    }
    return false;
}

static share count_sides(const json_t *entry) {
    share tested = {0};
    JSON_EACH(measured, json_object_get(entry, "boundary"), "quantities") {
        if (!can_reach_a_limit(measured)) {
            continue;
        }
        JSON_EACH(limit, measured, "limits") {
            for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
                const json_t *side = json_object_get(limit, sides[i]);
                tested.part += json_is_at(side, "state", "passed") || json_is_at(side, "state", "failed");
                tested.whole += !json_is_at(side, "state", "ruled-out");
            }
        }
    }
    return tested;
}

char *picture_sides_tested(const json_t *entry) {
    return share_text(count_sides(entry));
}

static int64_t count_lines(const json_t *file, const char *key) {
    int64_t count = 0;
    JSON_EACH(function, file, "functions") {
        count += (int64_t)json_array_size(json_object_get(function, key));
    }
    return count;
}

static const json_t *lines_of(const json_t *entry) {
    return json_object_get(json_object_get(entry, "boundary"), "lines");
}

static share count_never_run(const json_t *entry) {
    share never = {0};
    JSON_EACH(file, lines_of(entry), "files") {
        never.part += count_lines(file, "never_lines");
        never.whole += count_lines(file, "never_lines") + count_lines(file, "ran_lines");
    }
    return never;
}

char *picture_lines_never_run(const json_t *entry) {
    return share_text(count_never_run(entry));
}

bool picture_has_gap(const json_t *entry) {
    const share tested = count_sides(entry);
    return tested.part < tested.whole || count_never_run(entry).part;
}

void picture_legend(GString *html) {
    g_string_append(html, "<ul class=\"legend\">\n");
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++) {
        text_markup(html, "<li><i class=\"side %s\" aria-hidden=\"true\">%s</i> %s</li>\n", states[i].name,
                    states[i].sign, states[i].words);
    }
    g_string_append(html, "</ul>\n");
}

static int exponent_of(const json_t *limit) {
    return (int)g_bit_storage((gulong)json_count_at(limit, "limit")) - 1;
}

static void draw_side(GString *html, const json_t *limit, const char *name) {
    const json_t *side = json_object_get(limit, name);
    const side_state *state = state_of(side);
    g_autofree char *nearest =
        json_is_integer(json_object_get(side, "nearest")) ? text_count(json_count_at(side, "nearest")) : NULL;
    g_autofree char *words =
        g_strdup_printf("%s 2^%d: %s%s%s", name == sides[0] ? "below" : "from", exponent_of(limit),
                        state->words, nearest ? "; nearest " : "", nearest ? nearest : "");
    text_markup(html, "<i class=\"side %s\" role=\"img\" title=\"%s\">%s</i>", state->name, words,
                state->sign);
}

static void draw_head(GString *html, const json_t *measured) {
    g_string_append(html, "<table class=\"limits\">\n<thead><tr><th scope=\"col\">Quantity</th>");
    JSON_EACH(limit, measured, "limits") {
        g_string_append_printf(html, "<th scope=\"col\">2<sup>%d</sup></th>", exponent_of(limit));
    }
    g_string_append(html, "</tr></thead>\n<tbody>\n");
}

/* Two tables, which stand side by side where there is room. */
void picture_limits(GString *html, const json_t *entry) {
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    JSON_EACH(measured, json_object_get(entry, "boundary"), "quantities") {
        if (can_reach_a_limit(measured)) {
            g_ptr_array_add(shown, measured);
        }
    }
    const unsigned half = shown->len > LONGEST_SINGLE_TABLE ? (shown->len + 1) / 2 : shown->len;
    g_string_append(html, shown->len ? "" : "<p class=\"reason\">No quantity can reach a limit.</p>\n");
    g_string_append(html, "<div class=\"picture\">\n");
    for (unsigned i = 0; i < shown->len; i++) {
        if (i == 0 || i == half) {
            draw_head(html, shown->pdata[i]);
        }
        text_markup(html, "<tr><th scope=\"row\">%s</th>", json_text_at(shown->pdata[i], "name"));
        JSON_EACH(limit, shown->pdata[i], "limits") {
            g_string_append(html, "<td>");
            draw_side(html, limit, sides[0]);
            draw_side(html, limit, sides[1]);
            g_string_append(html, "</td>");
        }
        g_string_append(html, i + 1 == half || i + 1 == shown->len ? "</tr>\n</tbody></table>\n" : "</tr>\n");
    }
    g_string_append(html, "</div>\n");
}

size_t picture_shared_indent(const json_t *lines) {
    size_t indent = SIZE_MAX;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *line = json_string_value(json_array_get(lines, i));
        indent = line && *line ? MIN(indent, strspn(line, " \t")) : indent;
    }
    return indent;
}

void picture_source_line(GString *html, const char *kind, int64_t number, const char *text, size_t indent) {
    g_autoptr(GString) spaced = g_string_new(text + MIN(indent, strlen(text)));
    g_string_replace(spaced, "\t", "    ", 0);
    g_autofree char *label = number ? g_strdup_printf("%" PRId64, number) : g_strdup("");
    text_markup(html, "<div class=\"%s\"><span class=\"number\">%s</span><code>%s</code></div>\n", kind,
                label, spaced->str);
}

static void draw_function(GString *html, const json_t *function) {
    json_auto_t *texts = json_array();
    JSON_EACH(line, function, "never_lines") {
        json_array_append(texts, json_array_get(line, 1));
    }
    const size_t indent = picture_shared_indent(texts);
    JSON_EACH(line, function, "never_lines") {
        if (!line_index) {
            text_markup(html, "<p class=\"place\">in <code>%s</code></p>\n", json_text_at(function, "name"));
        }
        const char *text = json_string_value(json_array_get(line, 1));
        picture_source_line(html, "line", json_integer_value(json_array_get(line, 0)), text ? text : "",
                            indent);
    }
}

void picture_lines(GString *html, const json_t *entry) {
    if (*json_text_at(lines_of(entry), "unknown")) {
        text_markup(html, "<p class=\"faint\">Which lines ran is not known: %s.</p>\n",
                    json_text_at(lines_of(entry), "unknown"));
    }
    const share all = count_never_run(entry);
    if (all.whole && !all.part) {
        g_string_append(html, "<p class=\"reason\">Every line ran.</p>\n");
    }
    JSON_EACH(file, lines_of(entry), "files") {
        const share never = {count_lines(file, "never_lines"),
                             count_lines(file, "never_lines") + count_lines(file, "ran_lines")};
        if (!never.part) {
            continue;
        }
        g_autofree char *count = share_text(never);
        const char *path = json_text_at(file, "path");
        text_markup(
            html,
            "<details class=\"never\"%s><summary>%s lines never ran in <code>%s</code></summary>\n<div "
            "class=\"source\">\n",
            all.part <= MOST_OPEN_LINES ? " open" : "", count, path);
        JSON_EACH(function, file, "functions") {
            draw_function(html, function);
        }
        g_string_append(html, "</div></details>\n");
    }
}
