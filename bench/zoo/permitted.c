/* Reads ranges, multiples, lengths and layouts off a target's preconditions. */
#include "permitted.h"

enum { REAL_STEPS = 64 };

static const condition *condition_at(const target *tested, unsigned position) {
    const GArray *all = tested->preconditions->all;
    return position < all->len ? &g_array_index(all, condition, position) : NULL;
}

/* Whether a tensor's shape is exactly that list. */
static bool is_shape_of(const brink_operator *op, int tensor, int field) {
    const tensor_declaration *declared = &op->tensors[tensor];
    return declared->term_count == 1 && declared->terms[0].field == field &&
           declared->terms[0].entry == WHOLE_LIST;
}

static bool is_entry(int named, int entry, int length) {
    return named == WHOLE_LIST || named == entry || named == entry - length;
}

/* Whether a condition is on that entry, by the field's name or as the extent of a tensor. */
static bool speaks_of(const brink_operator *op, const condition *rule, int field, int entry, int length) {
    if (rule->subject == SUBJECT_FIELD) {
        return rule->field == field && is_entry(rule->entry, entry, length);
    }
    if (rule->subject != SUBJECT_QUANTITY || rule->measured.measure != MEASURE_EXTENT) {
        return false;
    }
    if (is_shape_of(op, rule->measured.tensor, field)) {
        return is_entry(rule->measured.index, entry, length);
    }
    const tensor_declaration *declared = &op->tensors[rule->measured.tensor];
    for (int axis = 0; axis < declared->term_count; axis++) {
        const shape_term *term = &declared->terms[axis];
        if (term->field == field && term->entry != WHOLE_LIST && is_entry(term->entry, entry, length) &&
            is_entry(rule->measured.index, axis, declared->term_count)) {
            return true;
        }
    }
    return false;
}

static void list_candidates(const field_declaration *field, permitted *values) {
    for (int choice = 0; field->kind == FIELD_CHOICE && choice <= field->most; choice++) {
        values->values[values->count++] = choice;
    }
    if (field->kind != FIELD_REAL) {
        return;
    }
    values->values[values->count++] = field->usual;
    const double least = brink_f64_value(field->least);
    const double width = brink_f64_value(field->most) - least;
    for (int step = 0; isfinite(width) && step <= REAL_STEPS; step++) {
        values->values[values->count++] = (int64_t)brink_f64_bits(least + width * step / (int)REAL_STEPS);
    }
}

static void narrow(permitted *values, const condition *rule) {
    if (rule->compare == COMPARE_AMONG && rule->modulus) {
        values->modulus = rule->modulus;
        values->remainder = rule->values[0];
    } else if (rule->compare == COMPARE_AMONG) {
        values->count = rule->value_count;
        memcpy(values->values, rule->values, rule->value_count * sizeof *rule->values);
    } else if (rule->compare == COMPARE_AT_MOST && !rule->modulus && !rule->is_real) {
        values->most = MIN(values->most, rule->values[0]);
    } else if (rule->compare == COMPARE_AT_LEAST && !rule->modulus && !rule->is_real) {
        values->least = MAX(values->least, rule->values[0]);
    }
}

static void drop_refused(permitted *values, const condition *rule) {
    int kept = 0;
    for (int i = 0; i < values->count; i++) {
        if (condition_accepts(rule, values->values[i])) {
            values->values[kept++] = values->values[i];
        }
    }
    values->count = kept;
}

void permitted_values(const target *tested, int field, int entry, int length, permitted *values) {
    const field_declaration *declared = &tested->op->fields[field];
    values->least = declared->least;
    values->most = declared->most;
    values->modulus = 1;
    values->remainder = 0;
    values->count = 0;
    list_candidates(declared, values);
    const condition *rule = NULL;
    for (unsigned i = 0; (rule = condition_at(tested, i)); i++) {
        if (speaks_of(tested->op, rule, field, entry, length)) {
            narrow(values, rule);
        }
    }
    for (unsigned i = 0; values->count && (rule = condition_at(tested, i)); i++) {
        if (speaks_of(tested->op, rule, field, entry, length)) {
            drop_refused(values, rule);
        }
    }
}

int64_t permitted_near(const permitted *values, int64_t value) {
    if (values->count) {
        int64_t nearest = values->values[0];
        for (int i = 1; i < values->count; i++) {
            const int64_t other = values->values[i];
            nearest = ABS((__int128)other - value) < ABS((__int128)nearest - value) ? other : nearest;
        }
        return nearest;
    }
    __int128 moved = CLAMP(value, values->least, values->most);
    moved += ((values->remainder - moved) % values->modulus + values->modulus) % values->modulus;
    return (int64_t)(moved > values->most ? moved - values->modulus : moved);
}

bool permitted_length(const target *tested, int field, int length) {
    const brink_operator *op = tested->op;
    const field_declaration *declared = &op->fields[field];
    bool fits = length >= declared->shortest && length <= declared->longest;
    const condition *rule = NULL;
    for (unsigned i = 0; (rule = condition_at(tested, i)); i++) {
        const bool on_group = (rule->subject == SUBJECT_FIELD || rule->subject == SUBJECT_LENGTH) &&
                              (declared->group & field_bit(rule->field));
        if (on_group && rule->subject == SUBJECT_FIELD) {
            fits &= rule->entry == WHOLE_LIST || (rule->entry < length && -rule->entry <= length);
        } else if (on_group || (rule->subject == SUBJECT_RANK && is_shape_of(op, rule->tensor, field))) {
            fits &= condition_accepts(rule, length);
        }
    }
    return fits;
}

bool permitted_layout(const target *tested, int tensor, layout_class layout) {
    if (tested->op->tensors[tensor].strides_field < 0) {
        return layout == LAYOUT_DENSE;
    }
    bool fits = true;
    const condition *rule = NULL;
    for (unsigned i = 0; (rule = condition_at(tested, i)); i++) {
        if (rule->subject == SUBJECT_LAYOUT && (rule->tensor < 0 || rule->tensor == tensor)) {
            fits &= condition_accepts(rule, layout);
        }
    }
    return fits;
}

static json_t *entry_json(const target *tested, int field, int entry, int length) {
    const field_declaration *declared = &tested->op->fields[field];
    permitted values;
    permitted_values(tested, field, entry, length, &values);
    json_t *listed = json_array();
    for (int i = 0; i < values.count; i++) {
        const int64_t value = values.values[i];
        json_array_append_new(listed, declared->kind == FIELD_CHOICE ? json_string(declared->choices[value])
                                      : declared->kind == FIELD_REAL ? json_real(brink_f64_value(value))
                                                                     : json_integer(value));
    }
    return json_pack("[I, I, I, I, o]", (json_int_t)values.least, (json_int_t)values.most,
                     (json_int_t)values.modulus, (json_int_t)values.remainder, listed);
}

/* An array with, for each length that is allowed, an array of that many entries. */
static json_t *field_json(const target *tested, int field) {
    json_t *lengths = json_array();
    for (int length = 0; length <= tested->op->fields[field].longest; length++) {
        if (permitted_length(tested, field, length)) {
            json_t *entries = json_array();
            for (int entry = 0; entry < length; entry++) {
                json_array_append_new(entries, entry_json(tested, field, entry, length));
            }
            json_array_append_new(lengths, entries);
        }
    }
    return lengths;
}

static json_t *tensor_json(const target *tested, int tensor) {
    json_t *most = json_object();
    for (measure kind = MEASURE_ELEMENTS; kind <= MEASURE_SPAN_BYTES; kind++) {
        permitted values = {.most = BRINK_MAX_SIZE};
        const condition *rule = NULL;
        for (unsigned i = 0; (rule = condition_at(tested, i)); i++) {
            if (rule->subject == SUBJECT_QUANTITY && rule->measured.measure == kind &&
                rule->measured.tensor == tensor) {
                narrow(&values, rule);
            }
        }
        json_object_set_new(most, MEASURE_NAMES[kind], json_integer(values.most));
    }
    return json_pack(
        "{s:o, s:[b, b, b], s:b}", "most", most, "layouts", permitted_layout(tested, tensor, LAYOUT_DENSE),
        permitted_layout(tested, tensor, LAYOUT_SHIFTED), permitted_layout(tested, tensor, LAYOUT_STRIDED),
        "may_overlap", tensor_may_overlap(&tested->op->tensors[tensor]));
}

json_t *permitted_json(const target *tested) {
    const brink_operator *op = tested->op;
    json_t *fields = json_object();
    for (int field = 0; field < op->field_count; field++) {
        json_object_set_new(fields, op->fields[field].name, field_json(tested, field));
    }
    json_t *tensors = json_object();
    for (int tensor = 0; tensor < op->tensor_count; tensor++) {
        json_object_set_new(tensors, op->tensors[tensor].name, tensor_json(tested, tensor));
    }
    return json_pack("{s:s, s:o, s:o}", "operator", op->definition.name, "fields", fields, "tensors",
                     tensors);
}
