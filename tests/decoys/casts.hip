/* Decoys that keep 32 bits of a position on purpose, and land in a buffer that holds the whole
 * position too. */
#include "complement.h"

constexpr int64_t page = INT64_C(1) << 32;

/* `rolled` is `complement` with the first `shift` words moved to the end. `rolled_unchecked` has no
 * reference, so that no value can speak for a kernel. */
enum { ROLLED_COUNT, ROLLED_SHIFT };

static void declare_rolled(brink_operator *op) {
    brink_add_size(op, "count", 1, BRINK_MAX_SIZE, 1);
    brink_add_size(op, "shift", 0, BRINK_MAX_SIZE, 0);
    brink_add_tensor(op, "input", BRINK_IN, "u32", "count");
    brink_add_tensor(op, "output", BRINK_OUT, "u32", "count");
}

BRINK_FN brink_expected expect_rolled(const brink_view *view, int, int64_t index) {
    const int64_t from = (index + view->field[ROLLED_SHIFT].integer) % view->field[ROLLED_COUNT].integer;
    return brink_exactly(~static_cast<uint32_t>(brink_bits_at(view, 0, from)));
}

BRINK_OPERATOR(rolled, declare_rolled, brink_stored_bits, expect_rolled);
BRINK_OPERATOR(rolled_unchecked, declare_rolled, brink_stored_bits, brink_no_reference);

/* The input from `first` to `end` goes to the output `moved` words further on. */
struct piece {
    vectors v;
    int64_t first, end, moved;
};

/* No piece crosses a multiple of `longest`. */
template <class Launch>
static brink_status roll_by_pieces(const brink_call *call, int64_t longest, Launch launch) {
    const vectors v = vectors_of(call);
    const int64_t shift = brink_int(call, "shift") % v.count;
    for (int64_t first = 0, end = 0; first < v.count; first = end) {
        end = std::min(first / longest * longest + longest, first < shift ? shift : v.count);
        launch(piece{v, first, end, first < shift ? v.count - shift : -shift});
    }
    return BRINK_DONE;
}

/* The launcher puts the page into the pointer. The sibling's leaves it out. */
__global__ static void flip_into_page(piece p, uint32_t *output) {
    const int64_t position = p.first + flat_thread();
    if (position < p.end) {
        output[static_cast<uint32_t>(position)] = ~p.v.input[position];
    }
}

template <bool bug> static brink_status rebased_page(const brink_call *call) {
    return roll_by_pieces(call, page, [=](piece p) {
        launch_threads(call, p.end - p.first, flip_into_page, p,
                       p.v.output + p.moved + (bug ? 0 : p.first / page * page));
    });
}
DECOY("rolled/rebased_page", rebased_page, "");

/* The offset in a piece is the difference of two low halves, of which the launcher took one. */
template <bool bug> __global__ static void flip_by_difference(piece p, uint32_t first_low) {
    const int64_t position = p.first + flat_thread();
    if (position < p.end) {
        const uint32_t offset = static_cast<uint32_t>(position) - first_low;
        (p.v.output + p.first + p.moved)[offset] = ~p.v.input[static_cast<size_or<bug, int>>(position)];
    }
}

template <bool bug> static brink_status low_difference(const brink_call *call) {
    return roll_by_pieces(call, page, [=](piece p) {
        launch_threads(call, p.end - p.first, flip_by_difference<bug>, p, p.first);
    });
}
DECOY("rolled_unchecked/low_difference", low_difference, "");

/* The high half is taken by a mask, or by a division, and not by a shift. */
template <bool bug, bool masks> __global__ static void flip_by_page(piece p) {
    const int64_t position = p.first + flat_thread();
    if (position < p.end) {
        uint32_t *output = p.v.output + p.moved + (masks ? position & -page : position / page * page);
        output[static_cast<uint32_t>(position)] =
            ~p.v.input[static_cast<size_or<bug, int>>(p.first + flat_thread())];
    }
}

template <bool bug> static brink_status masked_page(const brink_call *call) {
    return roll_by_pieces(call, BRINK_MAX_SIZE, [=](piece p) {
        launch_threads(call, p.end - p.first, flip_by_page<bug, true>, p);
    });
}
DECOY("rolled_unchecked/masked_page", masked_page, "");

template <bool bug> static brink_status divided_page(const brink_call *call) {
    return roll_by_pieces(call, BRINK_MAX_SIZE, [=](piece p) {
        launch_threads(call, p.end - p.first, flip_by_page<bug, false>, p);
    });
}
DECOY("rolled_unchecked/divided_page", divided_page, "");

/* A tile's row and column travel in one word. The row is unpacked before the thread's number is added. */
template <bool bug> __global__ static void flip_packed(vectors v, int64_t width) {
    const uint64_t start = flat_block() * threads;
    const uint64_t tile = start / width << 32 | start % width;
    const uint32_t column = tile + threadIdx.x;
    const int64_t row_start = (tile >> 32) * width;
    if (start + threadIdx.x < v.count) {
        v.output[row_start + column] = ~v.input[static_cast<size_or<bug, int>>(row_start) + column];
    }
}

template <bool bug> static brink_status packed_tile(const brink_call *call) {
    const vectors v = vectors_of(call);
    return launch_threads(call, v.count, flip_packed<bug>, v, 1 << 30);
}
DECOY("complement/packed_tile", packed_tile, "");

/* A low half that wraps, and a pointer that takes the carry. The sibling's does not. */
template <bool bug> __global__ static void flip_with_carry(vectors v, uint32_t step) {
    const uint32_t *input = v.input;
    uint32_t low = flat_thread();
    for (int64_t i = flat_thread(); i < v.count; i += step) {
        v.output[i] = ~input[low];
        low += step;
        if (!bug && low < step) {
            input += page;
        }
    }
}

template <bool bug> static brink_status carried_page(const brink_call *call) {
    const vectors v = vectors_of(call);
    const int64_t blocks = divide_up(std::min<int64_t>(v.count, 1 << 30), threads);
    return launch_blocks(call, blocks, flip_with_carry<bug>, v, blocks * threads);
}
DECOY("complement/carried_page", carried_page, "");

/* A 32-bit sequence number runs past its wrap until nothing is left, which is asked in 64 bits. */
template <bool bug> __global__ static void flip_in_sequence(vectors v, uint32_t length) {
    const int64_t first = flat_thread() * length;
    const uint32_t head = first + length / 2;
    const size_t tail = head + static_cast<uint32_t>(max(min(v.count - first, int64_t{length}), int64_t{0}));
    size_or<bug, int> i = first;
    for (uint32_t next = head; tail - next > 0; next++, i++) {
        v.output[i] = ~v.input[i];
    }
}

template <bool bug> static brink_status sequence_number(const brink_call *call) {
    const vectors v = vectors_of(call);
    return launch_threads(call, divide_up(v.count, 64), flip_in_sequence<bug>, v, 64);
}
DECOY("complement/sequence_number", sequence_number, "");

/* Slots that a thread's number picks: by the top bits of a product that wraps, and by its remainder. */
constexpr unsigned slot_bits = 20;

template <bool bug> __global__ static void flip_and_mark(vectors v, uint32_t *marks, unsigned bins) {
    if (flat_thread() < v.count) {
        const unsigned number = blockIdx.x * blockDim.x + threadIdx.x;
        const unsigned scrambled = number * 31 + 7;
        marks[number * 1021 * 997 >> (32 - slot_bits)] = 1;
        marks[scrambled - scrambled / bins * bins] = 1;
        v.output[flat_thread()] = ~v.input[static_cast<size_or<bug, int>>(flat_thread())];
    }
}

template <bool bug> static brink_status hashed_thread(const brink_call *call) {
    const vectors v = vectors_of(call);
    return launch_threads(call, v.count, flip_and_mark<bug>, v, scratch_of<uint32_t>(call, 2 << slot_bits),
                          1000);
}
DECOY("complement/hashed_thread", hashed_thread, "");
