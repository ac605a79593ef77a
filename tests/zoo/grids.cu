/* Planted bugs that need CUDA's launch limits, each with a fixed twin. */
#include "operators.h"
#include "zoo.h"

#include <cuda_runtime.h>

#include <algorithm>

namespace {

cudaStream_t stream_of(const brink_call *call) {
    return static_cast<cudaStream_t>(brink_stream(call));
}

/* Class 2: a thread for each element, numbered in 32 bits. */
template <bool planted>
__global__ void resize_all(const int8_t *input, int64_t length, int64_t new_length, int64_t total,
                           int8_t *output) {
    const narrow_if<planted, unsigned> block = blockIdx.x;
    const int64_t index = block * blockDim.x + threadIdx.x; /* planted: flat_thread */
    if (index < total) {
        output[index] = input[index / new_length * length + index % new_length * length / new_length];
    }
}

template <bool planted> brink_status flat_thread(const brink_call *call) {
    const int64_t total = brink_int(call, "channels") * brink_int(call, "new_length");
    const int64_t blocks = (total + 511) / 512;
    if (blocks > INT32_MAX) {
        return BRINK_DECLINED;
    }
    resize_all<planted><<<blocks, 512, 0, stream_of(call)>>>(
        brink_data<int8_t>(call, "input"), brink_int(call, "length"), brink_int(call, "new_length"), total,
        brink_data<int8_t>(call, "output"));
    return BRINK_DONE;
}

/* Class 2: a warp for each segment, so the threads outnumber every tensor's elements. */
template <bool planted>
__global__ void segment_sums(const float *input, const int *begin, const int *end, int64_t segments,
                             float init, float *output) {
    const narrow_if<planted, unsigned> block = blockIdx.x;
    const int64_t segment = (block * blockDim.x + threadIdx.x) / 32; /* planted: warp_number */
    if (segment >= segments) {
        return;
    }
    float sum = 0;
    for (int64_t i = int64_t{begin[segment]} + threadIdx.x % 32; i < end[segment]; i += 32) {
        sum += input[i];
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_xor_sync(0xffffffffU, sum, distance);
    }
    if (threadIdx.x % 32 == 0) {
        output[segment] = init + sum;
    }
}

template <bool planted> brink_status warp_number(const brink_call *call) {
    const int64_t segments = brink_int(call, "segments");
    const int64_t blocks = std::max<int64_t>((segments + 3) / 4, 1);
    if (blocks > INT32_MAX) {
        return BRINK_DECLINED;
    }
    segment_sums<planted><<<blocks, 4 * 32, 0, stream_of(call)>>>(
        brink_data<float>(call, "input"), brink_data<int>(call, "begin"), brink_data<int>(call, "end"),
        segments, brink_int(call, "init"), brink_data<float>(call, "output"));
    return BRINK_DONE;
}

/* Class 12: the batch lies along the grid's y axis, which ends at 65,535. */
__global__ void transpose_all(const double *input, int64_t batch, int64_t rows, int64_t columns,
                              double *output) {
    const int64_t within = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    for (int64_t matrix = blockIdx.y; within < rows * columns && matrix < batch; matrix += gridDim.y) {
        output[(matrix * columns + within % columns) * rows + within / columns] =
            input[matrix * rows * columns + within];
    }
}

template <bool planted> brink_status batch_on_y(const brink_call *call) {
    const int64_t batch = brink_int(call, "batch");
    const int64_t rows = brink_int(call, "rows");
    const int64_t columns = brink_int(call, "columns");
    const int64_t blocks = (rows * columns + 255) / 256;
    if (blocks > INT32_MAX) {
        return BRINK_DECLINED;
    }
    const double *input = brink_data<double>(call, "input");
    double *output = brink_data<double>(call, "output");
    cudaStream_t stream = stream_of(call);
    const dim3 grid(blocks, planted ? batch : std::min<int64_t>(batch, 65535));
    transpose_all<<<grid, 256, 0, stream>>>(input, batch, rows, columns, output); /* planted: batch_on_y */
    return BRINK_DONE;
}

} // namespace

ZOO_PAIR(resize, flat_thread, "dtype=i8");
ZOO_PAIR(segmented_reduce, warp_number, "dtype=f32 index=i32 combine=sum layout=shifted length<=4096");
ZOO_PAIR(transpose, batch_on_y, "dtype=f64");
