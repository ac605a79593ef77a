/* Judges a problem by its preconditions. This runs for every case, so it only compares numbers. */
#include "case/where.h"

bool condition_accepts(const condition *tested, int64_t value) {
    if (tested->modulus) {
        value %= tested->modulus;
        value += value < 0 ? tested->modulus : 0;
    }
    const int64_t bound = tested->values[0];
    if (tested->compare == COMPARE_AT_MOST) {
        return tested->is_real ? brink_f64_value(value) <= brink_f64_value(bound) : value <= bound;
    }
    if (tested->compare == COMPARE_AT_LEAST) {
        return tested->is_real ? brink_f64_value(value) >= brink_f64_value(bound) : value >= bound;
    }
    bool among = false;
    for (int i = 0; i < tested->value_count; i++) {
        among |= value == tested->values[i];
    }
    return among == (tested->compare == COMPARE_AMONG);
}

static bool entry_value(const condition *tested, const test_case *fields, int64_t *value) {
    const int length = fields->length[tested->field];
    const bool is_scalar = !fields->op->fields[tested->field].is_list && tested->entry == WHOLE_LIST;
    const int entry = is_scalar ? 0 : tested->entry + (tested->entry < 0 ? length : 0);
    if (entry < 0 || entry >= length) {
        return false;
    }
    *value = case_entry(fields, tested->field, entry);
    return true;
}

bool condition_value(const condition *tested, const brink_problem *problem, int64_t *value) {
    switch (tested->subject) {
    case SUBJECT_FIELD:
        return entry_value(tested, &problem->fields, value);
    case SUBJECT_LENGTH:
        *value = problem->fields.length[tested->field];
        return true;
    case SUBJECT_RANK:
        *value = array_axes(&problem->view.tensor[tested->tensor]);
        return true;
    case SUBJECT_LAYOUT:
        *value = tested->tensor < 0 ? problem_layout(problem) : problem->layouts[tested->tensor];
        return true;
    default:
        *value = quantity_value(problem, tested->measured);
        return *value >= 0 || tested->measured.measure == MEASURE_OWN;
    }
}

static bool each_holds(const condition *tested, const int64_t *values, int count) {
    for (int i = 0; i < count; i++) {
        if (!condition_accepts(tested, values[i])) {
            return false;
        }
    }
    return true;
}

static bool condition_holds(const condition *tested, const brink_problem *problem) {
    if (tested->subject == SUBJECT_FIELD && tested->entry == WHOLE_LIST) {
        return each_holds(tested, &problem->fields.values[problem->op->fields[tested->field].slot],
                          problem->fields.length[tested->field]);
    }
    if (tested->subject == SUBJECT_QUANTITY && tested->measured.index == WHOLE_LIST) {
        const brink_array *array = &problem->view.tensor[tested->measured.tensor];
        return each_holds(tested, array->shape, array_axes(array));
    }
    int64_t value = 0;
    return condition_value(tested, problem, &value) && condition_accepts(tested, value);
}

const condition *where_first_broken(const where *conditions, const brink_problem *problem) {
    for (guint i = 0; i < conditions->all->len; i++) {
        const condition *tested = &g_array_index(conditions->all, condition, i);
        if (!condition_holds(tested, problem)) {
            return tested;
        }
    }
    return NULL;
}

const char *where_broken(const where *conditions, const brink_problem *problem) {
    const condition *broken = where_first_broken(conditions, problem);
    return broken ? broken->text : NULL;
}
