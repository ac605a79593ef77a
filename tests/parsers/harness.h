/* What the harnesses of the parsers share. Each aborts when a property of its parsers is broken. */
#ifndef BRINK_TESTS_PARSERS_HARNESS_H
#define BRINK_TESTS_PARSERS_HARNESS_H

#include "base/error.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A refusal is one line of UTF-8. */
void assert_one_line(const GError *error);

/* A folder that is removed when the process exits, and the interned path of a file that is written there. */
const char *scratch_folder(void);
const char *scratch_file(const char *name, const void *data, size_t size);

/* Whether the text may name a device, which a parser that follows paths would read without end. */
bool names_device(const char *text);

/* A new string: the text as another editor saves it, with a byte-order mark, CRLF and blanks at the ends. */
char *saved_on_windows(const char *text);

#endif
