/* A signature takes all lines of a function that read alike, and all of one line, for one bug. An identity
 * does not: it counts such lines, and cuts a line into the expressions that no arithmetic joins. */
#include "known/identity.h"

#include "report/pieces.h"
#include "report/text.h"

/* A new string that can stand on a line of a file, or NULL for no text. */
static char *printable(const char *text, size_t length) {
    g_autofree char *copy = g_strdelimit(g_strndup(text, length), "\t\r\v\f", ' ');
    return *g_strstrip(copy) ? text_plain(copy) : NULL;
}

static char *bare(const char *text) {
    g_autofree char *plain = text ? printable(text, strlen(text)) : NULL;
    g_autoptr(GString) kept = g_string_new(NULL);
    for (const char *at = plain; at && *at && !g_str_has_prefix(at, "//"); at++) {
        if (g_str_has_prefix(at, "/*")) {
            at = strstr(at + 2, "*/");
            if (!at) {
                break;
            }
            at++;
        } else if (*at != ' ') {
            g_string_append_c(kept, *at);
        }
    }
    return g_utf8_casefold(kept->str, -1);
}

bool identity_same_text(const char *one, const char *other) {
    g_autofree char *first = bare(one);
    g_autofree char *second = bare(other);
    return g_str_equal(first, second);
}

static char *folded(const char *name) {
    g_autofree char *plain = text_plain(name ? name : "");
    return g_utf8_casefold(g_strstrip(plain), -1);
}

bool identity_same_name(const char *one, const char *other) {
    g_autofree char *first = folded(one);
    g_autofree char *second = folded(other);
    return g_str_equal(first, second);
}

static bool divides_expressions(const char *text, int at) {
    const char here = text[at];
    const bool doubled = text[at + 1] == here || (at > 0 && text[at - 1] == here);
    const bool opens_block = here == '{' && (at == 0 || strchr(" \t)", text[at - 1]));
    return strchr(",;?", here) || opens_block || (here == ':' && !doubled) ||
           (doubled && (here == '&' || here == '|'));
}

/* Where the expression around `at` ends, in the direction `step`. A subscript is an expression of its own,
 * and so is each argument of a call that has several. */
static int expression_end(const char *text, int at, int step) {
    const char *opening = step > 0 ? "[({" : "])}";
    const char *closing = step > 0 ? "])}" : "[({";
    for (int depth = 0; at + step >= 0 && text[at + step]; at += step) {
        const char next = text[at + step];
        if (depth == 0 && (next == closing[0] || divides_expressions(text, at + step))) {
            break;
        }
        depth += strchr(opening, next) ? 1 : strchr(closing, next) && depth > 0 ? -1 : 0;
    }
    return at;
}

typedef struct {
    int first, last;
} stretch;

/* The operation's own character may open a cast, so the search for the end starts before it. */
static stretch blamed_stretch(const verdict *failure) {
    const char *text = failure->blamed.text;
    const int length = (int)strlen(text);
    const int at = failure->blamed_column - 1;
    if (at < 0 || at >= length) {
        return (stretch){0, length - 1};
    }
    return (stretch){expression_end(text, at, -1), expression_end(text, at - 1, 1)};
}

static char *blamed_expression(const verdict *failure) {
    const char *text = failure->blamed.text;
    const stretch part = blamed_stretch(failure);
    g_autofree char *expression = printable(text + part.first, MAX(part.last + 1 - part.first, 0));
    g_autofree char *statement = g_strconcat(expression ? expression : "", ";", NULL);
    const bool is_whole = identity_same_text(text, expression) || identity_same_text(text, statement);
    return is_whole ? NULL : g_steal_pointer(&expression);
}

static bool defines(const piece *cut, const char *function) {
    return g_ptr_array_find_with_equal_func(cut->names, function, g_str_equal, NULL);
}

/* Counts in the definition that holds the line, and in its overloads. A module may have no source at hand. */
static char *count_twins(const source_line *site) {
    g_autofree char *source = NULL;
    if (!site->line || !g_file_test(site->file, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(site->file, &source, NULL, NULL)) {
        return NULL;
    }
    g_autoptr(GPtrArray) pieces = pieces_cut(source);
    int place = 0;
    int count = 0;
    for (unsigned i = 0; i < pieces->len; i++) {
        const piece *cut = pieces->pdata[i];
        g_auto(GStrv) lines = g_strsplit(cut->text, "\n", -1);
        const int length = (int)g_strv_length(lines) - g_str_has_suffix(cut->text, "\n");
        const bool holds = site->line >= cut->line && site->line < cut->line + length;
        for (int j = 0; j < length && (holds || defines(cut, site->function)); j++) {
            g_autofree char *text = g_strndup(g_strstrip(lines[j]), sizeof site->text - 1);
            count += identity_same_text(text, site->text);
            place = cut->line + j == site->line ? count : place;
        }
    }
    return count > 1 ? g_strdup_printf("%d of %d", place, count) : NULL;
}

identity identity_of(const verdict *failure) {
    const source_line *site = verdict_site(failure);
    g_autofree char *file = site->line ? g_path_get_basename(site->file) : g_strdup("");
    identity found = {.kind = g_strdup(kind_name(failure->kind)),
                      .file = printable(file, strlen(file)),
                      .function = printable(site->function, strlen(site->function)),
                      .twin = count_twins(site)};
    if (failure->blamed.line) {
        found.blamed = printable(site->text, strlen(site->text));
        found.expression = blamed_expression(failure);
    } else {
        found.shows = printable(site->text, strlen(site->text));
    }
    return found;
}

void identity_clear(identity *cleared) {
    char *texts[] = {cleared->kind,       cleared->file,  cleared->function, cleared->blamed,
                     cleared->expression, cleared->shows, cleared->twin};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_free(texts[i]);
    }
}

/* A function in another file is the same one only if the file that had it does not name it any more. */
static bool has_moved(const identity *written, const source_line *site) {
    g_autofree char *folder = g_path_get_dirname(site->file);
    g_autofree char *path = g_build_filename(folder, written->file, NULL);
    g_autofree char *source = NULL;
    return !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           (g_file_get_contents(path, &source, NULL, NULL) && !strstr(source, site->function));
}

/* One wrap has many symptoms, so the kind matters only where nothing is blamed. */
bool identity_explains(const identity *written, const verdict *failure) {
    g_auto(identity) now = identity_of(failure);
    return (written->blamed || identity_same_text(written->kind, now.kind)) &&
           identity_same_text(written->function, now.function) &&
           identity_same_text(written->blamed, now.blamed) &&
           identity_same_text(written->expression, now.expression) &&
           identity_same_text(written->shows, now.shows) && identity_same_text(written->twin, now.twin) &&
           (identity_same_name(written->file, now.file) ||
            (written->file && now.file && has_moved(written, verdict_site(failure))));
}

bool identity_is_shared(const verdict *one, const verdict *other) {
    const source_line *first = verdict_site(one);
    const source_line *second = verdict_site(other);
    if (!one->blamed.line != !other->blamed.line || first->line != second->line ||
        !g_str_equal(first->file, second->file) || !g_str_equal(first->function, second->function)) {
        return false;
    }
    return one->blamed.line ? blamed_stretch(one).first == blamed_stretch(other).first
                            : one->kind == other->kind;
}
