/* Lays out each described tensor. No count, span or byte size that it accepts passes 2^44, and no tensor that
 * is written, or holds unique indices, overlaps itself. */
#include "case/problem.h"

/* Saturates just past the largest size, so that a chain of these needs one check at its end. */
static int64_t capped_product(int64_t a, int64_t b) {
    int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) || product > BRINK_MAX_SIZE ? BRINK_MAX_SIZE + 1 : product;
}

static bool too_large(brink_problem *problem, int tensor) {
    problem->too_large = true;
    return problem_refuse(problem,
                          "tensor '%s' is too large: its elements, span and bytes may each reach 2^44; use "
                          "smaller extents or strides",
                          problem->op->tensors[tensor].name);
}

static void sort_axes(brink_array *array) {
    for (int axis = 1; axis < array->rank; axis++) {
        int place = axis;
        for (; place > 0 && array->strides[array->order[place - 1]] < array->strides[axis]; place--) {
            array->order[place] = array->order[place - 1];
        }
        array->order[place] = (uint8_t)axis;
    }
}

/* Replaces the dense strides and span by those that the case gives. */
static bool use_strides(brink_problem *problem, int tensor) {
    const tensor_declaration *declared = &problem->op->tensors[tensor];
    const char *name = problem->op->fields[declared->strides_field].name;
    brink_array *array = &problem->view.tensor[tensor];
    int64_t *strides = case_entries(&problem->fields, declared->strides_field);
    if (problem->fields.length[declared->strides_field] != array->rank) {
        return problem_refuse(problem, "%s has %d entries, but tensor '%s' has %d axes; give one for each",
                              name, problem->fields.length[declared->strides_field], declared->name,
                              array->rank);
    }
    for (int axis = 0; axis < array->rank; axis++) {
        if (strides[axis] != array->strides[axis]) {
            problem->layouts[tensor] = LAYOUT_STRIDED;
            array->dense &= array->shape[axis] == 1 || array->count == 0;
            array->strides[axis] = strides[axis];
        }
    }
    sort_axes(array);
    int64_t span = 1;
    for (int i = array->rank - 1; i >= 0 && array->count > 0; i--) {
        const int axis = array->order[i];
        if (array->shape[axis] > 1 && strides[axis] < span && !tensor_may_overlap(declared)) {
            return problem_refuse(
                problem,
                "%s lets tensor '%s' overlap itself; make each stride at least the span of the "
                "axes with smaller ones",
                name, declared->name);
        }
        span += capped_product(array->shape[axis] - 1, strides[axis]);
    }
    array->span = array->count > 0 ? span : 0;
    return true;
}

/* From here on an opaque element is a row of bytes. */
static bool unfold_opaque(brink_array *array) {
    for (int axis = 0; axis < array->rank; axis++) {
        array->strides[axis] = capped_product(array->strides[axis], array->opaque_bytes);
        if (array->strides[axis] > BRINK_MAX_SIZE) {
            return false;
        }
    }
    array->shape[array->rank] = array->opaque_bytes;
    array->strides[array->rank] = 1;
    array->rank++;
    array->count *= array->opaque_bytes;
    array->span *= array->opaque_bytes;
    array->shift *= array->opaque_bytes;
    array->order[0] = 0;
    sort_axes(array);
    return true;
}

static void give_if(test_case *fields, int field, bool given) {
    fields->given = (fields->given & ~field_bit(field)) | (given ? field_bit(field) : 0);
}

static bool lay_out_tensor(brink_problem *problem, int tensor) {
    const tensor_declaration *declared = &problem->op->tensors[tensor];
    test_case *fields = &problem->fields;
    brink_array *array = &problem->view.tensor[tensor];
    int64_t product = 1;
    bool empty = false;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        if (array->shape[axis] < 0) {
            return problem_refuse(problem, "tensor '%s' has a negative extent; use 0 or more",
                                  declared->name);
        }
        array->order[axis] = (uint8_t)axis;
        array->strides[axis] = product;
        empty |= array->shape[axis] == 0;
        product = capped_product(product, MAX(array->shape[axis], 1));
    }
    array->count = empty ? 0 : product;
    array->span = array->count;
    array->dense = true;
    array->shift = declared->shift_field < 0 ? 0 : case_entry(fields, declared->shift_field, 0);
    problem->layouts[tensor] = array->shift ? LAYOUT_SHIFTED : LAYOUT_DENSE;
    const int bytes = array->opaque_bytes ? array->opaque_bytes : brink_element_bytes(array->dtype);
    if (product * bytes > BRINK_MAX_SIZE) {
        return too_large(problem, tensor);
    }
    if (declared->strides_field >= 0) {
        if (case_gives(fields, declared->strides_field) && !use_strides(problem, tensor)) {
            return false;
        }
        fields->length[declared->strides_field] = (uint8_t)array->rank;
        memcpy(case_entries(fields, declared->strides_field), array->strides,
               BRINK_MAX_RANK * sizeof(int64_t));
        give_if(fields, declared->strides_field, problem->layouts[tensor] == LAYOUT_STRIDED);
        give_if(fields, declared->shift_field, array->shift != 0);
    }
    if ((declared->flags & BRINK_HOST) && MAX(array->shift + array->span, array->count) > HOST_MAX_ELEMENTS) {
        return problem_refuse(problem, "tensor '%s' is in host memory, so it may have 2^20 elements at most",
                              declared->name);
    }
    if (capped_product(array->shift + array->span, bytes) > BRINK_MAX_SIZE ||
        (array->opaque_bytes && !unfold_opaque(array))) {
        return too_large(problem, tensor);
    }
    return true;
}

bool problem_lay_out(brink_problem *problem) {
    const brink_operator *op = problem->op;
    for (int i = 0; i < op->tensor_count; i++) {
        if (!lay_out_tensor(problem, i)) {
            return false;
        }
    }
    problem->fields.given |= field_bit(op->own_field_count) - 1;
    give_if(&problem->fields, op->seed_field, case_entry(&problem->fields, op->seed_field, 0) != 0);
    return true;
}

int64_t problem_buffer_bytes(const brink_problem *problem, int tensor) {
    const brink_array *array = &problem->view.tensor[tensor];
    return (array->shift + array->span) * brink_element_bytes(array->dtype);
}

int64_t problem_bytes(const brink_problem *problem) {
    int64_t bytes = 0;
    for (int i = 0; i < problem->op->tensor_count; i++) {
        bytes += problem_buffer_bytes(problem, i);
    }
    return bytes;
}

layout_class problem_layout(const brink_problem *problem) {
    layout_class widest = LAYOUT_DENSE;
    for (int i = 0; i < problem->op->tensor_count; i++) {
        widest = MAX(widest, problem->layouts[i]);
    }
    return widest;
}

int64_t problem_elements_written(const brink_problem *problem) {
    int64_t most = 0;
    for (int i = 0; i < problem->op->tensor_count; i++) {
        if (problem->op->tensors[i].flags & BRINK_OUT) {
            most = MAX(most, problem->view.tensor[i].count);
        }
    }
    return most;
}
