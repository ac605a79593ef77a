/* A copy with a choice that changes nothing, so that a bug can depend on it. */
#ifndef BRINK_TESTS_KNOWN_OPERATOR_H
#define BRINK_TESTS_KNOWN_OPERATOR_H

#include <brink_operator.h>

#ifndef COPY_PLACE
#define COPY_PLACE 0 /* on the device */
#define COPY_TYPE "u8"
#endif

static void declare(brink_operator *op) {
    brink_add_choice(op, "path", "left|middle|right");
    brink_add_size(op, "count", 1, INT64_C(1) << 36, 4);
    brink_add_tensor(op, "input", BRINK_IN | COPY_PLACE, COPY_TYPE, "count");
    brink_add_tensor(op, "output", BRINK_OUT | COPY_PLACE, COPY_TYPE, "count");
}

BRINK_FN brink_expected expect(const brink_view *view, int tensor, int64_t index) {
    (void)tensor;
    return brink_exactly(brink_stored_bits(view, 0, index));
}

BRINK_OPERATOR(copy, declare, brink_stored_bits, expect);

#endif
