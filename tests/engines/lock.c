/* A bug behind six tumblers, each of which one value in 16 turns, by a hash that nothing can steer by. Chance
 * opens the lock once in 2^24 cases; an engine that keeps and mutates what coverage shows, in 2^16. */
#include <brink_operator.h>

#ifndef ADDED
#define ADDED 1
#endif

static void declare(brink_operator *op) {
    static const char *const tumblers[] = {"a", "b", "c", "d", "e", "f"};
    for (size_t i = 0; i < sizeof tumblers / sizeof *tumblers; i++) {
        brink_add_size(op, tumblers[i], 0, 1000, 0);
    }
    brink_add_size(op, "count", 1, 1, 1);
    brink_add_tensor(op, "output", BRINK_OUT | BRINK_HOST, "i32", "count");
}

BRINK_FN brink_expected expect(const brink_view *view, int tensor, int64_t index) {
    (void)view;
    (void)tensor;
    (void)index;
    return brink_exactly(0);
}

BRINK_OPERATOR(lock, declare, brink_stored_bits, expect);

static bool turns(const brink_call *call, const char *tumbler) {
    return ((uint64_t)brink_int(call, tumbler) + *tumbler) * UINT64_C(0x9e3779b97f4a7c15) >> 60 == 5;
}

static brink_status run(const brink_call *call) {
    int32_t *output = brink_tensor(call, "output")->data;
    *output = 0;
    if (turns(call, "a") && turns(call, "b") && turns(call, "c") && turns(call, "d") && turns(call, "e") &&
        turns(call, "f")) {
        *output = ADDED;
    }
    return BRINK_DONE;
}

BRINK_TARGET("lock/tumblers", run, "");
