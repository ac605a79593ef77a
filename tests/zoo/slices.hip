/* Slices of vectors and matrices, each with one planted bug and a fixed twin. */
#include "../../targets/strided.h"
#include "zoo.h"

#include <algorithm>

namespace {

constexpr int threads = 256;

/* What a slice keeps, as a strided matrix. A vector is one row. */
template <class T> struct window {
    const T *first;
    int64_t extent[2], stride[2], count;
};

template <class T> window<T> window_of(const brink_call *call) {
    const DLTensor *input = brink_tensor(call, "input");
    const DLTensor *output = brink_tensor(call, "output");
    const int skipped = 2 - input->ndim;
    window<T> from{brink_data<T>(call, "input"), {1, 1}, {0, 0}, element_count(output)};
    for (int axis = 0; axis < input->ndim; axis++) {
        from.extent[skipped + axis] = output->shape[axis];
        from.stride[skipped + axis] = output->shape[axis] > 1 ? input->strides[axis] : 0;
    }
    for (int64_t i = 0; from.count > 0 && i < brink_tensor(call, "axes")->shape[0]; i++) {
        const int64_t axis = (brink_data<int64_t>(call, "axes")[i] + input->ndim) % input->ndim;
        const int64_t start = brink_data<int64_t>(call, "starts")[i];
        const int64_t extent = input->shape[axis];
        from.first +=
            std::clamp<int64_t>(start < 0 ? start + extent : start, 0, extent - 1) * input->strides[axis];
        from.stride[skipped + axis] *= brink_data<int64_t>(call, "steps")[i];
    }
    return from;
}

template <class T, class Index> __global__ void copy_elements(window<T> from, T *output) {
    const int64_t index = flat_block() * threads + threadIdx.x;
    if (index < from.count) {
        const int64_t row = index / from.extent[1];
        const int64_t column = index % from.extent[1];
        const Index offset = row * from.stride[0] + column * from.stride[1]; /* planted: count_guard */
        output[index] = from.first[offset];
    }
}

template <class Index = int64_t, class T> brink_status copy(const brink_call *call, window<T> from) {
    launch_tiles(call, copy_elements<T, Index>, from.count, threads, threads, from,
                 brink_data<T>(call, "output"));
    return BRINK_DONE;
}

/* Class 7: 32-bit offsets are chosen by the number of elements, which strides can far outrun. */
template <bool planted> brink_status count_guard(const brink_call *call) {
    const window<double> from = window_of<double>(call);
    if (from.count == 0) {
        return BRINK_DONE;
    }
    const int64_t reach =
        (from.extent[0] - 1) * std::abs(from.stride[0]) + (from.extent[1] - 1) * std::abs(from.stride[1]);
    const int64_t measure = planted ? element_count(brink_tensor(call, "input")) : reach;
    return measure <= INT32_MAX ? copy<int>(call, from) : copy(call, from);
}

/* Class 1: the kernel for aligned rows multiplies a row by its pitch in int. */
template <bool planted>
__global__ void copy_quads(const float *input, int rows, int quads, int pitch, float4 *output) {
    const int64_t index = flat_block() * threads + threadIdx.x;
    if (index / quads < rows) {
        const narrow_if<planted, int> row = index / quads;
        const float *start = input + row * pitch; /* planted: vector_pitch */
        output[index] = reinterpret_cast<const float4 *>(start)[index % quads];
    }
}

template <bool planted> brink_status vector_pitch(const brink_call *call) {
    const window<float> from = window_of<float>(call);
    const bool aligned = reinterpret_cast<uintptr_t>(from.first) % sizeof(float4) == 0 &&
                         from.stride[1] == 1 && from.extent[1] % 4 == 0 && from.stride[0] % 4 == 0;
    if (!aligned || std::max({from.extent[0], from.extent[1], std::abs(from.stride[0])}) > INT32_MAX) {
        return copy(call, from);
    }
    launch_tiles(call, copy_quads<planted>, from.count / 4, threads, threads, from.first, from.extent[0],
                 from.extent[1] / 4, from.stride[0], brink_data<float4>(call, "output"));
    return BRINK_DONE;
}

/* Class 4: the count fits in an int, but the counter's last step need not. */
template <class Index>
__global__ void copy_looping(const int8_t *input, int64_t stride, Index count, int8_t *output) {
    const int step = gridDim.x * threads;
    for (Index i = blockIdx.x * threads + threadIdx.x; i < count; i += step) { /* planted: last_step */
        output[i] = input[i * stride];
    }
}

template <bool planted> brink_status last_step(const brink_call *call) {
    const window<int8_t> from = window_of<int8_t>(call);
    const int64_t launched = std::min<int64_t>(from.count, 1320 * threads);
    const auto launch = [&](auto kernel) {
        launch_tiles(call, kernel, launched, threads, threads, from.first, from.stride[1], from.count,
                     brink_data<int8_t>(call, "output"));
        return BRINK_DONE;
    };
    return from.count <= INT32_MAX ? launch(copy_looping<narrow_if<planted, int>>)
                                   : launch(copy_looping<int64_t>);
}

/* Class 9: a contiguous slice goes to memcpy, with a count that has passed through 32 bits. */
template <bool planted> brink_status memcpy_count(const brink_call *call) {
    const window<uint16_t> from = window_of<uint16_t>(call);
    if (from.count == 0 || from.stride[1] != 1 || (from.extent[0] > 1 && from.stride[0] != from.extent[1])) {
        return copy(call, from);
    }
    const narrow_if<planted, unsigned> count = from.count; /* planted: memcpy_count */
    const hipError_t error =
        hipMemcpyAsync(brink_data<uint16_t>(call, "output"), from.first, count * sizeof(uint16_t),
                       hipMemcpyDeviceToDevice, stream_of(call));
    return error == hipSuccess ? BRINK_DONE : BRINK_FAILED;
}

} // namespace

ZOO_PAIR(slice, count_guard, "dtype=f64 rank<=2");
ZOO_PAIR(slice, vector_pitch, "dtype=f32 rank=2");
ZOO_PAIR(slice, last_step, "dtype=i8 rank=1");
ZOO_PAIR(slice, memcpy_count, "dtype=f16|bf16 rank<=2");
