/* The baseline `fixed`: the usual giant sizes in each size of a small case, and as the element count of many
 * rows, for each element type. Each case runs once. */
#include "executor.h"
#include "permitted.h"

enum { SMALL = 3, COLUMNS = 1024 };

static const int64_t usual_sizes[] = {(INT64_C(1) << 31) - 1, INT64_C(1) << 31, (INT64_C(1) << 31) + 1,
                                      (INT64_C(1) << 32) - 1, INT64_C(1) << 32, (INT64_C(1) << 32) + 1};

typedef struct {
    int field, entry;
} place;

typedef struct {
    hunt *search;
    GHashTable *seen;
    int64_t to_skip; /* what an earlier process has been through */
} listing;

static int64_t value_at(const test_case *made, place at) {
    return case_entry(made, at.field, at.entry);
}

/* Sets an allowed value near `value`, and returns whether only a demand for multiples moved it. */
static bool put(const target *tested, test_case *made, place at, int64_t value) {
    permitted values;
    permitted_values(tested, at.field, at.entry, made->length[at.field], &values);
    const bool is_real = tested->op->fields[at.field].kind == FIELD_REAL;
    case_entries(made, at.field)[at.entry] = is_real ? values.values[0] : permitted_near(&values, value);
    made->given |= field_bit(at.field);
    return !values.count && value >= values.least && value <= values.most;
}

static int length_from(const target *tested, int field, int wanted) {
    int length = 0;
    for (int tried = 0; tried <= OPERATOR_MAX_LIST && length < wanted; tried++) {
        length = permitted_length(tested, field, tried) ? tried : length;
    }
    return length;
}

/* Lists have `wanted` entries if they may. An integer keeps its default, which may follow the sizes. */
static test_case small_case(const target *tested, int wanted) {
    test_case made = {.op = tested->op};
    for (int field = 0; field < made.op->own_field_count; field++) {
        const field_declaration *declared = &made.op->fields[field];
        const int length = length_from(tested, field, wanted);
        made.length[field] = (uint8_t)length;
        bool is_default = declared->kind == FIELD_INTEGER;
        for (place at = {field, 0}; at.entry < length; at.entry++) {
            put(tested, &made, at,
                declared->kind == FIELD_SIZE ? MAX(SMALL, declared->usual) : declared->usual);
            is_default &= value_at(&made, at) == declared->usual;
        }
        made.given &= ~(is_default ? field_bit(field) : 0);
    }
    return made;
}

/* Tensors are dense, but for those that must not be. */
static void offer(listing *list, test_case *settled) {
    const target *tested = list->search->tested;
    for (int tensor = 0; tensor < tested->op->tensor_count; tensor++) {
        const int shift = tested->op->tensors[tensor].shift_field;
        if (!permitted_layout(tested, tensor, LAYOUT_DENSE)) {
            put(tested, settled, (place){shift, 0}, 1);
        }
    }
    put(tested, settled, (place){tested->op->seed_field, 0}, (int64_t)(list->search->seed >> 1));
    char text[CASE_MAX_TEXT];
    case_print(settled, text);
    if (g_hash_table_add(list->seen, g_strdup(text)) && list->to_skip-- <= 0) {
        executor_try(list->search, settled, NULL);
    }
}

/* Offers the case if the operator lets the value at `giant` stand. */
static bool offer_with(listing *list, test_case made, place giant) {
    static brink_problem described;
    const int64_t wanted = value_at(&made, giant);
    const bool stands = executor_settle(&made, &described) && value_at(&made, giant) == wanted;
    if (stands) {
        offer(list, &made);
    }
    return stands;
}

/* A size that another one bounds, as n does k, takes that one along. */
static void offer_in_one_size(listing *list, const test_case *small, const GArray *sizes, place at,
                              int64_t size) {
    test_case made = *small;
    bool done = !put(list->search->tested, &made, at, size) || offer_with(list, made, at);
    for (unsigned i = 0; i < sizes->len && !done; i++) {
        test_case both = made;
        put(list->search->tested, &both, g_array_index(sizes, place, i), size + 1);
        done = offer_with(list, both, at);
    }
}

/* Rows come whole, so "less one" is the last count of rows below the limit, and "plus one" the first above.
 */
static void offer_in_rows(listing *list, const test_case *small, place rows, place columns, int64_t size) {
    test_case made = *small;
    put(list->search->tested, &made, columns, COLUMNS);
    const int64_t width = MAX(value_at(&made, columns), 1);
    const bool is_below = size % 4 == 3;
    if (put(list->search->tested, &made, rows, (size + (is_below ? 0 : width - 1)) / width)) {
        offer_with(list, made, rows);
    }
}

static void offer_sizes(listing *list, const test_case *small) {
    g_autoptr(GArray) sizes = g_array_new(false, false, sizeof(place));
    for (int field = 0; field < small->op->own_field_count; field++) {
        for (place at = {field, 0};
             small->op->fields[field].kind == FIELD_SIZE && at.entry < small->length[field]; at.entry++) {
            g_array_append_val(sizes, at);
        }
    }
    for (size_t usual = 0; usual < G_N_ELEMENTS(usual_sizes); usual++) {
        for (unsigned i = 0; i < sizes->len; i++) {
            const place at = g_array_index(sizes, place, i);
            offer_in_one_size(list, small, sizes, at, usual_sizes[usual]);
            for (unsigned later = i + 1; later < sizes->len; later++) {
                offer_in_rows(list, small, at, g_array_index(sizes, place, later), usual_sizes[usual]);
            }
        }
    }
}

/* Goes through the types of `field` and of all later fields. */
static void offer_types(listing *list, test_case *small, int field) {
    while (field < small->op->own_field_count && !small->op->fields[field].holds_types) {
        field++;
    }
    if (field == small->op->own_field_count) {
        offer_sizes(list, small);
        return;
    }
    permitted types;
    permitted_values(list->search->tested, field, 0, 1, &types);
    for (int i = 0; i < types.count; i++) {
        *case_entries(small, field) = types.values[i];
        offer_types(list, small, field + 1);
    }
}

bool fixed_list_search(hunt *search, GError **error) {
    (void)error;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    listing list = {search, seen, search->cases + search->invalid};
    for (int length = 1; length <= 2; length++) {
        test_case small = small_case(search->tested, length);
        offer_types(&list, &small, 0);
    }
    return true;
}
