/* Reads a text file in time and memory that grow with its size and stop at a limit. */
#include "case/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Reads by pieces, so that a pipe works and an endless file ends at the limit. */
static bool read_contents(const char *path, const char *kind, GString *contents, GError **error) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return fail(error, "%s: cannot open it (%s); check the path", path, g_strerror(errno));
    }
    char piece[1 << 16];
    ssize_t count = 0;
    while (contents->len <= LINES_MAX_BYTES && (count = read(file, piece, sizeof piece)) > 0) {
        g_string_append_len(contents, piece, count);
    }
    const int cause = count < 0 ? errno : 0;
    close(file);
    if (cause) {
        return fail(error, "%s: cannot read it (%s); name %s", path, g_strerror(cause), kind);
    }
    return contents->len <= LINES_MAX_BYTES ||
           fail(error, "%s: %s may have %d MiB; split it", path, kind, LINES_MAX_BYTES >> 20);
}

static bool check_encoding(const char *path, const char *kind, const GString *contents, GError **error) {
    const char *text = contents->str;
    const bool marked = g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff");
    if (marked ||
        (contents->len >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3])) {
        return fail(error, "%s: it is saved as UTF-16; save it as UTF-8", path);
    }
    return strlen(text) == contents->len ||
           fail(error, "%s: it holds zero bytes, so it is not text; name %s", path, kind);
}

bool lines_read(const char *path, const char *kind, size_t longest, line_function *take, void *context,
                GError **error) {
    g_autoptr(GString) contents = g_string_new(NULL);
    if (!read_contents(path, kind, contents, error) || !check_encoding(path, kind, contents, error)) {
        return false;
    }
    const char *at = contents->str + (g_str_has_prefix(contents->str, "\xef\xbb\xbf") ? 3 : 0);
    for (int number = 1; *at; number++) {
        const size_t length = strcspn(at, "\r\n");
        if (length > longest) {
            return fail(error,
                        "%s:%d: the line has %zu bytes, and may have %zu; put each case on its own line",
                        path, number, length, longest);
        }
        if (!take(scan_start(at, length), number, context, error)) {
            g_prefix_error(error, "%s:%d: ", path, number);
            return false;
        }
        at += length;
        at += at[0] == '\r' && at[1] == '\n' ? 2 : at[0] != '\0';
    }
    return true;
}
