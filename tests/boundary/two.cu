/* CUDA knows a kernel by a stub of another name, and each of these targets must still get only its own. */
#include "../cli/copy.h"

static __global__ void forwards(const int *input, int *output) {
    output[threadIdx.x] = input[threadIdx.x];
}

static __global__ void backwards(const int *input, int *output) {
    output[blockDim.x - 1 - threadIdx.x] = input[blockDim.x - 1 - threadIdx.x];
}

template <bool is_forwards> static brink_status run(const brink_call *call) {
    const auto kernel = is_forwards ? forwards : backwards;
    kernel<<<1, (unsigned)brink_int(call, "count")>>>((const int *)brink_tensor(call, "input")->data,
                                                      (int *)brink_tensor(call, "output")->data);
    return BRINK_DONE;
}
BRINK_TARGET("copy/forwards", run<true>, "count>0 count<=256");
BRINK_TARGET("copy/backwards", run<false>, "count>0 count<=256");
