/* The moves that permute, pad, broadcast and shift tensors. */
#include "search/draws.h"
#include "search/moves.h"

static void random_style(random_stream *random, int rank, bool may_overlap, layout_style *style) {
    style->rank = 0;
    style_fit(style, rank);
    const bool permuted = rank > 1 && random_one_in(random, 3);
    for (int i = 1; permuted && i < rank; i++) {
        const int64_t other = below(random, i + 1);
        const uint8_t axis = style->order[i];
        style->order[i] = style->order[other];
        style->order[other] = axis;
    }
    for (int64_t changes = below(random, 2) + !permuted; changes > 0 && rank > 0; changes--) {
        const int64_t axis = below(random, rank);
        if (may_overlap && random_one_in(random, 4)) {
            style->fixed |= 1U << axis;
            style->amount[axis] = random_one_in(random, 3) ? any_magnitude(random, 3) : 0;
        } else {
            style->amount[axis] = ordinary_size(random, 5) - below(random, 2);
        }
    }
}

/* A draft that is not settled may not have its ranks yet; then the style is fitted to them later. */
static int likely_rank(const draft *work, int tensor) {
    const tensor_declaration *declared = &work->problem.op->tensors[tensor];
    int rank = declared->term_count >= 0 ? 0
               : work->valid             ? array_axes(&work->problem.view.tensor[tensor])
                                         : 2;
    for (int i = 0; i < declared->term_count; i++) {
        rank += declared->terms[i].entry == WHOLE_LIST ? work->problem.fields.length[declared->terms[i].field]
                                                       : 1;
    }
    return MIN(rank, BRINK_MAX_RANK);
}

static void set_layout(draft *work, random_stream *random, int tensor, layout_class layout) {
    const tensor_declaration *declared = &work->problem.op->tensors[tensor];
    if (declared->strides_field < 0 || !(work->searcher->allowed.layouts[tensor] >> layout & 1)) {
        return;
    }
    const bool shifted = layout == LAYOUT_SHIFTED || (layout == LAYOUT_STRIDED && random_one_in(random, 4));
    draft_set(work, (knob){declared->shift_field, 0}, shifted ? any_magnitude(random, 4) : 0, LEAN_UP);
    work->styles[tensor].rank = 0;
    if (layout == LAYOUT_STRIDED) {
        random_style(random, likely_rank(work, tensor), tensor_may_overlap(declared), &work->styles[tensor]);
    }
}

void move_tensor_layout(draft *work, random_stream *random, int tensor) {
    const unsigned layouts = work->searcher->allowed.layouts[tensor];
    if (work->problem.op->tensors[tensor].strides_field >= 0 && layouts) {
        const bool strided = layouts >> LAYOUT_STRIDED && random_one_in(random, 3);
        set_layout(work, random, tensor, strided ? LAYOUT_STRIDED : random_bit(random, layouts));
    }
}

void move_layouts_to(draft *work, random_stream *random, layout_class layout) {
    for (int tensor = 0; tensor < work->problem.op->tensor_count; tensor++) {
        set_layout(work, random, tensor, layout);
    }
}

void move_layout(draft *work, random_stream *random) {
    const uint64_t strides = work->searcher->fields_of_kind[FIELD_STRIDES];
    if (strides && !random_one_in(random, 3)) {
        move_tensor_layout(work, random, work->problem.op->fields[random_bit(random, strides)].tensor);
        return;
    }
    /* Fast paths need every tensor to have the same layout, so each starts from the same random numbers. */
    const random_stream shared = {random_next(random)};
    for (int tensor = 0; tensor < work->problem.op->tensor_count; tensor++) {
        random_stream copy = shared;
        move_tensor_layout(work, &copy, tensor);
    }
}
