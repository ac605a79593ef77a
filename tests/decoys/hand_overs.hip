/* Decoys whose addresses seem to depend on no device memory, and do: by way of a shared counter, a barrier
 * that a loaded number decides, or a ticket that is not the one it seems. */
#include "complement.h"

/* Leaves each block's number, plus 1, where a sample of the next launch cannot know it. */
__global__ static void number_blocks(uint32_t *numbers, int64_t count) {
    if (flat_thread() < count) {
        numbers[flat_thread()] = flat_thread() + 1;
    }
}

template <class Kernel> static brink_status after_numbering(const brink_call *call, Kernel kernel) {
    const vectors v = vectors_of(call);
    const int64_t blocks = divide_up(v.count, threads);
    auto *numbers = scratch_of<uint32_t>(call, blocks);
    launch_threads(call, blocks, number_blocks, numbers, blocks);
    return launch_blocks(call, blocks, kernel, v, numbers, blocks);
}

__device__ static void flip_tile(vectors v, int64_t tile) {
    if (tile * threads + threadIdx.x < v.count) {
        v.output[tile * threads + threadIdx.x] = ~v.input[tile * threads + threadIdx.x];
    }
}

/* What the siblings get wrong, in code that no memory decides. */
template <bool bug> __device__ static void touch_own(vectors v) {
    if (flat_thread() < v.count) {
        v.output[static_cast<size_or<bug, int>>(flat_thread())] = ~v.input[flat_thread()];
    }
}

/* A counter that is fetched through a pointer which has been aligned by hand, and so may be to any memory. */
template <bool bug> __global__ static void flip_by_bin(vectors v, const uint32_t *numbers, int64_t blocks) {
    __shared__ char storage[4 * threads + 4];
    auto *bins = reinterpret_cast<uint32_t *>((reinterpret_cast<uintptr_t>(storage) + 3) & ~uintptr_t{3});
    if (flat_block() < blocks) {
        bins[threadIdx.x] = numbers[flat_block()];
        __syncthreads();
        flip_tile(v, atomicAdd(&bins[threadIdx.x], 1U) - int64_t{1});
        touch_own<bug>(v);
    }
}

template <bool bug> static brink_status shared_bin(const brink_call *call) {
    return after_numbering(call, flip_by_bin<bug>);
}
DECOY("complement/shared_bin", shared_bin, "");

/* The barrier that hands over a shared number is in a loop, which runs at least once. */
template <bool bug>
__global__ static void flip_after_rounds(vectors v, const uint32_t *numbers, int64_t blocks) {
    __shared__ int64_t tile_end;
    if (flat_block() < blocks) {
        if (threadIdx.x == threads - 1) {
            tile_end = flat_block() + 1;
        }
        for (uint32_t round = 0; round < min(numbers[flat_block()], 2U); round++) {
            __syncthreads();
        }
        flip_tile(v, tile_end - 1);
        touch_own<bug>(v);
    }
}

template <bool bug> static brink_status barrier_in_loop(const brink_call *call) {
    return after_numbering(call, flip_after_rounds<bug>);
}
DECOY("complement/barrier_in_loop", barrier_in_loop, "");

/* Two names for dynamic shared memory. */
template <bool bug> __global__ static void flip_by_alias(vectors v, const uint32_t *numbers, int64_t blocks) {
    extern __shared__ uint32_t written[];
    extern __shared__ uint32_t taken[];
    if (flat_block() < blocks) {
        written[threadIdx.x] = numbers[flat_block()];
        __syncthreads();
        flip_tile(v, taken[0] - int64_t{1});
        touch_own<bug>(v);
    }
}

template <bool bug> static brink_status shared_alias(const brink_call *call) {
    const vectors v = vectors_of(call);
    const int64_t blocks = divide_up(v.count, threads);
    auto *numbers = scratch_of<uint32_t>(call, blocks);
    launch_threads(call, blocks, number_blocks, numbers, blocks);
    flip_by_alias<bug>
        <<<grid_of(blocks, threads), threads, 4 * threads, stream_of(call)>>>(v, numbers, blocks);
    return BRINK_DONE;
}
DECOY("complement/shared_alias", shared_alias, "");

/* Each block takes a slot from a counter that wraps, and then its tile from one that does not. What it leaves
 * in the slot is a product that wraps in giant cases, which makes a guessed slot suspect. */
constexpr unsigned slots = 64;

template <bool bug> __global__ static void flip_in_slot(vectors v, uint32_t *counters, uint32_t *uses) {
    __shared__ uint32_t slot;
    __shared__ uint32_t tile;
    const uint32_t last = v.input[static_cast<size_or<bug, int>>(v.count - 1)];
    if (threadIdx.x == 0) {
        slot = atomicInc(counters, slots - 1);
    }
    __syncthreads();
    uses[slot] = last + static_cast<uint32_t>(v.count >> 30) * (1U << 28);
    if (threadIdx.x == 0) {
        tile = atomicAdd(counters + 1, 1U);
    }
    __syncthreads();
    flip_tile(v, tile);
}

template <bool bug> static brink_status wrapping_slot(const brink_call *call) {
    const vectors v = vectors_of(call);
    return launch_threads(call, v.count, flip_in_slot<bug>, v, zeros_of<uint32_t>(call, 2),
                          scratch_of<uint32_t>(call, slots));
}
DECOY("complement/wrapping_slot", wrapping_slot, "");
