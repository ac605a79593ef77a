/* One file may hold several targets and an operator. A function's lines are left out only if this target does
 * not refer to it, however indirectly, and one of the others does. So a kernel that nothing launches stays.
 */
#include "boundary/lines.h"

#include "device/sim/line_table.h"
#include "report/text.h"

enum { USED_BY_TARGET = 1, USED_BY_OTHER_TARGET = 2, USED_BY_REST = 4 };

typedef struct {
    uint64_t name;
    GArray *references; /* of uint64_t */
    unsigned users;
} symbol;

static void free_symbol(void *freed) {
    g_array_unref(((symbol *)freed)->references);
    g_free(freed);
}

static void add_symbols(GHashTable *symbols, GVariant *description) {
    g_autoptr(GVariant) listed = g_variant_get_child_value(description, TABLE_SYMBOLS);
    for (size_t i = 0; i < g_variant_n_children(listed); i++) {
        uint64_t name = 0;
        g_autoptr(GVariant) references = NULL;
        g_variant_get_child(listed, i, "(tb@au@at)", &name, NULL, NULL, &references);
        symbol *found = g_hash_table_lookup(symbols, &name);
        if (!found) {
            found = g_new(symbol, 1);
            *found = (symbol){name, g_array_new(false, false, sizeof name), 0};
            g_hash_table_insert(symbols, &found->name, found);
        }
        size_t count = 0;
        const uint64_t *names = g_variant_get_fixed_array(references, &count, sizeof *names);
        g_array_append_vals(found->references, names, (unsigned)count);
    }
}

static void spread_use(GHashTable *symbols, uint64_t root, unsigned user) {
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof root);
    g_array_append_val(pending, root);
    for (unsigned i = 0; i < pending->len; i++) {
        symbol *found = g_hash_table_lookup(symbols, &g_array_index(pending, uint64_t, i));
        if (found && !(found->users & user)) {
            found->users |= user;
            g_array_append_vals(pending, found->references->data, found->references->len);
        }
    }
}

static void follow_roots(GHashTable *symbols, GVariant *description, const char *target_name) {
    g_autoptr(GVariant) roots = g_variant_get_child_value(description, TABLE_ROOTS);
    for (size_t i = 0; i < g_variant_n_children(roots); i++) {
        const char *name = NULL;
        uint64_t root = 0;
        g_variant_get_child(roots, i, "(&st)", &name, &root);
        spread_use(symbols, root,
                   g_str_equal(name, target_name) ? USED_BY_TARGET
                   : *name                        ? USED_BY_OTHER_TARGET
                                                  : USED_BY_REST);
    }
}

enum { LINE_IS_OWN = 1, LINE_RAN = 2 };

static void note_mark(GVariant *mark_lines, uint32_t mark, bool is_set, uint8_t *states) {
    g_autoptr(GVariant) listed = g_variant_get_child_value(mark_lines, mark);
    size_t count = 0;
    const uint32_t *lines = g_variant_get_fixed_array(listed, &count, sizeof *lines);
    for (size_t i = 0; i < count; i++) {
        states[lines[i]] |= LINE_IS_OWN | (is_set ? LINE_RAN : 0);
    }
}

static void note_own_marks(GHashTable *symbols, GVariant *description, const uint8_t *marks,
                           uint8_t *states) {
    g_autoptr(GVariant) listed = g_variant_get_child_value(description, TABLE_SYMBOLS);
    g_autoptr(GVariant) mark_lines = g_variant_get_child_value(description, TABLE_MARKS);
    for (size_t i = 0; i < g_variant_n_children(listed); i++) {
        uint64_t name = 0;
        gboolean is_kernel = false;
        g_autoptr(GVariant) held = NULL;
        g_variant_get_child(listed, i, "(tb@au@at)", &name, &is_kernel, &held, NULL);
        const unsigned users = ((const symbol *)g_hash_table_lookup(symbols, &name))->users;
        if (!(users & USED_BY_TARGET) && (users & (is_kernel ? USED_BY_OTHER_TARGET : ~0U))) {
            continue;
        }
        size_t count = 0;
        const uint32_t *own = g_variant_get_fixed_array(held, &count, sizeof *own);
        for (size_t j = 0; j < count; j++) {
            note_mark(mark_lines, own[j], marks[own[j]], states);
        }
    }
}

static void add_lines(boundary *reached, GHashTable *symbols, GVariant *description, const uint8_t *marks) {
    g_autoptr(GVariant) files = g_variant_get_child_value(description, TABLE_FILES);
    g_autoptr(GVariant) lines = g_variant_get_child_value(description, TABLE_LINES);
    g_autofree file_record **records = g_new0(file_record *, g_variant_n_children(files) + 1);
    g_autofree uint8_t *states = g_new0(uint8_t, g_variant_n_children(lines) + 1);
    note_own_marks(symbols, description, marks, states);
    for (size_t i = 0; i < g_variant_n_children(lines); i++) {
        if (!states[i]) {
            continue;
        }
        uint32_t file = 0;
        line_record line = {.ran = states[i] & LINE_RAN};
        g_variant_get_child(lines, i, "(uu&s&s)", &file, &line.number, &line.function, &line.text);
        if (!records[file]) {
            const char *path = NULL;
            const char *digest = NULL;
            g_variant_get_child(files, file, "(&s&s)", &path, &digest);
            g_autofree char *shown = text_path(path);
            records[file] = boundary_add_file(reached, shown, digest);
        }
        file_add_line(records[file], line);
    }
}

void lines_collect(boundary *reached, const GPtrArray *tables, const uint8_t *marks) {
    g_autoptr(GPtrArray) descriptions = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
    g_autoptr(GHashTable) symbols = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_symbol);
    for (unsigned i = 0; i < tables->len; i++) {
        const sim_line_table *table = tables->pdata[i];
        GVariant *description = g_variant_new_from_data(G_VARIANT_TYPE(LINE_TABLE_TYPE), table->description,
                                                        table->description_bytes, true, NULL, NULL);
        g_ptr_array_add(descriptions, g_variant_ref_sink(description));
        add_symbols(symbols, description);
    }
    for (unsigned i = 0; i < tables->len; i++) {
        follow_roots(symbols, descriptions->pdata[i], reached->target);
    }
    for (unsigned i = 0; i < tables->len; i++) {
        add_lines(reached, symbols, descriptions->pdata[i], marks);
        marks += ((const sim_line_table *)tables->pdata[i])->mark_bytes;
    }
}
