/* Bounds a quantity from the operator's declaration and the preconditions. Every step is a proof, so a side
 * is called ruled out only if no valid case lies on it; what a describe function works out is not followed.
 */
#include "boundary/record.h"

typedef struct {
    const brink_operator *op;
    const condition *first, *end;
} premises;

static interval narrowed(interval values, const condition *met) {
    if (met->modulus || met->compare == COMPARE_NOT_AMONG) {
        return values;
    }
    interval named = {INT64_MAX, INT64_MIN};
    for (int i = 0; i < met->value_count; i++) {
        named = interval_around(named, (interval){met->values[i], met->values[i]});
    }
    return interval_common(values, (interval){met->compare == COMPARE_AT_MOST ? 0 : named.least,
                                              met->compare == COMPARE_AT_LEAST ? INT64_MAX : named.most});
}

static int64_t saturated_product(int64_t a, int64_t b) {
    int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

static interval product_of(interval a, interval b) {
    return (interval){saturated_product(a.least, b.least), saturated_product(a.most, b.most)};
}

static bool have_one_shape(const brink_operator *op, int a, int b) {
    const tensor_declaration *one = &op->tensors[a];
    const tensor_declaration *other = &op->tensors[b];
    return a == b || (one->term_count >= 0 && one->term_count == other->term_count &&
                      memcmp(one->terms, other->terms, one->term_count * sizeof *one->terms) == 0);
}

/* What the conditions say of the quantity by name, here or in a tensor of the same declared shape. */
static interval stated(const premises *given, measure kind, int tensor, int index) {
    const bool of_shape = kind == MEASURE_ELEMENTS || kind == MEASURE_ROWS || kind == MEASURE_EXTENT;
    interval values = ANY_VALUE;
    for (const condition *met = given->first; met < given->end; met++) {
        const quantity *named = &met->measured;
        if (met->subject == SUBJECT_QUANTITY && named->measure == kind &&
            (named->index == index || named->index == WHOLE_LIST) &&
            (of_shape ? have_one_shape(given->op, named->tensor, tensor) : named->tensor == tensor)) {
            values = narrowed(values, met);
        }
    }
    return values;
}

/* Whether the tensor has one axis for each entry of the list, and `*others` more. */
static bool follows_list(const brink_operator *op, int tensor, int field, int *others) {
    const tensor_declaration *declared = &op->tensors[tensor];
    int lists = 0;
    bool found = false;
    for (int i = 0; i < declared->term_count; i++) {
        const shape_term *term = &declared->terms[i];
        lists += term->entry == WHOLE_LIST;
        found |= term->entry == WHOLE_LIST && (op->fields[field].group & field_bit(term->field));
    }
    *others = declared->term_count - 1;
    return found && lists == 1;
}

static interval lengths_of(const premises *given, int field) {
    const field_declaration *declared = &given->op->fields[field];
    interval lengths = {declared->shortest, declared->longest};
    for (const condition *met = given->first; met < given->end; met++) {
        int others = 0;
        if (met->subject == SUBJECT_LENGTH && (declared->group & field_bit(met->field))) {
            lengths = narrowed(lengths, met);
        } else if (met->subject == SUBJECT_RANK && follows_list(given->op, met->tensor, field, &others)) {
            const interval ranks = narrowed((interval){lengths.least + others, lengths.most + others}, met);
            lengths =
                interval_is_empty(ranks) ? lengths : (interval){ranks.least - others, ranks.most - others};
        }
    }
    return lengths;
}

static interval entry_values(const premises *given, int field, int entry) {
    const field_declaration *declared = &given->op->fields[field];
    if (declared->kind == FIELD_CHOICE) {
        return ANY_VALUE;
    }
    const interval lengths = lengths_of(given, field);
    const int64_t length = lengths.least == lengths.most ? lengths.most : 0;
    interval values = interval_common(ANY_VALUE, (interval){declared->least, declared->most});
    for (const condition *met = given->first; met < given->end; met++) {
        if (met->subject == SUBJECT_FIELD && met->field == field &&
            (met->entry == WHOLE_LIST || met->entry == entry ||
             (length && (met->entry + length) % length == (entry + length) % length))) {
            values = narrowed(values, met);
        }
    }
    return values;
}

typedef struct {
    interval ranks;
    interval extents[BRINK_MAX_RANK]; /* where the tensor has that axis */
    interval last;
} shape_bounds;

/* Past a list of unsure length, an axis may come from any of several terms. */
static void follow_terms(const premises *given, const tensor_declaration *declared, shape_bounds *shape) {
    shape->ranks = (interval){0, 0};
    for (int axis = 0; axis < BRINK_MAX_RANK; axis++) {
        shape->extents[axis] = NO_VALUE;
    }
    for (const shape_term *term = declared->terms; term < declared->terms + declared->term_count; term++) {
        const bool is_list = term->field != TERM_NUMBER && term->entry == WHOLE_LIST;
        const interval lengths = is_list ? lengths_of(given, term->field) : (interval){1, 1};
        for (int entry = 0; entry < lengths.most; entry++) {
            const interval values = term->field == TERM_NUMBER
                                        ? (interval){term->number, term->number}
                                        : entry_values(given, term->field, is_list ? entry : term->entry);
            for (int64_t axis = shape->ranks.least + entry;
                 axis <= shape->ranks.most + entry && axis < BRINK_MAX_RANK; axis++) {
                shape->extents[axis] = interval_around(shape->extents[axis], values);
            }
        }
        shape->last = is_list && lengths.least > 0 ? entry_values(given, term->field, -1) : ANY_VALUE;
        shape->ranks.least += lengths.least;
        shape->ranks.most += lengths.most;
    }
}

static shape_bounds bound_shape(const premises *given, int tensor) {
    shape_bounds shape = {.ranks = {0, BRINK_MAX_RANK}, .last = ANY_VALUE};
    for (int axis = 0; axis < BRINK_MAX_RANK; axis++) {
        shape.extents[axis] = ANY_VALUE;
    }
    if (given->op->tensors[tensor].term_count >= 0) {
        follow_terms(given, &given->op->tensors[tensor], &shape);
    }
    shape.ranks.most = MIN(shape.ranks.most, BRINK_MAX_RANK);
    for (const condition *met = given->first; met < given->end; met++) {
        if (met->subject == SUBJECT_RANK && have_one_shape(given->op, met->tensor, tensor)) {
            shape.ranks = narrowed(shape.ranks, met);
        }
    }
    interval lasts = NO_VALUE;
    for (int axis = 0; axis < BRINK_MAX_RANK; axis++) {
        interval *extent = &shape.extents[axis];
        *extent = axis < shape.ranks.most
                      ? interval_common(*extent, stated(given, MEASURE_EXTENT, tensor, axis))
                      : NO_VALUE;
        if (shape.ranks.least == shape.ranks.most && axis < shape.ranks.most) {
            *extent =
                interval_common(*extent, stated(given, MEASURE_EXTENT, tensor, axis - (int)shape.ranks.most));
        }
        if (axis + 1 >= shape.ranks.least && !interval_is_empty(*extent)) {
            lasts = interval_around(lasts, *extent);
        }
    }
    shape.last =
        interval_common(interval_common(shape.last, lasts), stated(given, MEASURE_EXTENT, tensor, -1));
    return shape;
}

/* Of the extents of all axes but the last `left_out`. An axis that may be missing may count as 1. */
static interval product_of_axes(const shape_bounds *shape, int left_out) {
    interval product = {1, 1};
    for (int axis = 0; axis < shape->ranks.most - left_out; axis++) {
        const interval extent =
            interval_is_empty(shape->extents[axis]) ? (interval){1, 1} : shape->extents[axis];
        product = product_of(product, axis < shape->ranks.least - left_out
                                          ? extent
                                          : interval_around(extent, (interval){1, 1}));
    }
    return product;
}

static interval element_sizes(const premises *given, const tensor_declaration *declared) {
    if (declared->dtype_field < 0) {
        const int bytes =
            declared->opaque_bytes ? declared->opaque_bytes : brink_element_bytes(declared->dtype);
        return (interval){bytes, bytes};
    }
    const field_declaration *field = &given->op->fields[declared->dtype_field];
    interval sizes = NO_VALUE;
    for (int choice = 0; field->choices[choice]; choice++) {
        bool allowed = true;
        for (const condition *met = given->first; met < given->end; met++) {
            allowed &= met->subject != SUBJECT_FIELD || met->field != declared->dtype_field ||
                       condition_accepts(met, choice);
        }
        const int bytes = field->opaque_bytes[choice] ? field->opaque_bytes[choice]
                                                      : brink_element_bytes(field->types[choice]);
        sizes = allowed ? interval_around(sizes, (interval){bytes, bytes}) : sizes;
    }
    return interval_is_empty(sizes) ? (interval){1, INT64_MAX} : sizes;
}

static bool may_be_strided(const premises *given, int tensor) {
    bool strided = given->op->tensors[tensor].flags & BRINK_STRIDED;
    for (const condition *met = given->first; met < given->end; met++) {
        if (met->subject == SUBJECT_LAYOUT && (met->tensor < 0 || met->tensor == tensor)) {
            strided &= condition_accepts(met, LAYOUT_STRIDED);
        }
    }
    return strided;
}

/* A count of elements, by what is stated of it and of its bytes, which are the next measure. */
static interval stated_count(const premises *given, measure kind, int tensor, interval sizes) {
    const interval bytes = stated(given, kind + 1, tensor, 0);
    return interval_common(
        stated(given, kind, tensor, 0),
        (interval){bytes.least / sizes.most, bytes.most == INT64_MAX ? INT64_MAX : bytes.most / sizes.least});
}

static interval bound_tensor(const premises *given, quantity measured) {
    const int tensor = measured.tensor;
    const shape_bounds shape = bound_shape(given, tensor);
    if (measured.measure == MEASURE_EXTENT) {
        /* Beside another axis, which may be empty, an extent is not bound by the elements. */
        const interval extent = measured.index < 0 ? shape.last : shape.extents[measured.index];
        const quantity elements = {MEASURE_ELEMENTS, tensor, 0};
        return shape.ranks.most == 1 ? interval_common(extent, bound_tensor(given, elements)) : extent;
    }
    if (measured.measure == MEASURE_ROWS) {
        return interval_common(product_of_axes(&shape, 1), stated(given, MEASURE_ROWS, tensor, 0));
    }
    const interval sizes = element_sizes(given, &given->op->tensors[tensor]);
    interval bounds[MEASURE_ROWS];
    bounds[MEASURE_ELEMENTS] =
        interval_common(product_of_axes(&shape, 0), stated_count(given, MEASURE_ELEMENTS, tensor, sizes));
    bounds[MEASURE_SPAN] = stated_count(given, MEASURE_SPAN, tensor, sizes);
    const bool is_dense = !may_be_strided(given, tensor);
    if (is_dense) {
        bounds[MEASURE_SPAN] = interval_common(bounds[MEASURE_ELEMENTS], bounds[MEASURE_SPAN]);
        bounds[MEASURE_ELEMENTS] = bounds[MEASURE_SPAN];
    }
    const int64_t span = bounds[MEASURE_SPAN].most;
    bounds[MEASURE_LAST_ROW] =
        interval_common(stated_count(given, MEASURE_LAST_ROW, tensor, sizes),
                        (interval){0, shape.ranks.most > 1 && span > 0 ? span - (span < INT64_MAX) : 0});
    for (measure kind = MEASURE_BYTES; kind < MEASURE_ROWS; kind += 2) {
        bounds[kind] = interval_common(product_of(bounds[kind - 1], sizes), stated(given, kind, tensor, 0));
    }
    if (is_dense) {
        bounds[MEASURE_SPAN_BYTES] = interval_common(bounds[MEASURE_BYTES], bounds[MEASURE_SPAN_BYTES]);
        bounds[MEASURE_BYTES] = bounds[MEASURE_SPAN_BYTES];
    }
    bounds[MEASURE_LAST_ROW_BYTES].most =
        MIN(bounds[MEASURE_LAST_ROW_BYTES].most, bounds[MEASURE_SPAN_BYTES].most);
    return bounds[measured.measure];
}

interval allowed_values(const brink_operator *op, const where *conditions, quantity measured) {
    const condition *first = (const condition *)conditions->all->data;
    const premises given = {op, first, first ? first + conditions->all->len : NULL};
    const interval values = measured.measure == MEASURE_OWN ? stated(&given, MEASURE_OWN, -1, measured.index)
                                                            : bound_tensor(&given, measured);
    return interval_is_empty(values) ? NO_VALUE : values;
}
