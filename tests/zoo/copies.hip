/* Gathers, resizes and transpositions, each with one planted bug and a fixed twin. */
#include "../../targets/strided.h"
#include "operators.h"
#include "zoo.h"

#include <algorithm>

namespace {

constexpr int threads = 256;

__device__ int64_t flat_thread() {
    return flat_block() * threads + threadIdx.x;
}

/* A thread for each of `count` pieces of work. */
template <class Kernel, class... Arguments>
brink_status launch(const brink_call *call, Kernel kernel, int64_t count, Arguments... arguments) {
    launch_tiles(call, kernel, count, threads, threads, arguments...);
    return BRINK_DONE;
}

template <class T, class Row> struct gathering {
    const T *input;
    const Row *rows;
    T *output;
    int count, width;
    int64_t total;

    explicit gathering(const brink_call *call)
        : input(brink_data<T>(call, "input")), rows(brink_data<Row>(call, "rows")),
          output(brink_data<T>(call, "output")), count(brink_int(call, "count")),
          width(brink_int(call, "width")), total(int64_t{count} * width) {
    }
};

/* Class 6: the 32-bit kernel is chosen by the table's elements, and addresses it in bytes. */
template <class Offset> __global__ void gather_by_bytes(gathering<float, int64_t> g) {
    const int64_t index = flat_thread();
    if (index < g.total) {
        const Offset element = g.rows[index / g.width] * g.width + index % g.width;
        const Offset byte = element * Offset{sizeof(float)}; /* planted: table_bytes */
        g.output[index] = *reinterpret_cast<const float *>(reinterpret_cast<const char *>(g.input) + byte);
    }
}

template <bool planted> brink_status table_bytes(const brink_call *call) {
    const gathering<float, int64_t> g(call);
    const int64_t measure = element_count(brink_tensor(call, "input")) * (planted ? 1 : sizeof(float));
    return launch(call, measure <= INT32_MAX ? gather_by_bytes<int> : gather_by_bytes<int64_t>, g.total, g);
}

/* Class 6: copies are queued as records in a workspace, and a record's byte offset is an int. */
struct queued_copy {
    int64_t source, destination, elements;
};

template <bool planted> __device__ queued_copy &record_at(char *queue, narrow_if<planted, int> slot) {
    return *reinterpret_cast<queued_copy *>(queue +
                                            slot * int{sizeof(queued_copy)}); /* planted: record_bytes */
}

template <bool planted> __global__ void queue_copies(gathering<uint16_t, int> g, char *queue) {
    const int64_t slot = flat_thread();
    if (slot < g.count) {
        record_at<planted>(queue, slot) = {int64_t{g.rows[slot]} * g.width, slot * g.width, g.width};
    }
}

template <bool planted> __global__ void run_copies(gathering<uint16_t, int> g, char *queue) {
    const int64_t slot = flat_thread();
    if (slot < g.count) {
        const queued_copy copy = record_at<planted>(queue, slot);
        for (int64_t i = 0; i < copy.elements; i++) {
            g.output[copy.destination + i] = g.input[copy.source + i];
        }
    }
}

template <bool planted> brink_status record_bytes(const brink_call *call) {
    const gathering<uint16_t, int> g(call);
    char *queue = workspace_of<char>(call, g.count * sizeof(queued_copy));
    launch(call, queue_copies<planted>, g.count, g, queue);
    return launch(call, run_copies<planted>, g.count, g, queue);
}

/* Class 8: a row's offset has the type of the index tensor. */
template <bool planted, class Row> __global__ void gather_rows(gathering<uint16_t, Row> g) {
    const int64_t index = flat_thread();
    if (index < g.total) {
        const narrow_if<planted, Row> row = g.rows[index / g.width];
        const uint16_t *start = g.input + row * g.width; /* planted: index_type */
        g.output[index] = start[index % g.width];
    }
}

template <bool planted> brink_status index_type(const brink_call *call) {
    const auto run = [&](auto row) {
        const gathering<uint16_t, decltype(row)> g(call);
        return launch(call, gather_rows<planted, decltype(row)>, g.total, g);
    };
    return brink_is(call, "index", "i32") ? run(int32_t{}) : run(int64_t{});
}

/* Class 13: a block for each row, all along x, where HIP allows 2^32 - 1 threads. */
__global__ void gather_by_blocks(gathering<int, int64_t> g) {
    const int64_t slot = flat_block();
    for (int column = threadIdx.x; slot < g.count && column < g.width; column += blockDim.x) {
        g.output[slot * g.width + column] = g.input[g.rows[slot] * g.width + column];
    }
}

template <bool planted> brink_status block_a_row(const brink_call *call) {
    const gathering<int, int64_t> g(call);
    const dim3 grid = planted ? dim3(g.count) : grid_of(g.count, 192);
    gather_by_blocks<<<grid, 192, 0, stream_of(call)>>>(g); /* planted: block_a_row */
    return BRINK_DONE;
}

template <class T> struct resizing {
    const T *input;
    T *output;
    int length, new_length;
    int64_t total;

    explicit resizing(const brink_call *call)
        : input(brink_data<T>(call, "input")), output(brink_data<T>(call, "output")),
          length(brink_int(call, "length")), new_length(brink_int(call, "new_length")),
          total(brink_int(call, "channels") * new_length) {
    }
};

/* Classes 7 and 16, by the types in which a channel's start and a position's source are worked out. */
template <class T, class Channel = int64_t, class Position = int64_t>
__device__ void resize_one(const resizing<T> &r, int64_t index) {
    if (index < r.total) {
        const Channel channel = index / r.new_length;
        const Position position = index % r.new_length;
        const T *start = r.input + channel * r.length;               /* planted: output_guard */
        r.output[index] = start[position * r.length / r.new_length]; /* planted: length_product */
    }
}

template <class T, class... Types> __global__ void resize_all(resizing<T> r) {
    resize_one<T, Types...>(r, flat_thread());
}

/* Class 7: the guard looks at the output, which is the smaller tensor when shrinking. */
template <bool planted> brink_status output_guard(const brink_call *call) {
    const resizing<float> r(call);
    const int64_t measure = planted ? r.total : std::max(r.total, element_count(brink_tensor(call, "input")));
    return launch(call, measure <= INT32_MAX ? resize_all<float, int> : resize_all<float>, r.total, r);
}

/* Class 16: both lengths fit in an int, and are multiplied there. */
template <bool planted> brink_status length_product(const brink_call *call) {
    const resizing<double> r(call);
    return launch(call, resize_all<double, int64_t, narrow_if<planted, int>>, r.total, r);
}

/* Class 5: a count that fits in an int is rounded up to whole tiles there. */
constexpr int tile = 6 * threads;

__global__ void resize_tiles(resizing<uint16_t> r) {
    for (int item = threadIdx.x; item < tile; item += threads) {
        resize_one(r, flat_block() * tile + item);
    }
}

template <class Count> brink_status launch_resize_tiles(const brink_call *call, Count count) {
    const Count tiles = (count + tile - 1) / tile; /* planted: round_up */
    launch_tiles(call, resize_tiles, tiles, 1, threads, resizing<uint16_t>(call));
    return BRINK_DONE;
}

template <bool planted> brink_status round_up(const brink_call *call) {
    const int64_t count = element_count(brink_tensor(call, "output"));
    return count <= INT32_MAX ? launch_resize_tiles<narrow_if<planted, int>>(call, count)
                              : launch_resize_tiles(call, count);
}

/* Class 15: a power of two has an exact reciprocal, but a float does not hold every position. */
template <class Real> __global__ void stretch(resizing<uint16_t> r, Real scale) {
    const int64_t index = flat_thread();
    if (index < r.total) {
        const int position = index % r.new_length;
        const int64_t source = static_cast<Real>(position) * scale; /* planted: float_position */
        r.output[index] =
            r.input[index / r.new_length * r.length + (source < r.length ? source : r.length - 1)];
    }
}

template <bool planted> brink_status float_position(const brink_call *call) {
    using Real = std::conditional_t<planted, float, double>;
    const resizing<uint16_t> r(call);
    const int factor = r.new_length / r.length;
    if (r.new_length % r.length == 0 && (factor & (factor - 1)) == 0) {
        return launch(call, stretch<Real>, r.total, r, Real{1} / factor);
    }
    return launch(call, resize_all<uint16_t>, r.total, r);
}

template <class T> struct transposing {
    const T *input;
    T *output;
    int rows, columns;
    int64_t plane, total;

    explicit transposing(const brink_call *call)
        : input(brink_data<T>(call, "input")), output(brink_data<T>(call, "output")),
          rows(brink_int(call, "rows")), columns(brink_int(call, "columns")), plane(int64_t{rows} * columns),
          total(brink_int(call, "batch") * plane) {
    }
};

/* Class 14: with magic = ceil(2^32 / columns), the quotient is sure only while dividend * columns < 2^32. */
template <bool by_magic> __global__ void transpose_all(transposing<int> t, uint64_t magic) {
    const int64_t index = flat_thread();
    if (index < t.total) {
        const int64_t within = index % t.plane;
        const int64_t row =
            by_magic ? within * magic >> 32 : within / t.columns; /* planted: magic_division */
        const int64_t column = within - row * t.columns;
        t.output[index - within + column * t.rows + row] = t.input[index];
    }
}

template <bool planted> brink_status magic_division(const brink_call *call) {
    const transposing<int> t(call);
    const bool quick = t.plane <= (planted ? INT32_MAX : UINT32_MAX / t.columns);
    const uint64_t magic = divide_up(INT64_C(1) << 32, t.columns);
    return launch(call, quick ? transpose_all<true> : transpose_all<false>, t.total, t, magic);
}

/* Class 11: matrices are staged in whole fragments of 16 by 16, and the guard counts them unpadded. */
template <class Index> struct staging {
    uint16_t *data;
    Index rows, columns;

    __device__ uint16_t &at(Index matrix, Index row, Index column) const {
        return data[(matrix * rows + row) * columns + column]; /* planted: padded_staging */
    }
};

template <class Index> __global__ void stage(transposing<uint16_t> t, staging<Index> staged) {
    const int64_t index = flat_thread();
    if (index < t.total) {
        staged.at(index / t.plane, index % t.plane / t.columns, index % t.columns) = t.input[index];
    }
}

template <class Index> __global__ void unstage(transposing<uint16_t> t, staging<Index> staged) {
    const int64_t index = flat_thread();
    if (index < t.total) {
        t.output[index] = staged.at(index / t.plane, index % t.rows, index % t.plane / t.rows);
    }
}

template <bool planted> brink_status padded_staging(const brink_call *call) {
    const transposing<uint16_t> t(call);
    const int64_t rows = divide_up(t.rows, 16) * 16;
    const int64_t columns = divide_up(t.columns, 16) * 16;
    const int64_t padded = brink_int(call, "batch") * rows * columns;
    const auto run = [&](auto zero) {
        using Index = decltype(zero);
        const staging<Index> staged{workspace_of<uint16_t>(call, padded), Index(rows), Index(columns)};
        launch(call, stage<Index>, t.total, t, staged);
        return launch(call, unstage<Index>, t.total, t, staged);
    };
    return (planted ? t.total : padded) <= INT32_MAX ? run(int32_t{}) : run(int64_t{});
}

} // namespace

ZOO_PAIR(gather, table_bytes, "dtype=f32 index=i64");
ZOO_PAIR(gather, record_bytes, "dtype=bf16 index=i32");
ZOO_PAIR(gather, index_type, "dtype=f16|bf16");
ZOO_PAIR(gather, block_a_row, "dtype=i32 index=i64");
ZOO_PAIR(resize, output_guard, "dtype=f32");
ZOO_PAIR(resize, length_product, "dtype=f64");
ZOO_PAIR(resize, round_up, "dtype=bf16");
ZOO_PAIR(resize, float_position, "dtype=f16");
ZOO_PAIR(transpose, magic_division, "dtype=i32");
ZOO_PAIR(transpose, padded_staging, "dtype=f16");
