/* Settling a draft costs one or two calls of the describe function and no allocation. */
#include "search/draft.h"

#include "check/verdict.h"

/* A stride that exceeds the tight one by no more than this is padding, and follows the shape. */
enum { MOST_PADDING = 256 };

static void style_remove_axis(layout_style *style, int removed) {
    g_assert(removed >= 0 && removed < style->rank);
    int kept = 0;
    for (int i = 0; i < style->rank; i++) {
        if (style->order[i] != removed) {
            style->order[kept++] = (uint8_t)(style->order[i] - (style->order[i] > removed));
        }
    }
    for (int axis = removed; axis < kept; axis++) {
        style->amount[axis] = style->amount[axis + 1];
    }
    const unsigned lower = (1U << removed) - 1;
    style->fixed = (style->fixed & lower) | (style->fixed >> 1 & ~lower);
    style->rank = kept;
}

static void make_innermost(layout_style *style, int place, int axis) {
    for (int i = place; i > 0; i--) {
        style->order[i] = style->order[i - 1];
    }
    style->order[0] = (uint8_t)axis;
}

void style_fit(layout_style *style, int rank) {
    while (style->rank > rank) {
        style_remove_axis(style, style->rank - 1);
    }
    for (; style->rank < rank; style->rank++) {
        make_innermost(style, style->rank, style->rank);
        style->amount[style->rank] = 0;
        style->fixed &= ~(1U << style->rank);
    }
}

/* The stride at which the next axis would follow this one with no gap. */
static int64_t tight_after(int64_t tight, int64_t extent, int64_t stride) {
    int64_t reach = 0;
    if (__builtin_mul_overflow(extent, stride, &reach) || reach > BRINK_MAX_SIZE) {
        return BRINK_MAX_SIZE;
    }
    return extent > 1 ? MAX(tight, reach) : tight;
}

static void learn_style(layout_style *style, const brink_array *array, const int64_t *strides) {
    style_fit(style, array->rank);
    for (int i = 1; i < style->rank; i++) {
        for (int j = i; j > 0 && strides[style->order[j]] < strides[style->order[j - 1]]; j--) {
            const uint8_t inner = style->order[j];
            style->order[j] = style->order[j - 1];
            style->order[j - 1] = inner;
        }
    }
    int64_t tight = 1;
    for (int i = 0; i < style->rank; i++) {
        const int axis = style->order[i];
        const bool padded = strides[axis] >= tight && strides[axis] <= tight + MOST_PADDING;
        style->fixed |= (unsigned)!padded << axis;
        style->amount[axis] = strides[axis] - (padded ? tight : 0);
        tight = tight_after(tight, array->shape[axis], strides[axis]);
    }
}

/* Returns the place of an axis whose preconditions keep its stride too small for that place, or else 0. */
static int write_strides(draft *work, int tensor) {
    const tensor_declaration *declared = &work->problem.op->tensors[tensor];
    const brink_array *array = &work->problem.view.tensor[tensor];
    const layout_style *style = &work->styles[tensor];
    int64_t *strides = case_entries(&work->problem.fields, declared->strides_field);
    int64_t tight = 1;
    int64_t span = 1;
    int misplaced = 0;
    for (int i = 0; i < style->rank; i++) {
        const int axis = style->order[i];
        const int64_t extent = array->shape[axis];
        int64_t wanted = style->amount[axis] + (style->fixed >> axis & 1 ? 0 : tight);
        if (extent > 1 && !tensor_may_overlap(declared)) {
            wanted = MAX(wanted, span);
        }
        strides[axis] = domain_admit(&work->searcher->allowed, declared->strides_field, axis, style->rank,
                                     wanted, LEAN_UP);
        misplaced = strides[axis] < wanted && strides[axis] < span ? i : misplaced;
        tight = tight_after(tight, extent, strides[axis]);
        span += extent > 1 ? tight_after(0, extent, strides[axis]) - strides[axis] : 0;
    }
    return misplaced;
}

static void apply_style(draft *work, int tensor) {
    const domain *allowed = &work->searcher->allowed;
    const tensor_declaration *declared = &work->problem.op->tensors[tensor];
    test_case *fields = &work->problem.fields;
    layout_style *style = &work->styles[tensor];
    const uint64_t bit = field_bit(declared->strides_field);
    fields->given &= ~bit;
    if (allowed->layouts[tensor] < 1U << LAYOUT_SHIFTED) {
        *case_entries(fields, declared->shift_field) = 0;
    }
    if (allowed->layouts[tensor] < 1U << LAYOUT_STRIDED ||
        (style->rank == 0 && !(allowed->conditioned & bit))) {
        return;
    }
    style_fit(style, work->problem.view.tensor[tensor].rank);
    fields->given |= bit;
    fields->length[declared->strides_field] = (uint8_t)style->rank;
    const int misplaced = write_strides(work, tensor);
    if (misplaced) {
        make_innermost(style, misplaced, style->order[misplaced]);
        write_strides(work, tensor);
    }
}

static void admit_fields(draft *work, uint64_t admitted) {
    const domain *allowed = &work->searcher->allowed;
    test_case *fields = &work->problem.fields;
    for (; admitted; admitted &= admitted - 1) {
        const int field = __builtin_ctzll(admitted);
        int64_t *entries = case_entries(fields, field);
        for (int entry = 0; entry < fields->length[field]; entry++) {
            entries[entry] =
                domain_admit(allowed, field, entry, fields->length[field], entries[entry], LEAN_NEAREST);
        }
    }
}

bool draft_settle(draft *work) {
    const search *searcher = work->searcher;
    brink_problem *problem = &work->problem;
    admit_fields(work, searcher->allowed.conditioned & ~searcher->fields_of_kind[FIELD_STRIDES]);
    problem->refused = false;
    work->weighed = false;
    work->valid = problem_describe(problem);
    for (uint64_t rest = searcher->fields_of_kind[FIELD_STRIDES]; work->valid && rest; rest &= rest - 1) {
        apply_style(work, problem->op->fields[__builtin_ctzll(rest)].tensor);
    }
    work->valid = work->valid && problem_lay_out(problem);
    return work->valid;
}

void draft_load(draft *work, const search *searcher, const test_case *source) {
    const brink_operator *op = searcher->op;
    brink_problem *problem = &work->problem;
    test_case *fields = &problem->fields;
    work->searcher = searcher;
    work->valid = false;
    problem_start(problem, source, true, NULL);
    for (int field = 0; field < op->own_field_count; field++) {
        /* The first list of each group sets the length. */
        if (op->fields[field].is_list && __builtin_ctzll(op->fields[field].group) == field) {
            case_resize(fields, field, domain_admit_length(&searcher->allowed, field, fields->length[field]));
        }
    }
    admit_fields(work, fields->given);
    const bool described =
        (fields->given & searcher->fields_of_kind[FIELD_STRIDES]) && problem_describe(problem);
    for (int tensor = 0; tensor < op->tensor_count; tensor++) {
        const int field = op->tensors[tensor].strides_field;
        const brink_array *array = &problem->view.tensor[tensor];
        work->styles[tensor].rank = 0;
        work->styles[tensor].fixed = 0;
        if (described && field >= 0 && case_gives(fields, field) && fields->length[field] == array->rank) {
            learn_style(&work->styles[tensor], array, case_entries(fields, field));
        }
    }
}

bool draft_fits(const draft *work) {
    const search *searcher = work->searcher;
    return work->valid && !where_broken(searcher->conditions, &work->problem) &&
           (searcher->memory == 0 || problem_bytes(&work->problem) <= searcher->memory);
}

static bool is_far(const brink_array *array, int64_t offset) {
    return (array->shift + offset) * brink_element_bytes(array->dtype) >= GIANT_BYTES;
}

/* Whether the first or last element of an output depends on a far element of the input. */
static bool is_read_far(const brink_problem *problem, int input) {
    const brink_array *array = &problem->view.tensor[input];
    for (int output = 0; output < problem->op->tensor_count; output++) {
        const int64_t count = problem->view.tensor[output].count;
        for (int end = 0; end < MIN(count, 2) && (problem->op->tensors[output].flags & BRINK_OUT); end++) {
            const brink_range read = problem->op->reads(&problem->view, output, end ? 0 : count - 1, input);
            if (read.count > 0 &&
                (is_far(array, brink_offset_of(array, read.first + (read.count - 1) * read.step)) ||
                 is_far(array, brink_offset_of(array, read.first)))) {
                return true;
            }
        }
    }
    return false;
}

static bool touches_far(brink_problem *problem) {
    const brink_operator *op = problem->op;
    uint64_t far_inputs = 0;
    bool plans = true;
    for (int i = 0; i < op->tensor_count; i++) {
        const brink_array *array = &problem->view.tensor[i];
        const bool far = array->count > 0 && is_far(array, array->span - 1);
        if (far && ((op->tensors[i].flags & BRINK_OUT) || !op->reads)) {
            return true;
        }
        far_inputs |= (uint64_t)far << i;
        plans &= (op->tensors[i].flags & BRINK_HOST) != 0;
    }
    bool far = false;
    for (int i = 0; plans && i < problem->quantity_count; i++) {
        far |= problem->quantities[i] > GIANT_BYTES;
    }
    if (far_inputs && problem_prepare(problem)) {
        for (; far_inputs && !far; far_inputs &= far_inputs - 1) {
            far = is_read_far(problem, __builtin_ctzll(far_inputs));
        }
    }
    return far;
}

bool draft_is_giant(draft *work) {
    /* A prepare function may run only once after each describing. */
    if (!work->weighed) {
        work->weighed = true;
        work->giant = touches_far(&work->problem);
    }
    return work->giant;
}

int draft_knobs(const draft *work, uint64_t fields, knob knobs[CASE_MAX_VALUES]) {
    const brink_problem *problem = &work->problem;
    int count = 0;
    for (; fields; fields &= fields - 1) {
        const int field = __builtin_ctzll(fields);
        const field_declaration *declared = &problem->op->fields[field];
        for (int entry = 0; entry < problem->fields.length[field]; entry++) {
            if (declared->kind != FIELD_STRIDES ||
                (work->valid && problem->view.tensor[declared->tensor].shape[entry] > 1)) {
                knobs[count++] = (knob){field, entry};
            }
        }
    }
    return count;
}

int64_t draft_set(draft *work, knob turned, int64_t value, lean leaning) {
    test_case *fields = &work->problem.fields;
    const field_declaration *declared = &fields->op->fields[turned.field];
    const int length = fields->length[turned.field];
    value = domain_admit(&work->searcher->allowed, turned.field, turned.entry, length, value, leaning);
    case_entries(fields, turned.field)[turned.entry] = value;
    fields->given |= field_bit(turned.field);
    if (declared->kind == FIELD_STRIDES && turned.entry < length) {
        layout_style *style = &work->styles[declared->tensor];
        style_fit(style, length);
        style->fixed |= 1U << turned.entry;
        style->amount[turned.entry] = value;
        /* In a tensor whose elements lie apart, only the innermost axis can have a stride of 1. */
        for (int place = 1; value == 1 && place < length; place++) {
            if (style->order[place] == turned.entry) {
                make_innermost(style, place, turned.entry);
            }
        }
    }
    return value;
}

void draft_reset(draft *work, int field) {
    test_case *fields = &work->problem.fields;
    fields->given &= ~field_bit(field);
    for (int entry = 0; entry < fields->length[field]; entry++) {
        case_entries(fields, field)[entry] = fields->op->fields[field].usual;
    }
}

void draft_remove_entry(draft *work, knob removed) {
    test_case *fields = &work->problem.fields;
    const brink_operator *op = fields->op;
    const uint64_t group = op->fields[removed.field].group;
    const int length = fields->length[removed.field];
    for (uint64_t rest = group; rest; rest &= rest - 1) {
        int64_t *entries = case_entries(fields, __builtin_ctzll(rest));
        memmove(&entries[removed.entry], &entries[removed.entry + 1],
                (length - 1 - removed.entry) * sizeof *entries);
    }
    case_resize(fields, removed.field, length - 1);
    for (int tensor = 0; tensor < op->tensor_count; tensor++) {
        const shape_term *first = &op->tensors[tensor].terms[0];
        if (op->tensors[tensor].term_count > 0 && first->entry == WHOLE_LIST &&
            (group & field_bit(first->field)) && removed.entry < work->styles[tensor].rank) {
            style_remove_axis(&work->styles[tensor], removed.entry);
        }
    }
}
