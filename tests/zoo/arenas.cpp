/* An arena planner with one planted bug, and its fixed twin. */
#include "../../targets/plan_glue.h"
#include "zoo.h"

#include <algorithm>
#include <vector>

namespace {

constexpr int64_t granule = 256;

struct buffer {
    int64_t bytes, first_use, last_use, stream;

    bool live_at(int64_t step) const {
        return first_use <= step && step <= last_use;
    }

    bool conflicts_with(const buffer &other) const {
        return stream != other.stream || live_at(other.first_use) || other.live_at(first_use);
    }
};

/* Each buffer goes on top of the earlier ones that it conflicts with. */
template <class Offset> brink_status stack(const brink_call *call, const std::vector<buffer> &buffers) {
    std::vector<Offset> ends;
    for (const buffer &next : buffers) {
        Offset start = 0;
        for (size_t i = 0; i < ends.size(); i++) {
            start = next.conflicts_with(buffers[i]) ? std::max(start, ends[i]) : start;
        }
        numbers_of(call, "offsets")[ends.size()] = start;
        ends.push_back(start + static_cast<Offset>(next.bytes)); /* planted: stacked_arena */
    }
    *numbers_of(call, "scratch") = *std::max_element(ends.begin(), ends.end());
    *numbers_of(call, "granularity") = granule;
    return BRINK_DONE;
}

/* Class 10: a program whose live bytes fit in an int is planned in ints, but holes make its arena larger. */
template <bool planted> brink_status stacked_arena(const brink_call *call) {
    std::vector<buffer> buffers(brink_tensor(call, "bytes")->shape[0]);
    for (size_t i = 0; i < buffers.size(); i++) {
        buffers[i] = {(numbers_of(call, "bytes")[i] + granule - 1) / granule * granule,
                      numbers_of(call, "first_use")[i], numbers_of(call, "last_use")[i],
                      numbers_of(call, "stream")[i]};
    }
    int64_t peak = 0;
    for (const buffer &born : buffers) {
        int64_t live = 0;
        for (const buffer &other : buffers) {
            live += other.live_at(born.first_use) ? other.bytes : 0;
        }
        peak = std::max(peak, live);
    }
    return peak <= INT32_MAX ? stack<narrow_if<planted, int>>(call, buffers) : stack<int64_t>(call, buffers);
}

} // namespace

ZOO_PAIR(memory_coloring, stacked_arena, "");
