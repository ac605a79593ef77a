/* A planner with one planted bug, and its fixed twin. */
#include "../../targets/rotating_buffer/planner.h"
#include "zoo.h"

#include <numeric>

/* Class 10: a fold has the type of its first value, and the literal 0 is an int. */
template <bool planted> static brink_status fold_from_zero(const brink_call *call) {
    const int64_t *sizes = numbers_of(call, "sizes");
    const int64_t *end = sizes + brink_tensor(call, "sizes")->shape[0];
    const narrow_if<planted, int> zero = 0;
    /* NOLINTNEXTLINE(bugprone-fold-init-type): that is the bug. */
    const size_t set_bytes = std::accumulate(sizes, end, zero); /* planted: fold_from_zero */
    const size_t budget_bytes = brink_int(call, "budget") << 20;
    const int64_t copies = extra_copies_of(call, budget_bytes / set_bytes + (budget_bytes % set_bytes != 0));
    return lay_out_copies(call, copies, copies * set_bytes);
}

ZOO_PAIR(rotating_buffer, fold_from_zero, "");
