/* Quoting for terminals, shells, C and Markdown. */
#include "report/text.h"

#include <inttypes.h>
#include <stdbool.h>

static bool is_shown(gunichar character) {
    return g_unichar_validate(character) && g_unichar_isprint(character) &&
           g_unichar_type(character) != G_UNICODE_LINE_SEPARATOR &&
           g_unichar_type(character) != G_UNICODE_PARAGRAPH_SEPARATOR;
}

/* GitHub Actions and Azure Pipelines obey these anywhere in a line of their log. */
static bool starts_command(const char *text) {
    return *text == '#' && (g_str_has_prefix(text, "##[") || g_str_has_prefix(text, "##vso["));
}

/* Copies the text, with \xNN for each byte that is not shown and a backslash before each of `special`. */
static char *escape(const char *text, const char *special) {
    GString *escaped = g_string_new(NULL);
    while (*text) {
        if (!is_shown(g_utf8_get_char_validated(text, -1)) || starts_command(text)) {
            g_string_append_printf(escaped, "\\x%02x", (unsigned char)*text++);
            continue;
        }
        if (strchr(special, *text)) {
            g_string_append_c(escaped, '\\');
        }
        const char *next = g_utf8_next_char(text);
        g_string_append_len(escaped, text, next - text);
        text = next;
    }
    return g_string_free(escaped, false);
}

char *text_plain(const char *text) {
    return escape(text, "");
}

char *text_line_start(const char *text) {
    g_autofree char *escaped = text_plain(text);
    const char *first = escaped;
    while (g_unichar_isspace(g_utf8_get_char(first))) {
        first = g_utf8_next_char(first);
    }
    if (!g_str_has_prefix(first, "::")) {
        return g_steal_pointer(&escaped);
    }
    return g_strdup_printf("%.*s\\x3a%s", (int)(first - escaped), escaped, first + 1);
}

char *text_shell(const char *word) {
    static const char harmless[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=/.,:@%";
    if (*word && !word[strspn(word, harmless)]) {
        return g_strdup(word);
    }
    g_autofree char *plain = text_plain(word);
    if (g_str_equal(plain, word)) {
        return g_shell_quote(word);
    }
    g_autofree char *escaped = escape(word, "\\'");
    return g_strdup_printf("$'%s'", escaped);
}

char *text_command(const char *const *words) {
    GString *command = g_string_new(NULL);
    for (; *words; words++) {
        g_autofree char *word = text_shell(*words);
        g_string_append_printf(command, "%s%s", command->len ? " " : "", word);
    }
    return g_string_free(command, false);
}

char *text_literal(const char *text) {
    g_autofree char *escaped = g_strescape(text, NULL);
    GString *literal = g_string_new(escaped);
    g_string_replace(literal, "?", "\\?", 0); /* no trigraphs */
    g_string_prepend_c(literal, '"');
    g_string_append_c(literal, '"');
    return g_string_free(literal, false);
}

/* GitHub looks for mentions, issues, addresses and emoji after it has undone the backslashes, but not in
 * code.
 */
char *text_prose(const char *text) {
    if (g_regex_match_simple("@|#\\d|gh-\\d|://|www\\.|:\\w+:", text, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
        return text_code(text, false);
    }
    g_autofree char *plain = text_plain(text);
    return escape(plain, "\\`*_[]<>&|#~$!@");
}

/* More backticks than any run of them in the text, and at least `least`. */
static char *fence_for(const char *text, size_t least) {
    for (const char *run = strchr(text, '`'); run; run = strchr(run + 1, '`')) {
        least = MAX(least, strspn(run, "`") + 1);
    }
    return g_strnfill(least, '`');
}

char *text_code(const char *text, gboolean in_table) {
    g_autofree char *plain = escape(text, in_table ? "|" : "");
    g_autofree char *fence = fence_for(plain, 1);
    const char *padding = fence[1] || !*plain ? " " : "";
    return g_strconcat(fence, padding, plain, padding, fence, NULL);
}

char *text_block(const char *language, const char *lines) {
    g_autofree char *valid = g_utf8_make_valid(lines, -1);
    g_autofree char *fence = fence_for(valid, 3);
    return g_strdup_printf("%s%s\n%s\n%s\n", fence, language, g_strchomp(valid), fence);
}

void text_markup(GString *markup, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *slot; (slot = strchr(format, '%')); format = slot + strlen("%s")) {
        g_assert(slot[1] == 's');
        const char *text = va_arg(arguments, const char *);
        g_autofree char *plain = text_plain(text ? text : "");
        g_autofree char *escaped = g_markup_escape_text(plain, -1);
        g_string_append(g_string_append_len(markup, format, slot - format), escaped);
    }
    va_end(arguments);
    g_string_append(markup, format);
}

char *text_count(int64_t count) {
    GString *digits = g_string_new(NULL);
    g_string_printf(digits, "%" PRId64, count);
    for (gssize at = (gssize)digits->len - 3; at > (count < 0); at -= 3) {
        g_string_insert_c(digits, at, ',');
    }
    return g_string_free(digits, false);
}

char *text_bytes(int64_t bytes) {
    GString *size = g_string_new(NULL);
    g_autofree char *formatted = g_format_size_full((guint64)bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_string_assign(size, formatted);
    g_string_replace(size, "\u00a0", " ", 0);
    return g_string_free(size, false);
}

char *text_file_name(const char *text, size_t most) {
    return g_strcanon(g_strndup(text, most), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '-');
}

char *text_path(const char *path) {
    if (!g_path_is_absolute(path)) {
        return g_strdup(path);
    }
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *here = g_get_current_dir();
    const size_t length = strlen(here);
    const bool below = g_str_has_prefix(whole, here) && whole[length] == '/';
    return g_strdup(below ? whole + length + 1 : whole);
}

void text_comment(GString *source, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const int indent = (int)strspn(format, " ");
    g_autofree char *plain = g_strchomp(text_plain(text + indent));
    const bool splices = g_str_has_suffix(plain, "\\") || g_str_has_suffix(plain, "?\?/");
    g_string_append_printf(source, "%*s//%s%s%s\n", indent, "", *plain ? " " : "", plain, splices ? "." : "");
}

const char *text_keep(GPtrArray *pool, char *text) {
    g_ptr_array_add(pool, text);
    return text;
}
