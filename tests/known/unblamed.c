/* Wrong values with no line to blame, as a GPU shows them, so that all have one signature. Each macro plants
 * one bug. */
#define COPY_PLACE BRINK_HOST
#define COPY_TYPE "u32"
#include "operator.h"

#include <stdlib.h>

static bool is_wrong(const brink_call *call, int64_t count) {
    bool wrong = false;
    (void)call;
    (void)count;
#ifdef LONG_LEFT
    wrong |= brink_is(call, "path", "left") && count > 700;
#endif
#ifdef LONG_RIGHT
    wrong |= brink_is(call, "path", "right") && count > 900;
#endif
#ifdef RAGGED_MIDDLE
    wrong |= brink_is(call, "path", "middle") && count % 16 == 15;
#endif
#ifdef LOWER_LEFT
    wrong |= brink_is(call, "path", "left") && count > 500;
#endif
#ifdef NOW_AND_THEN
    wrong |= count >= 256 && (uint64_t)count * UINT64_C(0x9e3779b97f4a7c15) >> 62 == 0;
#endif
#ifdef ALWAYS
    wrong = true;
#endif
    return wrong;
}

static brink_status run(const brink_call *call) {
    const uint32_t *input = brink_tensor(call, "input")->data;
    uint32_t *output = brink_tensor(call, "output")->data;
    const int64_t count = brink_int(call, "count");
#ifdef GUARD
    if (count > 700 || brink_is(call, "path", "right")) {
        return BRINK_DECLINED;
    }
#endif
#ifdef ABORTS
    if (brink_is(call, "path", "left") && count > 700) {
        abort();
    }
#endif
    for (int64_t i = 0; i < count; i++) {
        output[i] = input[i];
    }
    output[count - 1] ^= is_wrong(call, count);
    return BRINK_DONE;
}

BRINK_TARGET("copy/host", run, "count<=2000");
