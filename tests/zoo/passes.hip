/* Keyed folds, selections and a loss, most in several passes, each with one planted bug and a fixed twin. */
#include "../../targets/strided.h"
#include "zoo.h"

#include <algorithm>

namespace {

constexpr int threads = 320;

__device__ int64_t thread_number() {
    return flat_block() * threads + threadIdx.x;
}

template <class Kernel, class... Arguments>
brink_status for_each(const brink_call *call, int64_t count, Kernel kernel, Arguments... arguments) {
    launch_tiles(call, kernel, count, threads, threads, arguments...);
    return BRINK_DONE;
}

int64_t length_of(const brink_call *call) {
    return brink_tensor(call, "input")->shape[0];
}

/* An inclusive sum of short runs: the thread of a run's first element does the whole run. */
template <class T, class Key> struct keyed_scan {
    strided_vector<T> input;
    const Key *keys;
    T *output;
    int64_t count;

    explicit keyed_scan(const brink_call *call)
        : input(vector_of<T>(call, "input")), keys(brink_data<Key>(call, "keys")),
          output(brink_data<T>(call, "output")), count(length_of(call)) {
    }

    __device__ void visit(int64_t head) const {
        const Key key = keys[head];
        if (head != 0 && keys[head - 1] == key) {
            return;
        }
        T sum = 0;
        for (int64_t i = head; i < count && keys[i] == key; i++) {
            sum += input[i];
            output[i] = sum;
        }
    }
};

/* Class 4: the grid covers the input and fits in an int, but the step that should end the loop doubles it. */
template <class Index> __global__ void scan_striding(keyed_scan<float, int64_t> scan) {
    const Index step = int64_t{gridDim.x} * gridDim.y * threads;
    for (Index i = thread_number(); i < scan.count; i += step) { /* planted: covering_grid */
        scan.visit(i);
    }
}

template <bool planted> brink_status covering_grid(const brink_call *call) {
    const keyed_scan<float, int64_t> scan(call);
    const bool small = scan.count <= (planted ? INT32_MAX : INT32_MAX / 2) - threads;
    return for_each(call, scan.count, small ? scan_striding<int> : scan_striding<int64_t>, scan);
}

/* Class 9: a long input is split into launches that an int can count, and their starts are ints too. */
__global__ void scan_piece(keyed_scan<int8_t, int> scan, int64_t start, int size) {
    if (thread_number() < size) {
        scan.visit(start + thread_number());
    }
}

template <bool planted> brink_status piece_start(const brink_call *call) {
    constexpr int64_t piece = threads * (INT64_C(1) << 21);
    const keyed_scan<int8_t, int> scan(call);
    for (int64_t done = 0; done < scan.count; done += piece) {
        const narrow_if<planted, int> start = done; /* planted: piece_start */
        const int size = std::min(piece, scan.count - done);
        for_each(call, size, scan_piece, scan, start, size);
    }
    return BRINK_DONE;
}

/* An exclusive sum in place, a level of groups at a time. */
constexpr int group = 64;

__global__ void sum_groups(int64_t *counts, int64_t size, int64_t *totals) {
    const int64_t begin = thread_number() * group;
    if (begin < size) {
        int64_t sum = 0;
        for (int64_t i = begin; i < min(begin + group, size); i++) {
            const int64_t count = counts[i];
            counts[i] = sum;
            sum += count;
        }
        totals[thread_number()] = sum;
    }
}

__global__ void add_totals(int64_t *counts, int64_t size, const int64_t *totals) {
    if (thread_number() < size) {
        counts[thread_number()] += totals[thread_number() / group];
    }
}

void counts_to_offsets(const brink_call *call, int64_t *counts, int64_t size) {
    const int64_t groups = divide_up(size, group);
    auto *totals = workspace_of<int64_t>(call, groups);
    for_each(call, groups, sum_groups, counts, size, totals);
    if (groups > 1) {
        counts_to_offsets(call, totals, groups);
        for_each(call, size, add_totals, counts, size, totals);
    }
}

/* Class 6: loads take 32-bit byte offsets when the values' bytes allow it, but the keys are twice as wide. */
template <class Offset, class T> __device__ T load(const T *base, int64_t index) {
    const Offset byte = static_cast<Offset>(index) * Offset{sizeof(T)}; /* planted: key_bytes */
    return *reinterpret_cast<const T *>(reinterpret_cast<const char *>(base) + byte);
}

template <class Offset> __device__ bool is_head(const int64_t *keys, int64_t index) {
    return index == 0 || load<Offset>(keys, index) != load<Offset>(keys, index - 1);
}

constexpr int keys_a_thread = 24;

template <class Offset> __global__ void count_heads(const int64_t *keys, int64_t count, int64_t *heads) {
    const int64_t begin = thread_number() * keys_a_thread;
    if (begin < count) {
        int found = 0;
        for (int64_t i = begin; i < min(begin + keys_a_thread, count); i++) {
            found += is_head<Offset>(keys, i);
        }
        heads[thread_number()] = found;
    }
}

template <class Offset>
__global__ void run_maxima(const int64_t *keys, const float *input, int64_t count, const int64_t *first_runs,
                           int64_t *unique_keys, float *output, int64_t *runs) {
    const int64_t begin = thread_number() * keys_a_thread;
    if (begin >= count) {
        return;
    }
    int64_t run = first_runs[thread_number()];
    for (int64_t head = begin; head < min(begin + keys_a_thread, count); head++) {
        if (is_head<Offset>(keys, head)) {
            float top = load<Offset>(input, head);
            for (int64_t i = head + 1; i < count && !is_head<Offset>(keys, i); i++) {
                top = fmaxf(top, load<Offset>(input, i));
            }
            unique_keys[run] = load<Offset>(keys, head);
            output[run++] = top;
        }
    }
    if (begin + keys_a_thread >= count) {
        *runs = run;
    }
}

template <bool planted> brink_status key_bytes(const brink_call *call) {
    const int64_t count = length_of(call);
    auto *runs = brink_data<int64_t>(call, "count");
    if (count == 0) {
        return hipMemsetAsync(runs, 0, sizeof *runs, stream_of(call)) == hipSuccess ? BRINK_DONE
                                                                                    : BRINK_FAILED;
    }
    const bool small = count * (planted ? sizeof(float) : sizeof(int64_t)) <= INT32_MAX;
    const int64_t chunks = divide_up(count, keys_a_thread);
    const int64_t *keys = brink_data<int64_t>(call, "keys");
    auto *heads = workspace_of<int64_t>(call, chunks);
    for_each(call, chunks, small ? count_heads<int> : count_heads<int64_t>, keys, count, heads);
    counts_to_offsets(call, heads, chunks);
    return for_each(call, chunks, small ? run_maxima<int> : run_maxima<int64_t>, keys,
                    brink_data<float>(call, "input"), count, heads, brink_data<int64_t>(call, "unique_keys"),
                    brink_data<float>(call, "output"), runs);
}

/* Class 11: a counting sort keeps 256 counters for each chunk, and indexes them as it does the input. */
constexpr int digits = 256;
constexpr int digits_a_thread = 40;

template <class Index> struct digit_table {
    int64_t *counters;
    Index chunks;

    __device__ int64_t &at(int value, Index chunk) const {
        return counters[(value - INT8_MIN) * chunks + chunk]; /* planted: digit_counters */
    }
};

template <class Index, bool scatters>
__global__ void sort_pass(const int8_t *input, int64_t count, digit_table<Index> table, int8_t *output) {
    const int64_t chunk = thread_number();
    if (chunk >= table.chunks) {
        return;
    }
    for (int value = INT8_MIN; !scatters && value <= INT8_MAX; value++) {
        table.at(value, chunk) = 0;
    }
    for (int64_t i = chunk * digits_a_thread; i < min((chunk + 1) * digits_a_thread, count); i++) {
        const int64_t place = table.at(input[i], chunk)++;
        if (scatters) {
            output[place] = input[i];
        }
    }
}

template <class Index> brink_status counting_sort(const brink_call *call, int64_t chunks) {
    const digit_table<Index> table{workspace_of<int64_t>(call, digits * chunks), static_cast<Index>(chunks)};
    const int8_t *input = brink_data<int8_t>(call, "input");
    auto *output = brink_data<int8_t>(call, "output");
    for_each(call, chunks, sort_pass<Index, false>, input, length_of(call), table, output);
    counts_to_offsets(call, table.counters, digits * chunks);
    return for_each(call, chunks, sort_pass<Index, true>, input, length_of(call), table, output);
}

template <bool planted> brink_status digit_counters(const brink_call *call) {
    const int64_t chunks = divide_up(length_of(call), digits_a_thread);
    const int64_t measure = planted ? length_of(call) : digits * chunks;
    return measure <= INT32_MAX ? counting_sort<int>(call, chunks) : counting_sort<int64_t>(call, chunks);
}

/* Class 5: offsets are unsigned while the count allows it, and the last tile's end wraps, so it looks full.
 */
constexpr int most_kept = 4;
constexpr int tile = 160;

template <class Offset> __global__ void keep_least(const float *input, Offset count, int k, float *kept) {
    if (thread_number() * tile >= count) {
        return;
    }
    const Offset begin = thread_number() * tile;
    const int items = begin + tile <= count ? tile : count - begin; /* planted: full_tile */
    const float *mine = input + begin;
    float least[most_kept] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int i = 0; i < items; i++) {
        float carried = mine[i];
        for (float &held : least) {
            const float greater = fmaxf(held, carried);
            held = fminf(held, carried);
            carried = greater;
        }
    }
    for (int i = 0; i < k; i++) {
        kept[thread_number() * k + i] = least[i];
    }
}

template <bool planted> brink_status full_tile(const brink_call *call) {
    const int k = brink_int(call, "k");
    const float *candidates = brink_data<float>(call, "input");
    int64_t count = length_of(call);
    for (bool last = k == 0; !last;) {
        const int64_t tiles = divide_up(count, tile);
        last = tiles == 1;
        float *kept = last ? brink_data<float>(call, "output") : workspace_of<float>(call, tiles * k);
        if (count + (planted ? 0 : tile) <= UINT32_MAX) {
            for_each(call, tiles, keep_least<unsigned>, candidates, count, k, kept);
        } else {
            for_each(call, tiles, keep_least<int64_t>, candidates, count, k, kept);
        }
        candidates = kept;
        count = tiles * k;
    }
    return BRINK_DONE;
}

/* Class 15: one block sorts by rank, and the position that breaks ties is packed in the samples' type. */
constexpr int most_ranked = 640;

template <class Position> __global__ void sort_by_rank(strided_vector<hip_bfloat16> data, int count) {
    __shared__ hip_bfloat16 values[most_ranked];
    __shared__ Position positions[most_ranked];
    for (int i = threadIdx.x; i < count; i += threads) {
        values[i] = data[i];
        positions[i] = Position(static_cast<float>(i)); /* planted: packed_position */
    }
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += threads) {
        const float value = values[i];
        const float position = positions[i];
        int rank = 0;
        for (int j = 0; j < count; j++) {
            const float other = values[j];
            rank += other < value || (other == value && float(positions[j]) < position);
        }
        data[rank] = values[i];
    }
}

template <bool planted> brink_status packed_position(const brink_call *call) {
    return for_each(call, threads, sort_by_rank<std::conditional_t<planted, hip_bfloat16, float>>,
                    vector_of<hip_bfloat16>(call, "input"), length_of(call));
}

/* Class 13: long rows get a block each, in a grid that is clamped to CUDA's limit and not to HIP's. */
struct squared_hinge {
    strided_matrix<__half> input;
    strided_vector<int64_t> target;
    strided_vector<__half> weight, output;
    int64_t rows, classes;
    float margin;

    __device__ float sum(int64_t row, int first, int step) const {
        const int64_t label = target[row];
        const float base = margin - __half2float(input[row][label]);
        float total = 0;
        for (int64_t c = first; c < classes; c += step) {
            const float z = fmaxf(base + __half2float(input[row][c]), 0);
            total += c == label ? 0 : z * z;
        }
        return total;
    }

    __device__ void store(int64_t row, float total) const {
        output[row] = __float2half(total * __half2float(weight[target[row]]) / classes);
    }
};

__global__ void short_rows(squared_hinge loss) {
    if (thread_number() < loss.rows) {
        loss.store(thread_number(), loss.sum(thread_number(), 0, 1));
    }
}

__global__ void long_rows(squared_hinge loss) {
    __shared__ float total;
    for (int64_t row = blockIdx.x; row < loss.rows; row += gridDim.x) {
        if (threadIdx.x == 0) {
            total = 0;
        }
        __syncthreads();
        atomicAdd(&total, loss.sum(row, threadIdx.x, threads));
        __syncthreads();
        if (threadIdx.x == 0) {
            loss.store(row, total);
        }
    }
}

template <bool planted> brink_status clamped_grid(const brink_call *call) {
    const int64_t *shape = brink_tensor(call, "input")->shape;
    const squared_hinge loss{matrix_of<__half>(call, "input"),
                             vector_of<int64_t>(call, "target"),
                             vector_of<__half>(call, "weight"),
                             vector_of<__half>(call, "output"),
                             shape[0],
                             shape[1],
                             static_cast<float>(brink_real(call, "margin"))};
    if (loss.classes <= 96 || loss.rows == 0) {
        return for_each(call, loss.rows, short_rows, loss);
    }
    const unsigned blocks = std::min<int64_t>(loss.rows, planted ? INT32_MAX : UINT32_MAX / threads);
    long_rows<<<blocks, threads, 0, stream_of(call)>>>(loss); /* planted: clamped_grid */
    return BRINK_DONE;
}

} // namespace

ZOO_PAIR(scan_by_key, covering_grid, "dtype=f32 key_dtype=i64 mode=inclusive combine=sum run_length<=128");
ZOO_PAIR(scan_by_key, piece_start, "dtype=i8 key_dtype=i32 mode=inclusive combine=sum run_length<=128");
ZOO_PAIR(reduce_by_key, key_bytes, "dtype=f32 key_dtype=i64 combine=max layout=shifted run_length<=128");
ZOO_PAIR(nth_element, digit_counters, "dtype=i8 layout=shifted");
ZOO_PAIR(partial_sort_copy, full_tile, "dtype=f32 layout=shifted k<=4");
ZOO_PAIR(partial_sort, packed_position, "dtype=bf16 shape<=640");
ZOO_PAIR(multi_margin_loss, clamped_grid, "dtype=f16 reduction=none p=2 shape[1]<=8192");
