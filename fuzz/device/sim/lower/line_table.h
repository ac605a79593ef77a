/* Writes the exact table of lines that device/sim/line_table.h describes. The steps are in their order. */
#ifndef BRINK_DEVICE_SIM_LOWER_LINE_TABLE_H
#define BRINK_DEVICE_SIM_LOWER_LINE_TABLE_H

#include "lower.h"

/* line_marks.c, before any pass: `chunk = 1024;` is about to leave no instruction, and is still a line. */
void note_assignments(void);

/* line_symbols.c, before any check is added: what refers to what. */
void note_symbols(void);

/* line_marks.c */
void mark_lines(const function_facts *facts);
void describe_lines(const char *unit);

/* line_symbols.c: those two members of the description. `marks` has a GVariant for each marked function. */
GVariant *described_symbols(GHashTable *marks);
GVariant *described_roots(void);

/* sites.c. The strings last, and `file` is NULL for a place that is not in the code under test. */
typedef struct {
    const char *file, *function, *text;
    unsigned line;
} source_place;
source_place place_of(LLVMMetadataRef location);

#endif
