/* A row is met only by what is known: lines that were not watched, and sides that were declined or ruled out,
 * do not pass the gate. */
#include "boundary/require.h"

#include "base/status.h"
#include "base/suggest.h"
#include "boundary/row.h"
#include "report/text.h"

enum { MOST_NAMES_LISTED = 40, MOST_FILES_NAMED = 4 };

/* A report leaves out a quantity that always equals another one, but a row may name it. */
static const quantity_record *find_quantity(const boundary *reached, const char *name) {
    static const char *const equals[][2] = {{".span", ".elements"},
                                            {".span_bytes", ".bytes"},
                                            {".shape[0]", ".elements"},
                                            {".shape[-1]", ".elements"}};
    const quantity_record *found = boundary_find_quantity(reached, name);
    const char *property = strchr(name, '.');
    for (size_t i = 0; !found && property && i < G_N_ELEMENTS(equals); i++) {
        if (g_ascii_strcasecmp(property, equals[i][0]) == 0) {
            g_autofree char *other = g_strdup_printf("%.*s%s", (int)(property - name), name, equals[i][1]);
            found = boundary_find_quantity(reached, other);
        }
    }
    return found;
}

static bool path_ends_with(const char *path, const char *end) {
    return g_str_has_suffix(path, end) &&
           (strlen(path) == strlen(end) || path[strlen(path) - strlen(end) - 1] == '/');
}

/* By the end of its path, or by a path to it from the working folder. */
static bool names_file(const required_row *row, const file_record *file) {
    g_autofree char *named = g_canonicalize_filename(row->subject, NULL);
    g_autofree char *path = g_canonicalize_filename(file->path, NULL);
    return !*row->subject || path_ends_with(path, row->subject) || g_str_equal(named, path);
}

static bool has_lines(const required_row *row, const file_record *file) {
    bool found = false;
    for (unsigned i = 0; i < file->lines->len; i++) {
        const int number = g_array_index(file->lines, line_record, i).number;
        found |= number >= row->numbers.least && number <= row->numbers.most;
    }
    return found && names_file(row, file);
}

static bool applies(const required_row *row, const boundary *reached) {
    if (row->kind != ROW_LINES) {
        return find_quantity(reached, row->subject);
    }
    bool found = false;
    for (unsigned i = 0; i < reached->files->len; i++) {
        found |= has_lines(row, reached->files->pdata[i]);
    }
    return found || (!*row->subject && reached->lines_unknown);
}

static void add_name(GPtrArray *names, char *name) {
    if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) {
        g_free(name);
    } else {
        g_ptr_array_add(names, name);
    }
}

/* A long list of names is cut short after the suggestion has been made from all of them. */
static bool fail_on_name(const required_row *row, const GPtrArray *names, GError **error) {
    static const char *const none[] = {NULL};
    g_autofree char *subject = text_plain(row->subject);
    g_autofree char *hint = suggest(subject, names->len ? (const char *const *)names->pdata : none,
                                    row->kind == ROW_LINES ? "files" : "quantities");
    g_auto(GStrv) parts = g_strsplit(hint, ", ", MOST_NAMES_LISTED);
    if (g_strv_length(parts) == MOST_NAMES_LISTED) {
        g_free(parts[MOST_NAMES_LISTED - 1]);
        parts[MOST_NAMES_LISTED - 1] = g_strdup("...");
    }
    g_autofree char *shown = g_strjoinv(", ", parts);
    return fail(error, "no target has the %s '%s'; %s", row->kind == ROW_LINES ? "file" : "quantity", subject,
                shown);
}

static bool fail_to_apply(const required_row *row, const GPtrArray *boundaries, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, g_free, true);
    const char *unknown = NULL;
    for (unsigned i = 0; i < boundaries->len; i++) {
        const boundary *reached = boundaries->pdata[i];
        for (unsigned j = 0; row->kind != ROW_LINES && j < reached->quantities->len; j++) {
            add_name(names, text_plain(g_array_index(reached->quantities, quantity_record, j).name));
        }
        for (unsigned j = 0; row->kind == ROW_LINES && j < reached->files->len; j++) {
            const file_record *file = reached->files->pdata[j];
            if (names_file(row, file)) {
                return fail(error,
                            "no code of a target lies on those lines; --json lists the lines that have some");
            }
            g_autofree char *name = g_path_get_basename(file->path);
            add_name(names, text_plain(name));
        }
        unknown = unknown ? unknown : reached->lines_unknown;
    }
    if (row->kind == ROW_LINES && !names->len && unknown) {
        g_autofree char *why = text_plain(unknown);
        return fail(error, "it is unknown which lines run: %s", why);
    }
    return fail_on_name(row, names, error);
}

static bool attach(const required_row *row, const GPtrArray *boundaries, GError **error) {
    bool any = false;
    for (unsigned i = 0; i < boundaries->len; i++) {
        if (applies(row, boundaries->pdata[i])) {
            boundary_add_required(boundaries->pdata[i], row->text);
            any = true;
        }
    }
    if (!any) {
        g_autofree char *shown = text_plain(row->text);
        fail_to_apply(row, boundaries, error);
        g_prefix_error(error, "row '%s': ", shown);
    }
    return any;
}

char *require_rows(GStrv typed, GError **error) {
    for (GStrv text = typed; text && *text; text++) {
        scanner rest = scan_start(*text, strlen(*text));
        if (scan_ended(&rest)) {
            fail(error,
                 "--require names no row: give one, as in 'input.bytes>=2^32', or leave the option out");
            return NULL;
        }
    }
    return typed ? g_strjoinv("\n", typed) : g_strdup("");
}

bool require_validate(const char *rows, const GPtrArray *boundaries, GError **error) {
    if (strnlen(rows, CASE_MAX_TEXT) == CASE_MAX_TEXT) {
        return fail(error, "--require: the rows are too long; they may have %d bytes", CASE_MAX_TEXT - 1);
    }
    for (unsigned i = 0; i < boundaries->len; i++) {
        g_ptr_array_set_size(((boundary *)boundaries->pdata[i])->required, 0);
    }
    for (scanner rest = scan_start(rows, strlen(rows)); !scan_ended(&rest);) {
        g_auto(required_row) row = {0};
        if (!row_read(&rest, &row, error) || !attach(&row, boundaries, error)) {
            g_prefix_error(error, "--require: ");
            return false;
        }
    }
    return true;
}

/* Says nothing if a value from `edge` on, and at most `slack` from it, was tested. */
static void tell_side(GString *told, const quantity_record *measured, int64_t edge, bool upward,
                      int64_t slack) {
    static const char *const phrases[] = {[SIDE_DECLINED] = "the target declined them",
                                          [SIDE_INCONCLUSIVE] = "those that ran were inconclusive",
                                          [SIDE_SKIPPED] = "they were skipped, as too large for the device",
                                          [SIDE_NEVER_REACHED] = "the search never reached one",
                                          [SIDE_RULED_OUT] = "the preconditions rule them out"};
    const side found = quantity_side(measured, edge, upward);
    if (side_is_tested(found) && llabs(found.nearest - edge) <= slack) {
        return;
    }
    char text[2][NUMBER_MAX_TEXT];
    const char *direction = upward ? "up" : "down";
    g_string_append(told, told->len ? "; " : "");
    if (side_is_tested(found)) {
        g_string_append_printf(told, "from %s %s, the nearest value tested is %s",
                               number_print(edge, text[0]), direction, number_print(found.nearest, text[1]));
        return;
    }
    g_string_append_printf(told, "no case from %s %s was tested: %s", number_print(edge, text[0]), direction,
                           phrases[found.state]);
    const side extreme = quantity_side(measured, upward ? INT64_MAX : 0, !upward);
    if (side_is_tested(extreme)) {
        g_string_append_printf(told, " (the %s value tested is %s)", upward ? "largest" : "smallest",
                               number_print(extreme.nearest, text[0]));
    }
}

static void tell_quantity(GString *told, const required_row *row, const quantity_record *measured) {
    switch (row->kind) {
    case ROW_AROUND:
        tell_side(told, measured, row->value - 1, false, row->distance - 1);
        tell_side(told, measured, row->value, true, row->distance);
        break;
    case ROW_EQUAL:
        tell_side(told, measured, row->value, row->value % 2 == 0, 0);
        break;
    default:
        tell_side(told, measured, row->value, row->kind == ROW_AT_LEAST, INT64_MAX);
    }
}

static void tell_lines(GString *told, const required_row *row, const boundary *reached) {
    if (reached->lines_unknown) {
        g_string_append_printf(told, "it is unknown which lines ran: %s", reached->lines_unknown);
        return;
    }
    int count = 0;
    for (unsigned i = 0; i < reached->files->len; i++) {
        const file_record *file = reached->files->pdata[i];
        g_autofree char *unrun = file_describe_unrun(file, row->numbers, NULL);
        if (*unrun && names_file(row, file) && count++ < MOST_FILES_NAMED) {
            g_string_append_printf(told, "%s%s:%s", told->len ? "; " : "these lines never ran: ", file->path,
                                   unrun);
        }
    }
    if (count > MOST_FILES_NAMED) {
        g_string_append_printf(told, "; and others in %d more files", count - MOST_FILES_NAMED);
    }
}

char *require_shortfall(const char *row_text, const boundary *reached) {
    g_auto(required_row) row = {0};
    g_autoptr(GString) told = g_string_new(NULL);
    scanner text = scan_start(row_text, strlen(row_text));
    /* A stored row may be of a later release, or of code that has changed since. */
    if (!row_read(&text, &row, NULL) || !scan_ended(&text)) {
        g_string_append(told, "this version of brink cannot read the row");
    } else if (!applies(&row, reached)) {
        g_string_append(told, "the report has no such quantity or lines");
    } else if (row.kind == ROW_LINES) {
        tell_lines(told, &row, reached);
    } else {
        tell_quantity(told, &row, find_quantity(reached, row.subject));
    }
    g_autofree char *sentence =
        g_strdup_printf("%s does not meet '%s': %s", reached->target, row_text, told->str);
    return told->len ? text_plain(sentence) : NULL;
}

GStrv require_unmet(const GPtrArray *boundaries) {
    g_autoptr(GStrvBuilder) sentences = g_strv_builder_new();
    for (unsigned i = 0; i < boundaries->len; i++) {
        const boundary *reached = boundaries->pdata[i];
        for (unsigned j = 0; j < reached->required->len; j++) {
            g_autofree char *sentence = require_shortfall(reached->required->pdata[j], reached);
            if (sentence) {
                g_strv_builder_add(sentences, sentence);
            }
        }
    }
    return g_strv_builder_end(sentences);
}

bool require_enforce(const GPtrArray *boundaries, GError **error) {
    g_auto(GStrv) unmet = require_unmet(boundaries);
    for (GStrv sentence = unmet; *sentence; sentence++) {
        status_note("%s", *sentence);
    }
    return !*unmet ||
           fail_untested(error, "--require is not met: fuzz for longer, aim the search with --where, "
                                "or require less");
}
