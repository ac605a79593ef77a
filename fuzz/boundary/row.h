/* One row of --require, as it was written. Whether its quantity or file exists is for the gate to say. */
#ifndef BRINK_BOUNDARY_ROW_H
#define BRINK_BOUNDARY_ROW_H

#include "boundary/record.h"
#include "case/scanner.h"

typedef enum {
    ROW_AT_LEAST, /* input.bytes>=2^32 */
    ROW_AT_MOST,  /* input.bytes<2^16 */
    ROW_EQUAL,    /* input.bytes=2^31-1 */
    ROW_AROUND,   /* input.bytes@2^31~4096 */
    ROW_LINES     /* lines=kernel.cu:10-80 */
} row_kind;

typedef struct {
    char *text; /* reads back as the same row */
    row_kind kind;
    char *subject;    /* a quantity's name, or the end of a path, which is empty for every file */
    int64_t value;    /* a bound that is itself inside, or the limit */
    int64_t distance; /* from the limit, at which a side's nearest value may lie */
    interval numbers; /* of the lines */
} required_row;

void row_clear(required_row *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(required_row, row_clear)

/* Reads a row and the separator after it. `row` starts as zeros, and needs clearing even on failure. */
bool row_read(scanner *text, required_row *row, GError **error);

#endif
