/* CUDA launchers that choose among kernels by size and layout, each with one planted bug and a fixed twin. */
#include "operators.h"
#include "zoo.h"

#include <cuda_runtime.h>

#include <algorithm>

namespace {

constexpr int threads = 384;

__device__ int64_t thread_number() {
    return int64_t{blockIdx.x} * threads + threadIdx.x;
}

cudaStream_t queue_of(const brink_call *call) {
    return static_cast<cudaStream_t>(brink_stream(call));
}

/* A thread for each of `count` pieces of work, if one grid holds them. */
template <class... Parameters, class... Arguments>
brink_status for_each(const brink_call *call, int64_t count, void (*kernel)(Parameters...),
                      Arguments... arguments) {
    const int64_t blocks = (count + threads - 1) / threads;
    if (blocks > INT32_MAX) {
        return BRINK_DECLINED;
    }
    if (blocks > 0) {
        kernel<<<blocks, threads, 0, queue_of(call)>>>(arguments...);
    }
    return BRINK_DONE;
}

int bits_to_count(int64_t count) {
    int bits = 0;
    while ((INT64_C(1) << bits) < count) {
        bits++;
    }
    return bits;
}

/* A vector or a matrix. */
template <class T> struct view {
    T *data;
    int64_t rows, columns, row_stride, column_stride;

    view(const brink_call *call, const char *name) : data(brink_data<T>(call, name)) {
        const DLTensor *tensor = brink_tensor(call, name);
        rows = tensor->shape[0];
        row_stride = tensor->strides[0];
        columns = tensor->ndim > 1 ? tensor->shape[1] : 1;
        column_stride = tensor->ndim > 1 ? tensor->strides[1] : 0;
    }

    __device__ T &operator()(int64_t row, int64_t column = 0) const {
        return data[row * row_stride + column * column_stride];
    }
};

/* Class 1: a column-major gradient has a kernel of its own, which takes the leading dimension as an int. */
struct hinge_inputs {
    view<float> input, weight, grad_output;
    view<int64_t> target;
    float margin;

    template <class Store> __device__ void slopes(int64_t row, Store store) const {
        const int label = target(row);
        const float slope = grad_output(row) * weight(label) / input.columns;
        int active = 0;
        for (int c = 0; c < input.columns; c++) {
            const bool counts = c != label && margin - input(row, label) + input(row, c) > 0;
            active += counts;
            store(c, counts ? slope : 0);
        }
        store(label, -slope * active);
    }
};

__global__ void slopes_strided(hinge_inputs loss, view<float> gradient) {
    const int64_t row = thread_number();
    if (row < gradient.rows) {
        loss.slopes(row, [&](int c, float slope) { gradient(row, c) = slope; });
    }
}

template <class Leading>
__global__ void slopes_by_column(hinge_inputs loss, float *gradient, Leading leading) {
    const int64_t row = thread_number();
    if (row < loss.input.rows) {
        loss.slopes(row, [&](int c, float slope) {
            gradient[c * leading + row] = slope; /* planted: leading_dimension */
        });
    }
}

template <bool planted> brink_status leading_dimension(const brink_call *call) {
    const hinge_inputs loss{{call, "input"},
                            {call, "weight"},
                            {call, "grad_output"},
                            {call, "target"},
                            static_cast<float>(brink_real(call, "margin"))};
    const view<float> gradient(call, "grad_input");
    if (gradient.row_stride == 1 && gradient.column_stride <= INT32_MAX) {
        return for_each(call, gradient.rows, slopes_by_column<narrow_if<planted, int>>, loss, gradient.data,
                        gradient.column_stride);
    }
    return for_each(call, gradient.rows, slopes_strided, loss, gradient);
}

/* Class 2: rows are padded to a power of two of lanes, and the guard counts only the lanes that have work. */
template <class Id>
__global__ void gather_padded(view<int8_t> table, view<int> rows, int lane_bits, view<int8_t> output) {
    const Id id = Id{blockIdx.x} * threads + threadIdx.x; /* planted: padded_lanes */
    const int64_t slot = id >> lane_bits;
    const int column = id & ((1 << lane_bits) - 1);
    if (slot < output.rows && column < output.columns) {
        output(slot, column) = table(rows(slot), column);
    }
}

template <bool planted> brink_status padded_lanes(const brink_call *call) {
    const view<int8_t> output(call, "output");
    const int lane_bits = bits_to_count(output.columns);
    const int64_t lanes = output.rows << lane_bits;
    const bool small = (planted ? output.rows * output.columns : lanes) <= UINT32_MAX - threads;
    return for_each(call, lanes, small ? gather_padded<unsigned> : gather_padded<int64_t>,
                    view<int8_t>(call, "input"), view<int>(call, "rows"), lane_bits, output);
}

/* An exclusive sum along the middle one of three dense axes, a thread for each line. */
template <class T> struct middle_scan {
    const T *input;
    T *output;
    int64_t outer, length, inner;
    T init;

    explicit middle_scan(const brink_call *call)
        : input(brink_data<T>(call, "input")), output(brink_data<T>(call, "output")),
          outer(brink_tensor(call, "input")->shape[0]), length(brink_tensor(call, "input")->shape[1]),
          inner(brink_tensor(call, "input")->shape[2]), init(brink_int(call, "init")) {
    }

    int64_t lines() const {
        return length == 0 ? 0 : outer * inner;
    }

    __device__ void line_from(int64_t start) const {
        T sum = init;
        for (int64_t i = 0; i < length; i++) {
            output[start + i * inner] = sum;
            sum += input[start + i * inner];
        }
    }
};

/* Class 3: each extent fits in an unsigned, and a plane's offset is their product. */
template <class T, class Extent>
__global__ void scan_lines(middle_scan<T> scan, Extent length, Extent inner) {
    const int64_t line = thread_number();
    if (line < scan.outer * inner) {
        const Extent plane = line / inner;
        const size_t start = plane * length * inner; /* planted: plane_offset */
        scan.line_from(start + line % inner);
    }
}

template <class Extent, class T> brink_status scan_flat(const brink_call *call, middle_scan<T> scan) {
    return for_each(call, scan.lines(), scan_lines<T, Extent>, scan, scan.length, scan.inner);
}

template <bool planted> brink_status plane_offset(const brink_call *call) {
    const middle_scan<float> scan(call);
    const int64_t measure = planted ? std::max(scan.outer, scan.inner) : scan.lines() * scan.length;
    return measure <= UINT32_MAX ? scan_flat<unsigned>(call, scan) : scan_flat<int64_t>(call, scan);
}

/* Class 12: planes at least a warp wide need no division, as they lie along y, six to a block. */
__global__ void scan_wide(middle_scan<int64_t> scan) {
    const int64_t column = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const int64_t plane = int64_t{blockIdx.y} * blockDim.y + threadIdx.y;
    if (column < scan.inner && plane < scan.outer) {
        scan.line_from(plane * scan.length * scan.inner + column);
    }
}

template <bool planted> brink_status planes_on_y(const brink_call *call) {
    const middle_scan<int64_t> scan(call);
    const dim3 block(32, 6);
    const int64_t across = (scan.inner + block.x - 1) / block.x;
    const int64_t down = (scan.outer + block.y - 1) / block.y;
    const bool fits = across <= INT32_MAX && down <= (planted ? INT32_MAX : 65535);
    if (scan.lines() == 0 || scan.inner < block.x || !fits) {
        return scan_flat<int64_t>(call, scan);
    }
    scan_wide<<<dim3(across, down), block, 0, queue_of(call)>>>(scan); /* planted: planes_on_y */
    return BRINK_DONE;
}

/* The part of a matrix that a slice of both its axes keeps. */
template <class T> view<T> sliced(const brink_call *call) {
    view<T> kept(call, "input");
    const view<T> output(call, "output");
    const auto cut = [&](int axis, int64_t &extent, int64_t &stride, int64_t count) {
        const int64_t start = brink_data<int64_t>(call, "starts")[axis];
        if (output.rows > 0 && output.columns > 0) {
            kept.data += std::clamp<int64_t>(start < 0 ? start + extent : start, 0, extent - 1) * stride;
            stride *= count > 1 ? brink_data<int64_t>(call, "steps")[axis] : 0;
        } else {
            stride = 0;
        }
        extent = count;
    };
    cut(0, kept.rows, kept.row_stride, output.rows);
    cut(1, kept.columns, kept.column_stride, output.columns);
    return kept;
}

/* Class 7: the guard takes the last element for the farthest, which it is not when one axis is reversed. */
template <class T, class Offset> __global__ void copy_view(view<T> from, T *output) {
    const int64_t index = thread_number();
    if (index < from.rows * from.columns) {
        const int64_t down = index / from.columns * from.row_stride;
        const Offset offset = down + index % from.columns * from.column_stride; /* planted: flipped_axis */
        output[index] = from.data[offset];
    }
}

template <bool planted> brink_status flipped_axis(const brink_call *call) {
    const view<int> from = sliced<int>(call);
    const int64_t down = (from.rows - 1) * from.row_stride;
    const int64_t across = (from.columns - 1) * from.column_stride;
    const int64_t reach = planted ? std::abs(down + across) : std::abs(down) + std::abs(across);
    return for_each(call, from.rows * from.columns,
                    reach <= INT32_MAX ? copy_view<int, int> : copy_view<int, int64_t>, from,
                    brink_data<int>(call, "output"));
}

/* Class 14: this division adds the dividend to a high product, which is safe for 31 bits and not for 32. */
__global__ void copy_dividing(view<int8_t> from, unsigned multiplier, int shift, int8_t *output) {
    if (thread_number() < from.rows * from.columns) {
        const unsigned index = thread_number();
        const unsigned row = (__umulhi(index, multiplier) + index) >> shift; /* planted: divider_carry */
        output[index] = from(row, index - row * from.columns);
    }
}

template <bool planted> brink_status divider_carry(const brink_call *call) {
    const view<int8_t> from = sliced<int8_t>(call);
    const int64_t count = from.rows * from.columns;
    auto *output = brink_data<int8_t>(call, "output");
    if (count == 0 || from.columns > INT32_MAX || count > (planted ? UINT32_MAX : INT32_MAX)) {
        return for_each(call, count, copy_view<int8_t, int64_t>, from, output);
    }
    const int shift = bits_to_count(from.columns);
    const unsigned multiplier = (((INT64_C(1) << shift) - from.columns) << 32) / from.columns + 1;
    return for_each(call, count, copy_dividing, from, multiplier, shift, output);
}

/* Class 8: the kernel takes the stride in the offsets' type whenever it fits, and so multiplies in it. */
template <class Offset, class Stride>
__global__ void segment_minima(const double *input, Stride stride, view<Offset> begin, view<Offset> end,
                               double init, double *output) {
    const int64_t segment = thread_number();
    if (segment < begin.rows) {
        double least = init;
        for (Offset i = begin(segment); i < end(segment); i++) {
            least = fmin(least, input[i * stride]); /* planted: offset_type */
        }
        output[segment] = least;
    }
}

template <class Offset, class Stride> brink_status launch_minima(const brink_call *call, view<double> input) {
    return for_each(call, brink_int(call, "segments"), segment_minima<Offset, Stride>, input.data,
                    input.row_stride, view<Offset>(call, "begin"), view<Offset>(call, "end"),
                    brink_int(call, "init"), brink_data<double>(call, "output"));
}

template <bool planted> brink_status offset_type(const brink_call *call) {
    const view<double> input(call, "input");
    if (brink_is(call, "index", "i64")) {
        return launch_minima<int64_t, int64_t>(call, input);
    }
    return input.row_stride <= INT32_MAX ? launch_minima<int, narrow_if<planted, int>>(call, input)
                                         : launch_minima<int, int64_t>(call, input);
}

/* Class 16: a range that fits in 32 bits gets the cheaper division, whose dividend is range times bins. */
template <class Word>
__global__ void count_evenly(view<int64_t> input, int64_t lower, Word width, Word bins,
                             unsigned long long *counts) {
    if (thread_number() < input.rows) {
        const int64_t sample = input(thread_number());
        if (sample >= lower && sample < lower + static_cast<int64_t>(width)) {
            const Word distance = sample - lower;
            atomicAdd(&counts[distance * bins / width], 1ULL); /* planted: range_times_bins */
        }
    }
}

template <bool planted> brink_status range_times_bins(const brink_call *call) {
    const view<int64_t> input(call, "input");
    const int64_t lower = brink_int(call, "lower");
    const int64_t width = brink_int(call, "upper") - lower;
    const int64_t bins = brink_int(call, "bins");
    auto *counts = brink_data<unsigned long long>(call, "output");
    if (cudaMemsetAsync(counts, 0, bins * sizeof *counts, queue_of(call)) != cudaSuccess) {
        return BRINK_FAILED;
    }
    if ((planted ? width : width * bins) <= UINT32_MAX) {
        return for_each(call, input.rows, count_evenly<uint32_t>, input, lower, width, bins, counts);
    }
    return for_each(call, input.rows, count_evenly<uint64_t>, input, lower, width, bins, counts);
}

} // namespace

ZOO_PAIR(multi_margin_loss_backward, leading_dimension, "dtype=f32 reduction=none p=1 shape[1]<=256");
ZOO_PAIR(gather, padded_lanes, "dtype=i8 index=i32");
ZOO_PAIR(scan, plane_offset,
         "dtype=f32 rank=3 axis=1|-2 mode=exclusive combine=sum layout=shifted shape[1]<=256");
ZOO_PAIR(scan, planes_on_y,
         "dtype=i64 rank=3 axis=1|-2 mode=exclusive combine=sum layout=shifted shape[1]<=256");
ZOO_PAIR(slice, flipped_axis, "dtype=i32 rank=2 axes[0]=0 axes[1]=1");
ZOO_PAIR(slice, divider_carry, "dtype=i8 rank=2 axes[0]=0 axes[1]=1");
ZOO_PAIR(segmented_reduce, offset_type, "dtype=f64 combine=min length<=256");
ZOO_PAIR(histogram_even, range_times_bins, "dtype=i64 counter=i64 output.layout=shifted bins<=65536");
