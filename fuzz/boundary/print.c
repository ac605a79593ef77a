/* The table on a terminal. It is cut to a size that is read at a glance, and says what it leaves out. */
#include "boundary/record.h"

#include "report/json.h"
#include "report/text.h"

#include <inttypes.h>

enum {
    MOST_ROWS = 12,
    MOST_FUNCTIONS = 8,
    MOST_NAME_WIDTH = 30,
    LINE_WIDTH = 110,
    NEAR = 9999,
    SIDE_WIDTH = 16
};

/* Quantities whose cells are all alike. */
typedef struct {
    char cells[LIMIT_COUNT][2][SIDE_WIDTH];
    bool has_gap; /* a side that was not tested although it may be */
    bool is_hidden;
    GPtrArray *names;
} table_row;

static const char *const SIDE_WORDS[] = {[SIDE_DECLINED] = "declined",
                                         [SIDE_INCONCLUSIVE] = "unsure",
                                         [SIDE_SKIPPED] = "skipped",
                                         [SIDE_NEVER_REACHED] = "never",
                                         [SIDE_RULED_OUT] = "."};

/* A far value is rounded away from the limit, so that it never looks nearer than it is. */
static void write_side(char cell[SIDE_WIDTH], side told, int64_t limit) {
    const char *mark = told.state == SIDE_FAILED ? "!" : "";
    if (!side_is_tested(told)) {
        g_strlcpy(cell, SIDE_WORDS[told.state], SIDE_WIDTH);
    } else if (llabs(told.nearest - limit) <= NEAR) {
        g_snprintf(cell, SIDE_WIDTH, "%+" PRId64 "%s", told.nearest - limit, mark);
    } else if (told.nearest <= NEAR) {
        g_snprintf(cell, SIDE_WIDTH, "%" PRId64 "%s", told.nearest, mark);
    } else {
        const double tenths = log2((double)told.nearest) * 10;
        g_snprintf(cell, SIDE_WIDTH, "2^%g%s", (told.nearest < limit ? floor(tenths) : ceil(tenths)) / 10,
                   mark);
    }
}

static void clear_row(void *cleared) {
    g_ptr_array_unref(((table_row *)cleared)->names);
}

static void add_row(GArray *rows, const quantity_record *measured) {
    table_row added = {.is_hidden = true};
    for (int limit = 0; limit < LIMIT_COUNT; limit++) {
        for (int above = 0; above < 2; above++) {
            const side told = limit_side(measured, limit, above);
            write_side(added.cells[limit][above], told, BOUNDARY_LIMITS[limit]);
            added.has_gap |= !side_is_tested(told) && told.state != SIDE_RULED_OUT;
        }
    }
    unsigned place = 0;
    while (place < rows->len &&
           memcmp(g_array_index(rows, table_row, place).cells, added.cells, sizeof added.cells) != 0) {
        place++;
    }
    if (place == rows->len) {
        added.names = g_ptr_array_new_with_free_func(g_free);
        g_array_append_val(rows, added);
    }
    g_ptr_array_add(g_array_index(rows, table_row, place).names, text_line_start(measured->name));
}

static bool is_numbered_axis(const char *name) {
    return strchr(name, '[') && !strstr(name, "[-");
}

/* Single axes come last, so they are the first to be left out. One that cannot reach any limit has no row. */
static GArray *make_rows(const boundary *reached) {
    GArray *rows = g_array_new(false, false, sizeof(table_row));
    g_array_set_clear_func(rows, clear_row);
    for (int axes = 0; axes < 2; axes++) {
        for (unsigned i = 0; i < reached->quantities->len; i++) {
            const quantity_record *measured = &g_array_index(reached->quantities, quantity_record, i);
            if (is_numbered_axis(measured->name) == axes &&
                limit_side(measured, 0, true).state != SIDE_RULED_OUT) {
                add_row(rows, measured);
            }
        }
    }
    return rows;
}

typedef struct {
    int name, sides[LIMIT_COUNT][2];
} column_widths;

static column_widths measure_columns(const table_row *rows, unsigned count) {
    column_widths widths = {0};
    for (const table_row *row = rows; row < rows + count; row++) {
        widths.name = CLAMP((int)strlen(row->names->pdata[0]), widths.name, MOST_NAME_WIDTH);
        for (int limit = 0; limit < LIMIT_COUNT; limit++) {
            for (int above = 0; above < 2; above++) {
                widths.sides[limit][above] =
                    MAX(MAX(widths.sides[limit][above], 2), (int)strlen(row->cells[limit][above]));
            }
        }
    }
    return widths;
}

static void print_line(const reporter *out, GString *line) {
    fprintf(out->stream, "%s\n", g_strchomp(line->str));
    g_string_truncate(line, 0);
}

static void append_side(const reporter *out, GString *line, const char *cell, int width) {
    const char *colour = !out->colour             ? NULL
                         : strchr(cell, '!')      ? "1;31"
                         : g_ascii_isalpha(*cell) ? "1;33"
                                                  : NULL;
    if (colour) {
        g_string_append_printf(line, "\033[%sm%*s\033[0m", colour, width, cell);
    } else {
        g_string_append_printf(line, "%*s", width, cell);
    }
}

static void print_row(const reporter *out, const table_row *row, const column_widths *widths) {
    g_autoptr(GString) line = g_string_new(NULL);
    const char *name = row->names->pdata[0];
    if ((int)strlen(name) > widths->name) {
        fprintf(out->stream, "  %s\n", name);
        name = "";
    }
    g_string_printf(line, "  %-*s", widths->name, name);
    for (int limit = 0; limit < LIMIT_COUNT; limit++) {
        g_string_append(line, "  ");
        append_side(out, line, row->cells[limit][0], widths->sides[limit][0]);
        g_string_append_c(line, '|');
        append_side(out, line, row->cells[limit][1], -widths->sides[limit][1]);
    }
    print_line(out, line);
    unsigned named = 1;
    for (; named < row->names->len && line->len + strlen(row->names->pdata[named]) < LINE_WIDTH - 20;
         named++) {
        g_string_append_printf(line, "%s%s", named == 1 ? "    likewise " : ", ",
                               (const char *)row->names->pdata[named]);
    }
    if (named < row->names->len) {
        g_string_append_printf(line, "%s and %u more", line->len ? "" : "   ", row->names->len - named);
    }
    if (line->len) {
        print_line(out, line);
    }
}

static void print_legend(const reporter *out, const table_row *rows, unsigned count) {
    static const char *const meanings[][2] = {
        {"!", "! failed"}, {"unsure", "unsure: only inconclusive"}, {"never", "never: never reached"}};
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GString) cells = g_string_new(NULL);
    for (const table_row *row = rows; row < rows + count; row++) {
        for (int limit = 0; limit < LIMIT_COUNT; limit++) {
            g_string_append_printf(cells, " %s %s ", row->cells[limit][0], row->cells[limit][1]);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        if (strstr(cells->str, meanings[i][0])) {
            g_string_append_printf(line, "   %s", meanings[i][1]);
        }
    }
    if (strstr(cells->str, " . ")) {
        g_string_append(line, "   . ruled out by the preconditions");
    }
    if (line->len) {
        fprintf(out->stream, "%s\n", line->str + 1);
    }
}

static int by_being_hidden(const void *left, const void *right) {
    return ((const table_row *)left)->is_hidden - ((const table_row *)right)->is_hidden;
}

/* Moves the rows that are shown to the front, in their order, and returns how many. Those with an untested
 * side have the first claim, unless they are of a single axis. */
static unsigned choose_rows(GArray *all) {
    table_row *rows = (table_row *)all->data;
    unsigned count = 0;
    for (int round = 0; round < 2; round++) {
        for (table_row *row = rows; row < rows + all->len && count < MOST_ROWS; row++) {
            if (row->is_hidden && (round || (row->has_gap && !is_numbered_axis(row->names->pdata[0])))) {
                row->is_hidden = false;
                count++;
            }
        }
    }
    g_array_sort(all, by_being_hidden);
    return count;
}

static void print_hidden(const reporter *out, const table_row *first, const table_row *end) {
    unsigned hidden = 0;
    unsigned with_gaps = 0;
    const char *example = NULL;
    for (const table_row *row = first; row < end; row++) {
        hidden += row->names->len;
        with_gaps += row->has_gap ? row->names->len : 0;
        example = example || !row->has_gap ? example : row->names->pdata[0];
    }
    if (example) {
        fprintf(out->stream, "  and %u more in --json, %u with an untested side, such as %s\n", hidden,
                with_gaps, example);
    } else if (hidden) {
        fprintf(out->stream, "  and %u more in --json, none with an untested side\n", hidden);
    }
}

static void print_quantities(const reporter *out, const boundary *reached) {
    g_autoptr(GArray) all = make_rows(reached);
    if (!all->len) {
        fprintf(out->stream, "  no quantity can reach 2^16\n");
        return;
    }
    const unsigned count = choose_rows(all);
    const table_row *rows = (const table_row *)all->data;
    const column_widths widths = measure_columns(rows, count);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "  %*s", widths.name, "");
    for (int limit = 0; limit < LIMIT_COUNT; limit++) {
        g_string_append_printf(line, "  %*s^%-*d", widths.sides[limit][0], "2", widths.sides[limit][1],
                               __builtin_ctzll(BOUNDARY_LIMITS[limit]));
    }
    print_line(out, line);
    for (unsigned i = 0; i < count; i++) {
        print_row(out, &rows[i], &widths);
    }
    print_hidden(out, rows + count, rows + all->len);
    print_legend(out, rows, count);
}

static bool any_line_ran(const file_record *file, const char *function) {
    bool ran = false;
    for (unsigned i = 0; i < file->lines->len; i++) {
        const line_record *line = &g_array_index(file->lines, line_record, i);
        ran |= line->ran && line->function == function;
    }
    return ran;
}

/* Appends a line for each function with lines that never ran, while there is room, and counts all of them. */
static void list_functions(const file_record *file, GString *listed, int *count) {
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < file->lines->len; i++) {
        const line_record *line = &g_array_index(file->lines, line_record, i);
        if (line->ran || !g_hash_table_add(done, (char *)line->function) || (*count)++ >= MOST_FUNCTIONS) {
            continue;
        }
        g_autofree char *unrun = file_describe_unrun(file, ANY_VALUE, line->function);
        g_autofree char *whole =
            g_strdup_printf("%s:%s (%s %s)", file->path, unrun,
                            any_line_ran(file, line->function) ? "in" : "all of", line->function);
        g_autofree char *plain = text_line_start(whole);
        g_string_append_printf(listed, "    %s\n", plain);
    }
}

static void print_lines(const reporter *out, const boundary *reached) {
    if (reached->lines_unknown) {
        g_autofree char *why = text_plain(reached->lines_unknown);
        fprintf(out->stream, "  which lines ran is unknown: %s\n", why);
        return;
    }
    unsigned total = 0;
    unsigned unrun = 0;
    int functions = 0;
    g_autoptr(GString) listed = g_string_new(NULL);
    /* Files under the working folder are the user's own, and come before those of libraries. */
    for (int absolute = 0; absolute < 2; absolute++) {
        for (unsigned i = 0; i < reached->files->len; i++) {
            const file_record *file = reached->files->pdata[i];
            if (g_path_is_absolute(file->path) != absolute) {
                continue;
            }
            list_functions(file, listed, &functions);
            total += file->lines->len;
            for (unsigned j = 0; j < file->lines->len; j++) {
                unrun += !g_array_index(file->lines, line_record, j).ran;
            }
        }
    }
    if (!unrun) {
        fprintf(out->stream, "  all %u lines ran\n", total);
        return;
    }
    fprintf(out->stream, "  %u of %u lines never ran:\n%s", unrun, total, listed->str);
    if (functions > MOST_FUNCTIONS) {
        fprintf(out->stream, "    and others in %d more functions, which --json lists\n",
                functions - MOST_FUNCTIONS);
    }
}

void boundary_print(const reporter *out, const boundary *reached) {
    if (out->json) {
        json_print(out->stream, boundary_to_json(reached));
        return;
    }
    g_autofree char *name = text_plain(reached->target);
    fprintf(out->stream, "boundaries of %s%s: the nearest values tested, below|from each limit\n", name,
            reached->is_resumed ? ", with earlier runs of this build" : "");
    print_quantities(out, reached);
    print_lines(out, reached);
    fflush(out->stream);
}
