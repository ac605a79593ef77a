/* Host code with planted mistakes, for reproducers that run as they are. It declares operators of its own,
 * which must not reach a reproducer unless it needs them. */
#include "room.h"

#include <stdlib.h>

enum { INPUT, OUTPUT };

static void declare_total(brink_operator *op) {
    brink_add_size(op, "count", 1, 1 << 16, 1);
    brink_add_tensor(op, "input", BRINK_IN | BRINK_HOST, "u8", "count");
    brink_add_tensor(op, "output", BRINK_OUT | BRINK_HOST, "i64", "1");
}

BRINK_FN brink_expected expect_total(const brink_view *view, int tensor, int64_t index) {
    (void)tensor;
    (void)index;
    int64_t sum = 0;
    for (int64_t i = 0; i < view->tensor[INPUT].count; i++) {
        sum += brink_int_at(view, INPUT, i);
    }
    return brink_exactly(sum);
}

BRINK_OPERATOR(total, declare_total, brink_stored_bits, expect_total);

#ifndef TOTAL_LIMIT
#define TOTAL_LIMIT 4096
#endif

static brink_status add_up(const brink_call *call, int64_t count) {
    const uint8_t *input = brink_tensor(call, "input")->data;
    int64_t sum = 0;
    for (int64_t i = 0; i < count; i++) {
        sum += input[i];
    }
    *(int64_t *)brink_tensor(call, "output")->data = sum;
    return BRINK_DONE;
}

/* Drops the tail, unless it is built to refuse it. */
static brink_status run_short(const brink_call *call) {
    const int64_t count = brink_int(call, "count");
#ifdef TOTAL_REFUSES
    if (count > TOTAL_LIMIT) {
        return BRINK_DECLINED;
    }
#endif
    return add_up(call, count < TOTAL_LIMIT ? count : TOTAL_LIMIT);
}
BRINK_TARGET("total/short", run_short, "");

static brink_status run_aborting(const brink_call *call) {
    if (brink_int(call, "count") > 100) {
        abort();
    }
    return add_up(call, brink_int(call, "count"));
}
BRINK_TARGET("total/aborting", run_aborting, "");

static brink_status run_silent(const brink_call *call) {
    return brink_int(call, "count") > 100 ? BRINK_DONE : add_up(call, brink_int(call, "count"));
}
BRINK_TARGET("total/silent", run_silent, "");

static brink_status run_narrow(const brink_call *call) {
    *(int64_t *)brink_tensor(call, "room")->data = (int32_t)brink_int(call, "bytes");
    return BRINK_DONE;
}
BRINK_TARGET("room/narrow", run_narrow, "");

int main(void) {
    return 3;
}
