/* The lines of a text file that people edit, as any editor saves it. */
#ifndef BRINK_CASE_LINES_H
#define BRINK_CASE_LINES_H

#include "case/scanner.h"

enum { LINES_MAX_BYTES = 64 << 20 };

/* Takes a line without its ending. `number` counts from 1. */
typedef bool line_function(scanner line, int number, void *context, GError **error);

/* Hands over each line, until one fails. A line may have `longest` bytes. `kind` is what messages call the
 * file, as in "a case file". An error starts with the path, and the line if it has one. */
bool lines_read(const char *path, const char *kind, size_t longest, line_function *take, void *context,
                GError **error);

#endif
