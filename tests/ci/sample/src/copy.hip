/* A correct kernel, as a project would have it. The tests narrow its indices, one path at a time. */
#include <hip/hip_runtime.h>

#include <cstdint>

static __global__ void copy_bytes(const uint8_t *input, uint8_t *output, int64_t count, int path) {
    const int64_t i = (int64_t)blockIdx.x * 256 + threadIdx.x;
    if (i < count && path == 0) {
        const int64_t left = i;
        output[i] = input[left];
    } else if (i < count && path == 2) {
        const int64_t right = i;
        output[i] = input[right];
    } else if (i < count) {
        output[i] = input[i];
    }
}
