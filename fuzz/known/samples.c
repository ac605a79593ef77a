/* Subjects are spelt as preconditions and parsed, so that a sample's value is the one that a rule is held to.
 */
#include "known/samples.h"

#include <inttypes.h>
#include <xxhash.h>

static int64_t subject_value(const condition *subject, const brink_problem *problem) {
    int64_t value = SAMPLE_MISSING;
    return condition_value(subject, problem, &value) ? value : SAMPLE_MISSING;
}

G_GNUC_PRINTF(3, 4)
static void add_subject(samples *seen, const brink_problem *first, const char *format, ...) {
    static char *layouts[] = {"dense", "shifted", "strided", NULL};
    static const field_declaration layout = {.kind = FIELD_CHOICE, .choices = layouts};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const int field = operator_field(first->op, name);
    const field_declaration *spelling = g_str_equal(name, "layout") ? &layout
                                        : field >= 0                ? &first->op->fields[field]
                                                                    : NULL;
    const bool is_choice = spelling && spelling->kind == FIELD_CHOICE;
    g_autofree char *text = g_strconcat(name, "!=", is_choice ? spelling->choices[0] : "0", NULL);
    g_autoptr(where) parsed = where_parse(first->op, text, NULL);
    if (parsed && subject_value(&g_array_index(parsed->all, condition, 0), first) != SAMPLE_MISSING) {
        term subject = {.subject = g_intern_string(name),
                        .test = g_array_index(parsed->all, condition, 0),
                        .spelling = is_choice || (spelling && spelling->kind == FIELD_REAL) ? spelling : NULL,
                        .column = (int)seen->subjects->len};
        subject.test.text = NULL;
        g_array_append_val(seen->subjects, subject);
    }
}

/* Of two subjects that do equally well the earlier wins, so those that say most come first. */
static void list_subjects(samples *seen, const brink_problem *first) {
    const brink_operator *op = first->op;
    quantity quantities[QUANTITY_MAX_COUNT];
    for (int i = 0, count = quantity_list(op, quantities); i < count; i++) {
        g_autofree char *name = quantity_name(op, quantities[i]);
        add_subject(seen, first, "%s", name);
    }
    add_subject(seen, first, "rank");
    add_subject(seen, first, "layout");
    for (int i = 0; i < op->field_count; i++) {
        const char *name = op->fields[i].name;
        if (!op->fields[i].is_list && i != op->seed_field) {
            add_subject(seen, first, "%s", name);
        } else if (op->fields[i].is_list) {
            add_subject(seen, first, "%s.length", name);
            for (int entry = -1; entry < first->fields.length[i]; entry++) {
                add_subject(seen, first, "%s[%d]", name, entry);
            }
        }
    }
    for (int i = 0; i < op->tensor_count; i++) {
        add_subject(seen, first, "%s.shape[-1]", op->tensors[i].name);
    }
}

samples *samples_new(const brink_problem *first) {
    samples *seen = g_new(samples, 1);
    *seen = (samples){g_array_new(false, false, sizeof(term)), g_array_new(false, false, sizeof(int64_t)),
                      g_array_new(false, false, sizeof(bool)),
                      g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    list_subjects(seen, first);
    samples_add(seen, first, true);
    return seen;
}

void samples_free(samples *seen) {
    g_array_unref(seen->subjects);
    g_array_unref(seen->values);
    g_array_unref(seen->fails);
    g_hash_table_unref(seen->hashes);
    g_free(seen);
}

bool samples_add(samples *seen, const brink_problem *problem, bool fails) {
    const unsigned count = seen->subjects->len;
    g_autofree int64_t *row = g_new(int64_t, count);
    for (unsigned i = 0; i < count; i++) {
        row[i] = subject_value(&g_array_index(seen->subjects, term, i).test, problem);
    }
    const uint64_t hash = XXH3_64bits_withSeed(row, count * sizeof *row, fails);
    if (!g_hash_table_add(seen->hashes, g_memdup2(&hash, sizeof hash))) {
        return false;
    }
    g_array_append_vals(seen->values, row, count);
    g_array_append_val(seen->fails, fails);
    return true;
}

void term_print(const term *printed, bool opposite, GString *text) {
    static const char *const signs[][2] = {[COMPARE_AMONG] = {"=", "!="},
                                           [COMPARE_NOT_AMONG] = {"!=", "="},
                                           [COMPARE_AT_MOST] = {"<=", ">"},
                                           [COMPARE_AT_LEAST] = {">=", "<"}};
    const condition *test = &printed->test;
    const field_declaration *spelling = printed->spelling;
    char number[NUMBER_MAX_TEXT];
    g_string_append_printf(text, " %s", printed->subject);
    if (test->modulus) {
        g_string_append_printf(text, "%%%" PRId64, test->modulus);
    }
    g_string_append(
        text, signs[spelling && test->compare == COMPARE_AT_MOST ? COMPARE_AMONG : test->compare][opposite]);
    g_string_append(text, !spelling           ? number_print(test->values[0], number)
                          : spelling->choices ? spelling->choices[test->values[0]]
                                              : value_print(spelling, test->values[0], number));
}
