/* The targets that release 0.1.0 fuzzed to make the folder `campaign`. Its findings name lines of this
 * file, so it stays as it is. */
#include <brink_operator.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <numeric>

static __global__ void copy_kernel(const int *input, int *output, int64_t count) {
    const int64_t position = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (position < count) {
        output[position] = input[(int)position];
    }
}

static void declare(brink_operator *op) {
    brink_add_size(op, "count", 1, INT64_C(1) << 34, 4);
    brink_add_tensor(op, "input", BRINK_IN, "i32", "count");
    brink_add_tensor(op, "output", BRINK_OUT, "i32", "count");
}

BRINK_FN brink_expected expect(const brink_view *view, int, int64_t index) {
    return brink_exactly(brink_bits_at(view, 0, index));
}

BRINK_OPERATOR(copy, declare, brink_stored_bits, expect);

/* So that a test can tell which cases ran. */
static void note(const brink_call *call) {
    const char *path = getenv("COUNTS_FILE");
    if (FILE *file = path ? fopen(path, "a") : nullptr) {
        fprintf(file, "%lld\n", (long long)brink_int(call, "count"));
        fclose(file);
    }
}

static brink_status launch(const brink_call *call, int64_t count) {
    note(call);
    copy_kernel<<<(unsigned)((count + 255) / 256), 256>>>(brink_data<const int>(call, "input"),
                                                          brink_data<int>(call, "output"), count);
    return BRINK_DONE;
}

static brink_status narrow(const brink_call *call) {
    return launch(call, brink_int(call, "count"));
}

/* 0.1.0 blamed a line of the C++ library for this sum, and later releases blame the line that calls it. */
static brink_status folded(const brink_call *call) {
    const int64_t extents[] = {brink_int(call, "count")};
    return launch(call, std::accumulate(extents, extents + 1, 0));
}

BRINK_TARGET("copy/narrow", narrow, "");
BRINK_TARGET("copy/folded", folded, "count<=2^31");
