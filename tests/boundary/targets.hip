/* Correct copies, and one that crashes, whose untested sides and lines are known. A line that ends in "never"
 * cannot run, and one that ends in a name is looked up by that name. */
#include "../cli/copy.h"

#include <hip/hip_runtime.h>

#include <csignal>

constexpr int64_t impossible = INT64_C(1) << 40;

static __device__ int unchanged(int value, int64_t count) {
    if (count > impossible) {
        return value + 1; /* never */
    }
    return value;
}

template <class Index> static __global__ void copy_tiles(const int *input, int *output, int64_t count) {
    const Index position = (Index)blockIdx.x * blockDim.x + threadIdx.x;
    if (count > INT32_MAX) {
        if (position < (Index)count) {
            output[position] = input[position]; /* wide */
        }
    } else if (position < (Index)count) {
        output[position] = unchanged(input[position], count);
    }
}

/* NOLINTNEXTLINE(misc-use-internal-linkage): the compiler would make no code for a static one */
__global__ void forgotten(int *output) {
    output[threadIdx.x] = 0; /* never */
}

static void launch(const brink_call *call, int64_t count) {
    const int *input = (const int *)brink_tensor(call, "input")->data;
    int *output = (int *)brink_tensor(call, "output")->data;
    int64_t tile = 256;
    if (count > impossible) {
        tile = 512; /* never */
    }
    const unsigned blocks = (unsigned)((count + tile - 1) / tile);
    if (count > INT32_MAX) {
        copy_tiles<int64_t><<<blocks, (unsigned)tile>>>(input, output, count);
    } else if (count > 0) {
        copy_tiles<uint32_t><<<blocks, (unsigned)tile>>>(input, output, count);
    }
}

static brink_status run_whole(const brink_call *call) {
    launch(call, brink_int(call, "count"));
    return BRINK_DONE;
}
BRINK_TARGET("copy/whole", run_whole, "count<2^32-256");

static brink_status run_declining(const brink_call *call) {
    const int64_t count = brink_int(call, "count");
    if (count >= 1 << 24) {
        return BRINK_DECLINED; /* declines */
    }
    launch(call, count);
    return BRINK_DONE;
}
BRINK_TARGET("copy/declining", run_declining, "");

static brink_status run_crashing(const brink_call *call) {
    const int64_t count = brink_int(call, "count");
    if (count >= 1 << 30) {
        raise(SIGKILL);        /* crashes */
        return BRINK_DECLINED; /* past_crash */
    }
    launch(call, count);
    return BRINK_DONE;
}
BRINK_TARGET("copy/crashing", run_crashing, "");

/* Its product wraps on purpose, so the simulator runs small cases of its own to learn that. */
static __global__ void scramble(unsigned *slot, int64_t count) {
    unsigned sum = (unsigned)count;
    sum *= sum + 4000000000U; /* wraps */
    if (count < 5000) {
        sum += *slot; /* calibration */
    }
    slot[sum % 2] = 0;
}

static brink_status run_wrapping(const brink_call *call) {
    scramble<<<1, 1>>>((unsigned *)brink_workspace(call, 8), brink_int(call, "count"));
    launch(call, brink_int(call, "count"));
    return BRINK_DONE;
}
BRINK_TARGET("copy/wrapping", run_wrapping, "count<2^31");
