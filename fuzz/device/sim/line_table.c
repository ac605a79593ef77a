/* Finds a module's line tables, and maps shared memory over their marks. */
#include "device/sim/line_table.h"

#include <dlfcn.h>
#include <errno.h>
#include <sys/mman.h>

/* The shared memory of each table that has some. */
static GHashTable *sharing;

static bool find_half(void *module, unsigned unit, const char *half, GPtrArray *tables) {
    g_autofree char *unit_name = g_strdup_printf("brink_unit_%u", unit);
    g_autofree char *name = g_strdup_printf(LINE_TABLE_SYMBOL, unit_name, half);
    void *table = dlsym(module, name);
    if (table && !g_ptr_array_find(tables, table, NULL)) {
        g_ptr_array_add(tables, table);
    }
    return table;
}

bool line_tables_find(void *module, GPtrArray *tables) {
    unsigned unit = 0;
    for (; module && find_half(module, unit, "host", tables); unit++) {
        find_half(module, unit, "device", tables);
    }
    return unit > 0;
}

/* Leaves private zeros where the pages were, so that nothing else is given that place. */
static void move_pages(void *from, void *to, size_t bytes) {
    if (mremap(from, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, to) == MAP_FAILED ||
        mmap(from, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
            MAP_FAILED) {
        g_error("cannot map the marks of source lines: %s", g_strerror(errno));
    }
}

static void map_shared(void *table, void *shared, void *unused) {
    (void)unused;
    const sim_line_table *marked = table;
    move_pages(shared, marked->marks, marked->mark_bytes);
}

static void map_private(void *table, void *shared, void *unused) {
    (void)unused;
    const sim_line_table *marked = table;
    move_pages(marked->marks, shared, marked->mark_bytes);
}

void line_table_share(const sim_line_table *table, uint8_t *shared) {
    sharing = sharing ? sharing : g_hash_table_new(NULL, NULL);
    g_hash_table_insert(sharing, (void *)table, shared);
    map_shared((void *)table, shared, NULL);
}

void line_tables_pause(void) {
    if (sharing) {
        g_hash_table_foreach(sharing, map_private, NULL);
    }
}

void line_tables_resume(void) {
    if (sharing) {
        g_hash_table_foreach(sharing, map_shared, NULL);
    }
}
