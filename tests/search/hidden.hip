/* Transposes whose launchers overflow only in a narrow window of a number that no operator declares. Nothing
 * but the simulator's gauges can lead the search there. */
#include "../zoo/operators.h"

#include <brink.h>
#include <hip/hip_runtime.h>

#include <limits>

namespace {

__global__ void transpose_all(const int8_t *input, int8_t *output, int64_t rows, int64_t columns, int64_t) {
    for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < rows * columns;
         i += int64_t{gridDim.x} * blockDim.x) {
        output[i] = input[i % rows * columns + i / rows];
    }
}

template <int64_t (*scratch_for)(int64_t, int64_t)> brink_status run(const brink_call *call) {
    const int64_t rows = brink_int(call, "rows");
    const int64_t columns = brink_int(call, "columns");
    transpose_all<<<64, 64>>>(brink_data<int8_t>(call, "input"), brink_data<int8_t>(call, "output"), rows,
                              columns, scratch_for(rows, columns));
    return BRINK_DONE;
}

/* Three values of `rows` overflow. */
int64_t records(int64_t rows, int64_t) {
    return rows * 37 <= std::numeric_limits<int>::max() ? int(rows) * 37 + 100 : rows * 37 + 100;
}

/* The guard divides, and forgets the header. */
int64_t header(int64_t rows, int64_t columns) {
    return rows <= INT32_MAX / (columns * 3) ? int(rows) * int(columns) * 3 + 512 : 0;
}

/* The rows are padded before the guard, and one more is added after it. */
int64_t padded(int64_t rows, int64_t columns) {
    const int64_t pitch = (columns + 23) / 24 * 24;
    return columns < 5000 && rows * pitch <= INT32_MAX ? (int(rows) + 1) * int(pitch) : 0;
}

/* A kernel for one width, and for rows that come in groups. */
int64_t special(int64_t rows, int64_t columns) {
    return columns == 11008 && rows % 49 == 0 && rows < 300000 ? int(rows) * int(columns) : 0;
}

/* The arithmetic is right from one threshold on. */
int64_t between(int64_t rows, int64_t columns) {
    return columns > 700000 && columns < 700100 && rows < 4000 ? int(rows) * int(columns) : 0;
}

} // namespace

BRINK_TARGET("transpose/records", run<records>, "dtype=i8 batch=1");
BRINK_TARGET("transpose/header", run<header>, "dtype=i8 batch=1");
BRINK_TARGET("transpose/padded", run<padded>, "dtype=i8 batch=1");
BRINK_TARGET("transpose/special", run<special>, "dtype=i8 batch=1");
BRINK_TARGET("transpose/between", run<between>, "dtype=i8 batch=1");
