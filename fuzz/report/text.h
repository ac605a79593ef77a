/* Quotes users' text for each place in which it is shown, so that it stays text there.
 * Every function returns a new string. */
#ifndef BRINK_REPORT_TEXT_H
#define BRINK_REPORT_TEXT_H

#include <glib.h>
#include <stdint.h>

/* One line of valid UTF-8: bytes that are invalid, or that steer a terminal, a CI runner or the text's
 * direction, become
 * \xNN. */
char *text_plain(const char *text);

/* The same for text that starts a line of output, where GitHub Actions obeys "::" after any white space. */
char *text_line_start(const char *text);

/* One word of a shell command, on one line. */
char *text_shell(const char *word);

/* A shell command of these words, which end with NULL. */
char *text_command(const char *const *words);

/* A C string literal, with its quotes. */
char *text_literal(const char *text);

/* Markdown: running text, a code span that may stand in a table, and a fenced block of whole lines. */
char *text_prose(const char *text);
char *text_code(const char *text, gboolean in_table);
char *text_block(const char *language, const char *lines);

/* Appends HTML or XML. The format is ours and has only %s, whose texts may be NULL and are quoted to stand in
 * an element or an attribute. */
void text_markup(GString *markup, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* "1,234,567" and "16.0 GiB". */
char *text_count(int64_t count);
char *text_bytes(int64_t bytes);

/* A file's name: the first `most` bytes, with a '-' for each that is no letter, digit or '_'. */
char *text_file_name(const char *text, size_t most);

/* A path as the user would type it: relative if it lies under the working folder. */
char *text_path(const char *path);

/* Appends one // comment line, indented as the format is. No text can end it or splice the next line on. */
void text_comment(GString *source, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Hands a string to `pool`, a GPtrArray that frees with g_free, and returns it. */
const char *text_keep(GPtrArray *pool, char *text);

#endif
