/* Reads rows with the scanner of cases and preconditions, so that numbers, spaces and comments are the same.
 */
#include "boundary/row.h"

void row_clear(required_row *row) {
    g_free(row->text);
    g_free(row->subject);
}

static bool read_number(scanner *text, const char *name, int64_t *value, GError **error) {
    return scan_value(text, &(field_declaration){.name = name, .kind = FIELD_INTEGER}, value, error) &&
           (*value >= 0 || fail(error, "%s cannot be negative", name));
}

static bool is_limit(int64_t value) {
    return boundary_zone(value) != boundary_zone(value - 1);
}

static bool read_around(scanner *text, required_row *row, GError **error) {
    row->kind = ROW_AROUND;
    row->distance = INT64_MAX;
    if (!read_number(text, "the limit", &row->value, error)) {
        return false;
    }
    if (!is_limit(row->value)) {
        return fail(error,
                    "@ takes 2^16, 2^24, 2^30, 2^31 or 2^32; for another number, write one row with < and "
                    "one with >=");
    }
    return !scan_take(text, '~') ||
           (read_number(text, "the distance", &row->distance, error) &&
            (row->distance > 0 || fail(error, "no value below a limit is nearer than 1; write ~1")));
}

static bool read_test(scanner *text, required_row *row, GError **error) {
    if (scan_take(text, '@')) {
        return read_around(text, row, error);
    }
    row->kind = scan_take(text, '>') ? ROW_AT_LEAST : scan_take(text, '<') ? ROW_AT_MOST : ROW_EQUAL;
    const bool equals = scan_take(text, '=');
    if (row->kind == ROW_EQUAL && !equals) {
        return fail(
            error,
            "it needs one of >= > <= < = or @, as in %s>=2^32 or %s@2^31; for a file, write lines=FILE",
            row->subject, row->subject);
    }
    if (row->kind == ROW_EQUAL) {
        scan_take(text, '=');
    }
    if (!read_number(text, "the right side", &row->value, error)) {
        return false;
    }
    if (row->kind == ROW_EQUAL) {
        return is_limit(row->value) || (row->value < INT64_MAX && is_limit(row->value + 1)) ||
               fail(error,
                    "= takes 2^16, 2^24, 2^30, 2^31 or 2^32, or one less; for another number, use >= or <=");
    }
    return equals ||
           (!__builtin_add_overflow(row->value, row->kind == ROW_AT_LEAST ? 1 : -1, &row->value) &&
            row->value >= 0) ||
           fail(error, "no size meets it");
}

static bool read_quantity(scanner *text, token first, required_row *row, GError **error) {
    GString *name = g_string_new_len(first.start, (gssize)first.length);
    if (scan_take(text, '.')) {
        const token property = scan_word(text);
        g_string_append_c(name, '.');
        g_string_append_len(name, property.start, (gssize)property.length);
    }
    int axis = WHOLE_LIST;
    const bool good = scan_entry(text, BRINK_MAX_RANK, &axis);
    if (axis != WHOLE_LIST) {
        g_string_append_printf(name, "[%d]", axis);
    }
    row->subject = g_string_free(name, false);
    return good ? read_test(text, row, error)
                : fail(error, "there is no such axis; write [-1], or one from [0] to [%d]",
                       BRINK_MAX_RANK - 1);
}

/* A path ends at a space, a separator or the colon before its lines, unless it stands in quotes. */
static bool read_path(scanner *text, required_row *row, token *path, GError **error) {
    const char quote = scan_peek(text);
    const bool quoted = quote == '"' || quote == '\'';
    const char *start = text->at += quoted;
    while (text->at < text->end && (quoted ? *text->at != quote : !strchr(" \t\r\n,;:", *text->at))) {
        text->at++;
    }
    const char *end = text->at;
    *path = (token){start - quoted, (size_t)(end - start) + quoted};
    while (end - start > 2 && start[0] == '.' && start[1] == '/') {
        start += 2;
    }
    row->subject = g_strndup(start, (size_t)(end - start));
    if (quoted && !scan_take(text, quote)) {
        return fail(error, "the quote before its file is not closed");
    }
    return *row->subject || fail(error, "it names no file; write lines=FILE, or just lines for every file");
}

/* Plain digits, since "10-80" is no difference here. */
static bool read_line_number(scanner *text, int64_t *number) {
    const token digits = scan_word(text);
    g_autofree char *copy = g_strndup(digits.start, digits.length);
    return g_ascii_string_to_signed(copy, 10, 1, INT_MAX, number, NULL);
}

static bool read_lines(scanner *text, required_row *row, token *path, GError **error) {
    row->kind = ROW_LINES;
    row->numbers = ANY_VALUE;
    if (!scan_take(text, '=') && !scan_take(text, ':')) {
        row->subject = g_strdup("");
        return true;
    }
    if (!read_path(text, row, path, error)) {
        return false;
    }
    if (!scan_take(text, ':')) {
        return true;
    }
    bool good = read_line_number(text, &row->numbers.least);
    row->numbers.most = row->numbers.least;
    good = good && (!scan_take(text, '-') || read_line_number(text, &row->numbers.most));
    return (good && !interval_is_empty(row->numbers)) ||
           fail(error, "write its lines as FILE:12 or FILE:12-80");
}

/* An operator may call a quantity `lines`, and a number after the word tells it from the lines of a file. */
static bool is_about_lines(token name, scanner rest) {
    if (!token_is(name, "lines") || (scan_peek(&rest) && strchr(".<>@", scan_peek(&rest)))) {
        return false;
    }
    int64_t number = 0;
    return !scan_take(&rest, '=') || scan_integer(&rest, &number) != SCAN_DONE || scan_peek(&rest) == '/';
}

/* The row as it was written, less the spaces and comments that are not in a path. */
static char *written_text(scanner whole, token path) {
    GString *text = g_string_new(NULL);
    while (!scan_ended(&whole)) {
        const size_t length = whole.at == path.start ? path.length : 1;
        g_string_append_len(text, whole.at, (gssize)length);
        whole.at += length;
    }
    return g_string_free(text, false);
}

bool row_read(scanner *text, required_row *row, GError **error) {
    scan_peek(text);
    const scanner start = *text;
    const token name = scan_word(text);
    token path = {text->end, 0};
    const bool good =
        name.length == 0
            ? fail(error, "it must start with a name, as in input.bytes>=2^32 or lines=kernel.cu")
        : is_about_lines(name, *text) ? read_lines(text, row, &path, error)
                                      : read_quantity(text, name, row, error);
    if (!good) {
        g_autofree char *shown = scan_excerpt(start);
        g_prefix_error(error, "row '%s': ", shown);
        return false;
    }
    row->text = written_text((scanner){start.at, text->at}, path);
    if (!scan_take(text, ',')) {
        scan_take(text, ';');
    }
    return true;
}
