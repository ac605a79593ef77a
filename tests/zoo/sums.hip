/* Losses, scans, reductions and histograms, each with one planted bug and a fixed twin. */
#include "../../targets/strided.h"
#include "zoo.h"

#include <algorithm>

namespace {

constexpr int threads = 128;

__device__ int64_t flat_thread() {
    return flat_block() * threads + threadIdx.x;
}

/* Class 1: the row and its stride each fit in an int, and are multiplied there. */
template <bool planted>
__global__ void entropies(const __half *input, int rows, int classes, int stride, const int64_t *target,
                          int64_t ignored, __half *output) {
    if (flat_thread() >= rows) {
        return;
    }
    const narrow_if<planted, int> row = flat_thread();
    const __half *x = input + row * stride; /* planted: row_start */
    float top = __half2float(x[0]);
    for (int c = 1; c < classes; c++) {
        top = fmaxf(top, __half2float(x[c]));
    }
    float sum = 0;
    for (int c = 0; c < classes; c++) {
        sum += expf(__half2float(x[c]) - top);
    }
    output[row] = __float2half(target[row] == ignored ? 0 : logf(sum) + (top - __half2float(x[target[row]])));
}

template <bool planted> brink_status row_start(const brink_call *call) {
    const DLTensor *input = brink_tensor(call, "input");
    launch_tiles(call, entropies<planted>, input->shape[0], threads, threads,
                 brink_data<__half>(call, "input"), input->shape[0], input->shape[1], input->strides[0],
                 brink_data<int64_t>(call, "target"), brink_int(call, "ignore_index"),
                 brink_data<__half>(call, "output"));
    return BRINK_DONE;
}

/* Class 3: for contiguous logits, a row's offset is made of unsigned ints, and so wraps into bounds. */
template <bool planted>
__global__ void hinges(strided_matrix<hip_bfloat16> input, unsigned rows, unsigned classes, float margin,
                       strided_vector<int64_t> target, strided_vector<hip_bfloat16> weight,
                       strided_vector<hip_bfloat16> output, bool contiguous) {
    if (flat_thread() >= rows) {
        return;
    }
    const narrow_if<planted, unsigned> row = flat_thread();
    strided_vector<hip_bfloat16> x = input[row];
    if (contiguous) {
        const size_t offset = row * classes; /* planted: unsigned_row */
        x = {input.data + offset, 1};
    }
    const int64_t label = target[row];
    float sum = 0;
    for (unsigned c = 0; c < classes; c++) {
        sum += c == label ? 0 : fmaxf(margin - float(x[label]) + float(x[c]), 0);
    }
    output[row] = hip_bfloat16(sum * float(weight[label]) / classes);
}

template <bool planted> brink_status unsigned_row(const brink_call *call) {
    const int64_t *shape = brink_tensor(call, "input")->shape;
    const auto input = matrix_of<hip_bfloat16>(call, "input");
    launch_tiles(call, hinges<planted>, shape[0], threads, threads, input, shape[0], shape[1],
                 brink_real(call, "margin"), vector_of<int64_t>(call, "target"),
                 vector_of<hip_bfloat16>(call, "weight"), vector_of<hip_bfloat16>(call, "output"),
                 input.column_stride == 1 && input.row_stride == shape[1]);
    return BRINK_DONE;
}

/* Class 9: the kernel's offsets have 64 bits, but the launcher keeps the rows' stride in an int. */
__global__ void scan_rows(strided_matrix<int> input, int64_t rows, int64_t length,
                          strided_matrix<int> output) {
    const int64_t row = flat_thread();
    int total = 0;
    for (int64_t i = 0; row < rows && i < length; i++) {
        total += input[row][i];
        output[row][i] = total;
    }
}

template <bool planted> brink_status int_stride(const brink_call *call) {
    const DLTensor *input = brink_tensor(call, "input");
    const narrow_if<planted, int> stride = input->strides[0]; /* planted: int_stride */
    const strided_matrix<int> rows{brink_data<int>(call, "input"), stride, input->strides[1]};
    launch_tiles(call, scan_rows, input->shape[1] > 0 ? input->shape[0] : 0, threads, threads, rows,
                 input->shape[0], input->shape[1], matrix_of<int>(call, "output"));
    return BRINK_DONE;
}

/* Class 5: every offset fits in an int, but the end of a segment's last tile need not. */
template <bool planted>
__global__ void segment_maxima(const int8_t *input, const int *begin, const int *end, int64_t segments,
                               int init, int8_t *output) {
    using Offset = narrow_if<planted, int>;
    constexpr int tile = 3 * threads;
    __shared__ int best;
    const int64_t segment = flat_block();
    if (segment >= segments) {
        return;
    }
    if (threadIdx.x == 0) {
        best = init;
    }
    __syncthreads();
    int mine = init;
    const Offset last = end[segment];
    for (int64_t next = begin[segment]; next < last; next += tile) {
        const Offset tile_begin = next;
        const Offset tile_end = min(tile_begin + tile, last); /* planted: last_tile */
        for (int64_t i = next + threadIdx.x; i < tile_end; i += threads) {
            mine = max(mine, int{input[i]});
        }
    }
    atomicMax(&best, mine);
    __syncthreads();
    if (threadIdx.x == 0) {
        output[segment] = best;
    }
}

template <bool planted> brink_status last_tile(const brink_call *call) {
    const int64_t segments = brink_int(call, "segments");
    launch_tiles(call, segment_maxima<planted>, segments, 1, threads, brink_data<int8_t>(call, "input"),
                 brink_data<int>(call, "begin"), brink_data<int>(call, "end"), segments,
                 brink_int(call, "init"), brink_data<int8_t>(call, "output"));
    return BRINK_DONE;
}

struct even_bins {
    int64_t lower, upper;
    int bins;

    explicit even_bins(const brink_call *call)
        : lower(brink_int(call, "lower")), upper(brink_int(call, "upper")), bins(brink_int(call, "bins")) {
    }

    __device__ void count(int64_t sample, unsigned *counts) const {
        if (sample >= lower && sample < upper) {
            atomicAdd(&counts[(sample - lower) * bins / (upper - lower)], 1U);
        }
    }
};

bool clear(const brink_call *call, unsigned *counts, int64_t count) {
    return hipMemsetAsync(counts, 0, count * sizeof *counts, stream_of(call)) == hipSuccess;
}

/* Class 4: with 32-bit counters the samples' number fits in an unsigned, but a loop over them may never end.
 */
template <class Index>
__global__ void count_samples(const int8_t *input, Index length, even_bins range, unsigned *counts) {
    const unsigned step = gridDim.x * threads;
    for (Index i = flat_thread(); i < length; i += step) { /* planted: endless_loop */
        range.count(input[i], counts);
    }
}

template <bool planted> brink_status endless_loop(const brink_call *call) {
    const int64_t length = brink_tensor(call, "input")->shape[0];
    const even_bins range(call);
    auto *counts = brink_data<unsigned>(call, "output");
    if (!clear(call, counts, range.bins)) {
        return BRINK_FAILED;
    }
    launch_tiles(call, count_samples<narrow_if<planted, unsigned>>, std::min<int64_t>(length, 2048 * threads),
                 threads, threads, brink_data<int8_t>(call, "input"), length, range, counts);
    return BRINK_DONE;
}

/* Class 11: each block has its own counters in a workspace, and finds them by a product of ints. */
template <bool planted>
__global__ void count_privately(const int *input, int64_t length, even_bins range, unsigned *all) {
    const narrow_if<planted, int> block = blockIdx.x;
    unsigned *mine = all + block * range.bins; /* planted: private_counters */
    for (int64_t i = flat_thread(); i < length; i += gridDim.x * threads) {
        range.count(input[i], mine);
    }
}

__global__ void merge_counts(const unsigned *all, int64_t blocks, int64_t bins, unsigned *counts) {
    const int64_t bin = flat_thread();
    if (bin < bins) {
        unsigned sum = 0;
        for (int64_t block = 0; block < blocks; block++) {
            sum += all[block * bins + bin];
        }
        counts[bin] = sum;
    }
}

template <bool planted> brink_status private_counters(const brink_call *call) {
    const int64_t length = brink_tensor(call, "input")->shape[0];
    const even_bins range(call);
    const int64_t blocks = std::clamp<int64_t>(divide_up(length, 20 * threads), 1, 608);
    auto *all = workspace_of<unsigned>(call, blocks * range.bins);
    if (!clear(call, all, blocks * range.bins)) {
        return BRINK_FAILED;
    }
    launch_tiles(call, count_privately<planted>, blocks, 1, threads, brink_data<int>(call, "input"), length,
                 range, all);
    launch_tiles(call, merge_counts, range.bins, threads, threads, all, blocks, range.bins,
                 brink_data<unsigned>(call, "output"));
    return BRINK_DONE;
}

} // namespace

ZOO_PAIR(
    cross_entropy, row_start,
    "dtype=f16 reduction=none shape[0]<2^31 shape[1]<=320 strides[0]<2^31 strides[1]=1 target.layout=dense "
    "output.layout=dense");
ZOO_PAIR(multi_margin_loss, unsigned_row, "dtype=bf16 reduction=none p=1 shape[0]<2^32 shape[1]<=200");
ZOO_PAIR(scan, int_stride, "dtype=i32 rank=2 axis=-1|1 mode=inclusive combine=sum shape[1]<=96");
ZOO_PAIR(segmented_reduce, last_tile, "dtype=i8 index=i32 combine=max layout=shifted length<=2^20");
ZOO_PAIR(histogram_even, endless_loop, "dtype=i8 counter=u32 layout=shifted bins<2^31");
ZOO_PAIR(histogram_even, private_counters, "dtype=i32 counter=i32|u32 layout=shifted bins<2^31");
