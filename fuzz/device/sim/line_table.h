/* The exact table of source lines that brink-lower leaves in each half of each source file. A mark is a byte
 * that the code sets when it enters a stretch of instructions, and it stands for that stretch's lines. */
#ifndef BRINK_DEVICE_SIM_LINE_TABLE_H
#define BRINK_DEVICE_SIM_LINE_TABLE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The symbol of a sim_line_table: the unit's, then "host" or "device". Another layout needs another name. */
#define LINE_TABLE_SYMBOL "%s_%s_lines_1"

/* The GVariant type of a description. Symbols are hashes of names, and mean the same in all halves.
 *   files:   path, SHA-256 of its contents
 *   lines:   file, number, function, text
 *   marks:   the lines of each
 *   symbols: the symbol, whether it is a kernel, the marks in its code, the symbols that it refers to
 *   roots:   a target's name and a symbol that it was registered with; "" for code that is no target's */
#define LINE_TABLE_TYPE "(a(ss)a(uuss)aaua(tbauat)a(st))"
enum { TABLE_FILES, TABLE_LINES, TABLE_MARKS, TABLE_SYMBOLS, TABLE_ROOTS };

enum { MARK_PAGE_BYTES = 4096 };

typedef struct {
    uint8_t *marks; /* whole pages, so that other memory can be mapped in their place */
    uint64_t mark_bytes;
    const void *description;
    uint64_t description_bytes;
} sim_line_table;

/* Adds the tables of a loaded module, unless they are among `tables`. False if it has none. */
bool line_tables_find(void *module, GPtrArray *tables);

/* From now on this process, and those that it forks, set the table's marks in `shared`, which came from
 * shared_new. That costs nothing for each case, and no crash loses a mark. The pages move, so
 * only other processes still find them at `shared`. */
void line_table_share(const sim_line_table *table, uint8_t *shared);

/* What runs between these two leaves no mark in shared memory. */
void line_tables_pause(void);
void line_tables_resume(void);

#endif
