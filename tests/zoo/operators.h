/* The zoo's own operators: three dense copies, compared bit for bit. They name no quantity of their own, so
 * the search knows of them only what it would know of a user's first declaration. */
#ifndef BRINK_TESTS_ZOO_OPERATORS_H
#define BRINK_TESTS_ZOO_OPERATORS_H

#include <brink_operator.h>

#define ZOO_DTYPES "f32|f16|bf16|i8|i32|f64"

enum { ZOO_INPUT, ZOO_OUTPUT, ZOO_ROWS };

/* gather: output[i, c] = input[rows[i], c]. */
BRINK_FN int64_t gather_source(const brink_view *view, int64_t index) {
    const int64_t width = view->tensor[ZOO_INPUT].shape[1];
    return brink_int_at(view, ZOO_ROWS, index / width) * width + index % width;
}

BRINK_FN brink_expected gather_expect(const brink_view *view, int, int64_t index) {
    return brink_exactly(brink_bits_at(view, ZOO_INPUT, gather_source(view, index)));
}

static brink_range gather_reads(const brink_view *view, int, int64_t index, int input) {
    return {input == ZOO_ROWS ? index / view->tensor[ZOO_INPUT].shape[1] : gather_source(view, index), 1, 1};
}

static void gather_describe(brink_problem *problem) {
    const bool narrow = brink_get_dtype(problem, "index") == BRINK_I32;
    brink_keep_within(problem, "height", 0, 1, narrow ? INT32_MAX : BRINK_MAX_SIZE,
                      "the height must fit the type `index`");
}

static void gather_declare(brink_operator *op) {
    brink_add_choice(op, "dtype", ZOO_DTYPES);
    brink_add_choice(op, "index", "i64|i32");
    brink_add_size(op, "height", 1, BRINK_MAX_SIZE, 1);
    brink_add_size(op, "width", 1, 1 << 16, 1);
    brink_add_size(op, "count", 1, INT32_MAX, 1);
    brink_add_tensor(op, "input", BRINK_IN, "dtype", "height,width");
    brink_add_tensor(op, "output", BRINK_OUT, "dtype", "count,width");
    brink_add_tensor(op, "rows", BRINK_IN, "index", "count");
    brink_hold_indices(op, "rows", BRINK_INDICES, "height");
    brink_describe_with(op, gather_describe);
    brink_reads_with(op, gather_reads);
}

BRINK_OPERATOR(gather, gather_declare, brink_stored_bits, gather_expect);

/* resize, to the nearest sample below: output[c, j] = input[c, floor(j * length / new_length)]. */
BRINK_FN int64_t resize_source(const brink_view *view, int64_t index) {
    const int64_t length = view->tensor[ZOO_INPUT].shape[1];
    const int64_t new_length = view->tensor[ZOO_OUTPUT].shape[1];
    return index / new_length * length + index % new_length * length / new_length;
}

BRINK_FN brink_expected resize_expect(const brink_view *view, int, int64_t index) {
    return brink_exactly(brink_bits_at(view, ZOO_INPUT, resize_source(view, index)));
}

static brink_range resize_reads(const brink_view *view, int, int64_t index, int) {
    return {resize_source(view, index), 1, 1};
}

static void resize_declare(brink_operator *op) {
    brink_add_choice(op, "dtype", ZOO_DTYPES);
    brink_add_size(op, "channels", 1, INT32_MAX, 1);
    brink_add_size(op, "length", 1, INT32_MAX, 1);
    brink_add_size(op, "new_length", 1, INT32_MAX, 1);
    brink_add_tensor(op, "input", BRINK_IN, "dtype", "channels,length");
    brink_add_tensor(op, "output", BRINK_OUT, "dtype", "channels,new_length");
    brink_reads_with(op, resize_reads);
}

BRINK_OPERATOR(resize, resize_declare, brink_stored_bits, resize_expect);

/* transpose: output[b, c, r] = input[b, r, c]. */
BRINK_FN int64_t transpose_source(const brink_view *view, int64_t index) {
    const int64_t rows = view->tensor[ZOO_INPUT].shape[1];
    const int64_t columns = view->tensor[ZOO_INPUT].shape[2];
    const int64_t within = index % (rows * columns);
    return index - within + within % rows * columns + within / rows;
}

BRINK_FN brink_expected transpose_expect(const brink_view *view, int, int64_t index) {
    return brink_exactly(brink_bits_at(view, ZOO_INPUT, transpose_source(view, index)));
}

static brink_range transpose_reads(const brink_view *view, int, int64_t index, int) {
    return {transpose_source(view, index), 1, 1};
}

static void transpose_declare(brink_operator *op) {
    brink_add_choice(op, "dtype", ZOO_DTYPES);
    brink_add_size(op, "batch", 1, INT32_MAX, 1);
    brink_add_size(op, "rows", 1, INT32_MAX, 1);
    brink_add_size(op, "columns", 1, INT32_MAX, 1);
    brink_add_tensor(op, "input", BRINK_IN, "dtype", "batch,rows,columns");
    brink_add_tensor(op, "output", BRINK_OUT, "dtype", "batch,columns,rows");
    brink_reads_with(op, transpose_reads);
}

BRINK_OPERATOR(transpose, transpose_declare, brink_stored_bits, transpose_expect);

#endif
