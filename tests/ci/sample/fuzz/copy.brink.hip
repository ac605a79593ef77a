/* The sample project's target. */
#include "../src/copy.hip"
#include "tests/known/operator.h"

static brink_status run(const brink_call *call) {
    const int64_t count = brink_int(call, "count");
    const int path = brink_is(call, "path", "left") ? 0 : brink_is(call, "path", "middle") ? 1 : 2;
    copy_bytes<<<(unsigned)((count + 255) / 256), 256>>>((const uint8_t *)brink_tensor(call, "input")->data,
                                                         (uint8_t *)brink_tensor(call, "output")->data, count,
                                                         path);
    return BRINK_DONE;
}

BRINK_TARGET("copy/sample", run, "count<=2^32-256");
