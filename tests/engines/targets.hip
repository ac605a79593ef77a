/* What a standalone binary must and must not call a crash, as targets of the operator `copy`. */
#include "../cli/copy.h"

#include <hip/hip_runtime.h>
#include <stdexcept>

namespace {

constexpr int THREADS = 256;

/* Block `first` copies the first tile, the next ones the others, and the rest are idle. */
template <typename Index>
__global__ void copy_tiles(const int *input, int *output, int64_t count, int64_t first) {
    const int64_t index = (blockIdx.x - first) * THREADS + threadIdx.x;
    if (index >= 0 && index < count) {
        const Index offset = index * sizeof(int);
        output[index] = input[offset / sizeof(int)];
    }
}

int64_t tiles_of(const brink_call *call) {
    return (brink_int(call, "count") + THREADS - 1) / THREADS;
}

template <typename Index>
brink_status launch_copy(const brink_call *call, int64_t blocks, int64_t first = 0) {
    const int *input = static_cast<const int *>(brink_tensor(call, "input")->data);
    int *output = static_cast<int *>(brink_tensor(call, "output")->data);
    copy_tiles<Index><<<blocks, THREADS>>>(input, output, brink_int(call, "count"), first);
    return BRINK_DONE;
}

/* Correct, but it reserves more than an engine allows, refuses by an exception, and makes a sample suspect
 * that the end of the output is unwritten. */
brink_status awkward(const brink_call *call) {
    void *volatile reserved = malloc(brink_int(call, "count") == 3 ? size_t{3} << 30 : 1);
    free(reserved);
    if (brink_int(call, "count") == 2) {
        throw std::length_error("two is not supported");
    }
    return launch_copy<uint64_t>(call, 16 * tiles_of(call), 5 * tiles_of(call));
}

brink_status narrow(const brink_call *call) {
    return launch_copy<uint32_t>(call, tiles_of(call));
}

/* A sample can only suspect this. */
brink_status short_grid(const brink_call *call) {
    return launch_copy<uint64_t>(call, static_cast<uint16_t>(tiles_of(call) - 1) + 1);
}

brink_status exits(const brink_call *call) {
    if (brink_int(call, "count") == 2) {
        exit(0);
    }
    return launch_copy<uint64_t>(call, tiles_of(call));
}

brink_status declines(const brink_call *) {
    return BRINK_DECLINED;
}

} // namespace

BRINK_TARGET("copy/awkward", awkward, "count>=1 count<=2^18");
BRINK_REFUSES_BY("copy/awkward", "std::length_error");
BRINK_TARGET("copy/narrow", narrow, "count>=1 count<=2^31");
BRINK_TARGET("copy/short_grid", short_grid, "count>=1 count<=2^31");
BRINK_TARGET("copy/exits", exits, "count>=1 count<=2^31");
BRINK_TARGET("copy/declines", declines, "");
