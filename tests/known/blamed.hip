/* Narrowings that share a signature. The tests edit a copy of this file; each mark is for one such edit. */
#include "operator.h"

#include <hip/hip_runtime.h>

typedef void kernel(const uint8_t *input, uint8_t *output, int64_t count, bool is_left);

static __device__ int64_t own_position() {
    return (int64_t)blockIdx.x * 256 + threadIdx.x;
}

/* ABOVE */
static __global__ void one_bug(const uint8_t *input, uint8_t *output, int64_t count,
                               [[maybe_unused]] bool is_left) {
    const int64_t i = own_position();
    /* TWIN */
    if (i < count) {
        const int from = i;
        output[i] = input[from];
    }
}

static __global__ void twins(const uint8_t *input, uint8_t *output, int64_t count, bool is_left) {
    const int64_t i = own_position();
    if (i < count && is_left) {
        const int at = i; /* FIRST */
        output[i] = input[at];
    } else if (i < count) {
        const int at = i;
        output[i] = input[at];
    }
}

/* Once the first is fixed, the second shows on the very same case. */
static __global__ void in_a_row(const uint8_t *input, uint8_t *output, int64_t count, bool /*is_left*/) {
    const int64_t i = own_position();
    if (i < count) {
        const int at = i; /* FIRST */
        output[i] = input[at];
    }
    if (i < count) {
        const int at = i;
        output[i] = input[at];
    }
}

static __global__ void one_line(const uint8_t *input, uint8_t *output, int64_t count, bool is_left) {
    const int64_t i = own_position();
    if (i < count) {
        output[i] = is_left ? input[(int)i] : input[count - 1 - (int)(count - 1 - i)];
    }
}

/* A bug that is added above the known line is blamed on it. */
static __global__ void upstream(const uint8_t *input, uint8_t *output, int64_t count, bool /*is_left*/) {
    const int64_t i = own_position();
    const int64_t start = i /* UPSTREAM */;
    if (i < count) {
        const int from = start;
        output[i] = input[from];
    }
}

static __global__ void every_giant(const uint8_t *input, uint8_t *output, int64_t count, bool /*is_left*/) {
    const int64_t i = own_position();
    if (i < count) {
        const int fourfold = i * 4;
        output[i] = input[fourfold / 4];
    }
}

template <kernel *launched> static brink_status run(const brink_call *call) {
    const int64_t count = brink_int(call, "count");
    launched<<<(unsigned)((count + 255) / 256), 256>>>((const uint8_t *)brink_tensor(call, "input")->data,
                                                       (uint8_t *)brink_tensor(call, "output")->data, count,
                                                       brink_is(call, "path", "left"));
    return BRINK_DONE;
}

BRINK_TARGET("copy/one_bug", run<one_bug>, "count<=2^32-256");
BRINK_TARGET("copy/twins", run<twins>, "count<=2^32-256");
BRINK_TARGET("copy/in_a_row", run<in_a_row>, "count<=2^32-256");
BRINK_TARGET("copy/one_line", run<one_line>, "count<=2^32-256");
BRINK_TARGET("copy/upstream", run<upstream>, "count<=2^32-256");
BRINK_TARGET("copy/every_giant", run<every_giant>, "count<=2^32-256");
