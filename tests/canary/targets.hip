/* One computation for each fate that the canary knows. A comment that ends a line names it for the tests. */
#include "../decoys/complement.h"

/* With TWIN, the product is really written as the canary narrows it. */
#ifdef TWIN
#define AS(operand) static_cast<TWIN>(operand)
#else
#define AS(operand) (operand)
#endif

__global__ static void flip_tiles(vectors v, int64_t period) {
    const int64_t start = AS(flat_block()) * AS(2 * threads); /* caught */
    for (int item = 0; item < 2; item++) {
        const int64_t within = int64_t{item} * threads + threadIdx.x; /* proven */
        const int64_t i = start + within;
        if (i < v.count) {
            const int64_t word = v.input[i];
            v.output[i] = -1 - word; /* left_out */
        }
        if (period == 0) {
            v.output[i * period] = 0; /* never_ran */
        }
    }
}

static brink_status tiles(const brink_call *call) {
    const vectors v = vectors_of(call);
    const int64_t period = brink_tensor(call, "input")->strides[0] * 3; /* stayed_small */
    return launch_blocks(call, divide_up(v.count, 2 * threads), flip_tiles, v, period);
}
BRINK_TARGET("complement/tiles", tiles, "layout=dense count<=2^34");
BRINK_TARGET("complement/small", tiles, "layout=dense count<=2^20");

/* Both launches are right, so nothing shows that the choice between them has gone wrong. */
static brink_status two_ways(const brink_call *call) {
    const vectors v = vectors_of(call);
    const uint64_t count = v.count;
    const unsigned salt = count * 5; /* equivalent */
    if (count % 4 == 0) {            /* divides */
        return tiles(call);
    }
    if (count / 3 < salt) { /* missed */
        return launch_threads(call, v.count, flip<>, v.input, v.output, v.count, all_bits);
    }
    return tiles(call);
}
BRINK_TARGET("complement/two_ways", two_ways, "layout=dense count<=2^34");

static brink_status broken(const brink_call *call) {
    const vectors v = vectors_of(call);
    return launch_threads(call, v.count, flip<int>, v.input, v.output, v.count, all_bits);
}
BRINK_TARGET("complement/broken", broken, "layout=dense count<=2^34");

/* Only a run of all 2^32 threads shows that a grid which is too short leaves the end unwritten. */
static brink_status long_grid(const brink_call *call) {
    const vectors v = vectors_of(call);
    const int64_t blocks = (v.count - 1) / threads + 1; /* suspected */
    return launch_blocks(call, blocks, flip<>, v.input, v.output, v.count, all_bits);
}
BRINK_TARGET("complement/long_grid", long_grid, "layout=dense count>=2^33-2^20 count<=2^33-2^19");
