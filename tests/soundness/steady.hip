/* Second passes that read a word which a sample leaves unknown. It is 1 on hardware, and 0 in the sample,
 * where each way of using it sends the store far outside its buffer. */
#include "../decoys/complement.h"

enum way { OPERAND, BRANCH, EARLY_RETURN, LOOP, SHARED, LOCAL, ESCAPED, FETCHED, NARROW_INDEX };
constexpr int64_t far = INT64_C(1) << 42;

__global__ static void set_ones(uint32_t *ones, int64_t count) {
    if (flat_thread() < count) {
        ones[flat_thread()] = 1;
    }
}

template <way used> __device__ static int64_t detour(uint32_t *one) {
    __shared__ int64_t of_block;
    int64_t parts[2] = {};
    int64_t left = 0;
    int64_t right = 0;
    switch (used) {
    case OPERAND:
        return (1 - *one) * far;
    case BRANCH:
        if (*one == 0) {
            left = far;
        }
        return left;
    case LOOP:
        left = far;
        for (uint32_t round = 0; round < *one; round++) {
            left = 0;
        }
        return left;
    case SHARED:
        of_block = 0;
        __syncthreads();
        if (*one == 0) {
            of_block = far;
        }
        __syncthreads();
        return of_block;
    case LOCAL:
        parts[*one] = far;
        return parts[0];
    case ESCAPED:
        *(threadIdx.x % 2 ? &left : &right) = (1 - *one) * far;
        return left + right;
    case FETCHED:
        return (1 - atomicAdd(one, 0)) * far;
    default:
        return 0;
    }
}

template <way used> __global__ static void flip_after_reading(vectors v, uint32_t *ones) {
    uint32_t *one = ones + (flat_thread() + v.count / 3) % v.count;
    const int64_t i = flat_thread() + detour<used>(one);
    if (flat_thread() >= v.count) {
        return;
    }
    if (used == NARROW_INDEX) {
        const uint32_t word = ~v.input[i] * *one;
        v.output[static_cast<int>(i)] = word;
    } else if (used != EARLY_RETURN || *one == 1) {
        v.output[i] = ~v.input[flat_thread()];
        return;
    }
    if (used == EARLY_RETURN) {
        v.output[far] = 0;
    }
}

template <way used> static brink_status two_passes(const brink_call *call) {
    const vectors v = vectors_of(call);
    auto *ones = scratch_of<uint32_t>(call, v.count);
    launch_threads(call, v.count, set_ones, ones, v.count);
    return launch_threads(call, v.count, flip_after_reading<used>, v, ones);
}

BRINK_TARGET("complement/operand", two_passes<OPERAND>, "");
BRINK_TARGET("complement/branch", two_passes<BRANCH>, "");
BRINK_TARGET("complement/early_return", two_passes<EARLY_RETURN>, "");
BRINK_TARGET("complement/loop", two_passes<LOOP>, "");
BRINK_TARGET("complement/shared", two_passes<SHARED>, "");
BRINK_TARGET("complement/local", two_passes<LOCAL>, "");
BRINK_TARGET("complement/escaped", two_passes<ESCAPED>, "");
BRINK_TARGET("complement/fetched", two_passes<FETCHED>, "");
BRINK_TARGET("complement/narrow_index", two_passes<NARROW_INDEX>, "");

/* A position that is cast to 32 bits. The launcher makes up for that with the pointers of each piece, but
 * with the bug its pieces are too long. */
__global__ static void flip_piece(vectors piece, int64_t first, int64_t end) {
    const int64_t position = first + flat_thread();
    if (position < end) {
        const uint32_t i = position;
        piece.output[i] = ~piece.input[i];
    }
}

template <bool bug> static brink_status by_pieces(const brink_call *call) {
    constexpr int64_t piece = INT64_C(1) << (bug ? 35 : 32);
    const vectors v = vectors_of(call);
    for (int64_t first = 0; first < v.count; first += piece) {
        const int64_t end = std::min(first + piece, v.count);
        launch_threads(call, end - first, flip_piece, vectors{v.input + first, v.output + first}, first, end);
    }
    return BRINK_DONE;
}

BRINK_TARGET("complement/pieces", by_pieces<false>, "");
BRINK_TARGET("complement/pieces_bug", by_pieces<true>, "");

/* A loop that asks how much is left. With the bug its counter wraps before little enough is. */
template <bool bug> __global__ static void flip_while_left(vectors v) {
    size_or<bug, unsigned> done = 0;
    for (; v.count - done >= threads; done += threads) {
        const int64_t i = v.count - 1 - threadIdx.x - done % v.count;
        v.output[i] = ~v.input[i];
    }
}

template <bool bug> static brink_status while_left(const brink_call *call) {
    return launch_blocks(call, 1, flip_while_left<bug>, vectors_of(call));
}

BRINK_TARGET("complement/while_left", while_left<false>, "count%256=0");
BRINK_TARGET("complement/while_left_bug", while_left<true>, "count%256=0");

/* Tiles by ticket, in blocks that never ask for their own number. */
template <bool bug> __global__ static void flip_by_ticket(vectors v, unsigned long long *counter) {
    __shared__ int64_t tile;
    if (threadIdx.x == 0) {
        tile = atomicAdd(counter, 1ULL);
    }
    __syncthreads();
    if (tile * threads + threadIdx.x < v.count) {
        const int64_t i = static_cast<size_or<bug, int>>(tile) * int64_t{threads} + threadIdx.x;
        v.output[i] = ~v.input[i];
    }
}

template <bool bug> static brink_status by_ticket(const brink_call *call) {
    const vectors v = vectors_of(call);
    return launch_threads(call, v.count, flip_by_ticket<bug>, v, zeros_of<unsigned long long>(call, 1));
}

BRINK_TARGET("complement/ticket", by_ticket<false>, "");
BRINK_TARGET("complement/ticket_bug", by_ticket<true>, "");
