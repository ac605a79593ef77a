/* A wave runs until all its lanes have stopped; then those at the earliest meeting exchange values and go on.
 * When every wave is at the barrier, all go on. */
#include "device/sim/block.h"

#include "base/random.h"
#include "device/sim/atomics.h"

#include <immintrin.h>
#include <sys/mman.h>
#include <xxhash.h>

/* Stacks are an odd number of cache lines apart, or their tops would all compete for one set of the cache. */
enum { STACK_BYTES = 128 * 1024 + 7 * 64, RED_ZONE_BYTES = 128, POLLING_ROUNDS = 4, KEPT_BLOCKS = 8 };

enum { LEAST_WAVE = 32 };

struct sim_block {
    _Alignas(64) sim_thread threads[MAX_BLOCK_THREADS];
    wave_posts posts[MAX_BLOCK_THREADS / LEAST_WAVE];
    uint32_t size[3]; /* for which the threads have their indices */
    uint8_t *stacks;
    uint64_t number;
    bool started, faults_need_blame;
    trust trust, steady_trust;
    sim_site *site;
    GByteArray *shared; /* while it is paused */
};

static sim_state *const state = &brink_sim_state;
static void **launch_arguments;
static const void *launch_frame;
static sim_block plain;
static sim_block *running;
static GPtrArray *idle;
static random_stream switches;
static bool switching;

uint32_t block_threads(void) {
    return state->block_size[0] * state->block_size[1] * state->block_size[2];
}

static uint32_t block_waves(void) {
    return (block_threads() + state->wave_size - 1) / state->wave_size;
}

uint64_t block_count(void) {
    return (uint64_t)state->grid_size[0] * state->grid_size[1] * state->grid_size[2];
}

static void number_threads(sim_block *block) {
    const uint32_t *size = state->block_size;
    if (memcmp(block->size, size, sizeof block->size) != 0) {
        memcpy(block->size, size, sizeof block->size);
        for (uint32_t flat = 0; flat < block_threads(); flat++) {
            block->threads[flat] =
                (sim_thread){.index = {flat % size[0], flat / size[0] % size[1], flat / size[0] / size[1]},
                             .flat = flat,
                             .post = block->posts->waits};
        }
    }
}

static void place_block(uint64_t number) {
    const bool flat = number < state->grid_size[0];
    const uint64_t row = flat ? 0 : number / state->grid_size[0];
    state->block[0] = (uint32_t)(number - row * state->grid_size[0]);
    state->block[1] = flat ? 0 : (uint32_t)(row % state->grid_size[1]);
    state->block[2] = flat ? 0 : (uint32_t)(row / state->grid_size[1]);
}

static sim_region shared_region(uint64_t index) {
    return index < run.kernel->shared_count
               ? run.kernel->shared[index]
               : (sim_region){brink_sim_dynamic_shared, state->dynamic_shared_bytes};
}

static void clear_shared(void) {
    for (uint64_t i = 0; i < run.kernel->shared_count + (state->dynamic_shared_bytes > 0); i++) {
        memset(shared_region(i).address, 0, shared_region(i).bytes);
    }
}

void blocks_begin_launch(void **arguments) {
    running = NULL; /* a signal may have ended the last launch */
    launch_arguments = arguments;
    launch_frame = __builtin_frame_address(0);
    switches = (random_stream){run.seed + run.schedule};
    number_threads(&plain);
    state->thread = plain.threads;
    atomics_begin_launch();
}

void blocks_end_launch(void) {
    while (idle && idle->len > KEPT_BLOCKS) {
        sim_block *block = g_ptr_array_steal_index(idle, idle->len - 1);
        munmap(block->stacks, (size_t)MAX_BLOCK_THREADS * STACK_BYTES);
        g_byte_array_unref(block->shared);
        g_aligned_free(block);
    }
}

bool block_owns(uint64_t address, uint64_t bytes) {
    const uint64_t end = address + bytes;
    bool owns = (address >= (uint64_t)brink_sim_dynamic_shared &&
                 end <= (uint64_t)brink_sim_dynamic_shared + state->dynamic_shared_bytes) ||
                (running ? address - (uint64_t)running->stacks < (uint64_t)block_threads() * STACK_BYTES
                         : address >= (uint64_t)__builtin_frame_address(0) && end <= (uint64_t)launch_frame);
    /* An argument that is passed in memory is used where the launcher left it. */
    for (uint64_t i = 0; !owns && i < run.kernel->argument_count; i++) {
        owns = address >= (uint64_t)launch_arguments[i] &&
               end <= (uint64_t)launch_arguments[i] + MAX_ARGUMENT_BYTES;
    }
    return owns;
}

block_state block_run_threads(uint64_t number, uint32_t first, uint32_t count) {
    sim_begin_unit();
    place_block(number);
    clear_shared();
    if (__builtin_setjmp(run.escape)) {
        return BLOCK_ABANDONED;
    }
    state->thread = &plain.threads[first];
    state->steps -= count;
    if (state->steps < 0) {
        brink_sim_tick(false);
    }
    run.kernel->run(launch_arguments, count);
    return BLOCK_DONE;
}

static _Noreturn void fiber_main(void) {
    run.kernel->run(launch_arguments, 1);
    sim_wait(WAIT_DONE, 0);
    __builtin_unreachable();
}

static uint8_t *stack_top(const sim_block *block, uint32_t thread) {
    return block->stacks + (size_t)(thread + 1) * STACK_BYTES;
}

sim_block *block_admit(uint64_t number) {
    sim_block *block = idle && idle->len ? g_ptr_array_steal_index(idle, idle->len - 1) : NULL;
    if (!block) {
        block = g_aligned_alloc0(1, sizeof *block, _Alignof(sim_block));
        block->shared = g_byte_array_sized_new(1);
        block->stacks = mmap(NULL, (size_t)MAX_BLOCK_THREADS * STACK_BYTES, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        g_assert(block->stacks != MAP_FAILED);
    }
    number_threads(block);
    block->number = number;
    block->started = false;
    /* Lanes that the block lacks count as done. */
    memset(block->posts, 0xff, block_waves() * sizeof *block->posts);
    const int wave_shift = __builtin_ctz(state->wave_size);
    for (uint32_t i = 0, count = block_threads(); i < count; i++) {
        /* As if fiber_main had been called: 8 bytes below a multiple of 16. */
        block->threads[i].context =
            (sim_context){.instruction = (void *)fiber_main, .stack = stack_top(block, i) - 8};
        block->threads[i].post = &block->posts[i >> wave_shift].waits[i & ((1U << wave_shift) - 1)];
        *block->threads[i].post = WAIT_NOTHING;
        block->threads[i].polls = 0;
    }
    return block;
}

void block_release(sim_block *block) {
    idle = idle ? idle : g_ptr_array_new();
    g_ptr_array_add(idle, block);
    running = NULL;
}

/* A bit for each lane whose word is `wanted`. */
static uint64_t lanes_with(const uint32_t words[MAX_WAVE], uint32_t wanted) {
    uint64_t mask = 0;
    for (int lane = 0; lane < MAX_WAVE; lane += 8) {
        const __m256i some = _mm256_loadu_si256((const __m256i *)&words[lane]);
        const __m256i equal = _mm256_cmpeq_epi32(some, _mm256_set1_epi32((int)wanted));
        mask |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(equal)) << lane;
    }
    return mask;
}

static void gather_meeting(const wave_posts *posts, uint32_t meeting) {
    uint32_t brought[MAX_WAVE];
    for (int lane = 0; lane < MAX_WAVE; lane++) {
        brought[lane] = posts->deposits[lane] & -(uint32_t)(posts->waits[lane] == meeting);
    }
    memcpy(state->lanes, brought, sizeof brought);
    state->active = lanes_with(posts->waits, meeting);
    state->ballot = ~lanes_with(brought, 0);
    state->pending = state->active;
}

/* Runs a wave until it polls or has no lane short of the barrier. Returns the least that its lanes wait for.
 */
static uint32_t run_wave(sim_thread *lanes, wave_posts *posts, uint32_t count) {
    for (bool first = true;; first = false) {
        uint32_t least = WAIT_DONE;
        for (int lane = 0; lane < MAX_WAVE; lane++) {
            least = MIN(least, posts->waits[lane]);
        }
        if (least >= WAIT_BARRIER || (least < WAIT_MEETING && !first)) {
            return least;
        }
        if (least < WAIT_MEETING) {
            state->pending = lanes_with(posts->waits, WAIT_NOTHING) | lanes_with(posts->waits, WAIT_POLL);
        } else {
            gather_meeting(posts, least);
        }
        state->wave = lanes;
        state->steps -= count / 2 + 1;
        sim_pass_on(&state->scheduler);
    }
}

static void release_barrier(sim_block *block) {
    uint32_t arrived = 0;
    uint32_t votes = 0;
    for (wave_posts *posts = block->posts, *end = posts + block_waves(); posts < end; posts++) {
        const uint64_t there = lanes_with(posts->waits, WAIT_BARRIER);
        arrived += __builtin_popcountll(there);
        votes += __builtin_popcountll(there & ~lanes_with(posts->deposits, 0));
        for (int lane = 0; lane < MAX_WAVE; lane++) {
            posts->waits[lane] = posts->waits[lane] == WAIT_DONE ? WAIT_DONE : WAIT_NOTHING;
        }
    }
    state->barrier_threads = arrived;
    state->barrier_votes = votes;
}

static block_state run_waves(sim_block *block) {
    const uint32_t count = block_threads();
    const uint32_t waves = block_waves();
    for (int polling_rounds = 0; polling_rounds < POLLING_ROUNDS && !switching;) {
        uint32_t least = WAIT_DONE;
        for (uint32_t i = 0; i < waves; i++) {
            const uint32_t wave = run.schedule % 2 ? waves - 1 - i : i;
            const uint32_t first = wave * state->wave_size;
            const uint32_t waiting =
                run_wave(block->threads + first, &block->posts[wave], MIN(state->wave_size, count - first));
            least = MIN(least, waiting);
        }
        if (least == WAIT_DONE) {
            return BLOCK_DONE;
        }
        if (least == WAIT_BARRIER) {
            release_barrier(block);
        } else if (least == WAIT_POLL) {
            polling_rounds++;
        }
        if (state->steps < 0) {
            brink_sim_tick(false);
        }
    }
    return BLOCK_PAUSED;
}

static void enter(sim_block *block) {
    running = block;
    switching = false;
    place_block(block->number);
    state->thread = block->threads;
    sim_begin_unit();
    if (!block->started) {
        block->started = true;
        clear_shared();
        return;
    }
    sim_set_trust(block->trust);
    run.steady_trust = block->steady_trust;
    run.faults_need_blame = block->faults_need_blame;
    const uint8_t *saved = block->shared->data;
    for (uint64_t i = 0; i <= run.kernel->shared_count; i++) {
        memcpy(shared_region(i).address, saved, shared_region(i).bytes);
        saved += shared_region(i).bytes;
    }
}

static void suspend(sim_block *block) {
    block->trust = run.trust;
    block->steady_trust = run.steady_trust;
    block->faults_need_blame = run.faults_need_blame;
    block->site = state->site;
    g_byte_array_set_size(block->shared, 0);
    for (uint64_t i = 0; i <= run.kernel->shared_count; i++) {
        g_byte_array_append(block->shared, shared_region(i).address, (unsigned)shared_region(i).bytes);
    }
}

block_state block_resume(sim_block *block) {
    enter(block);
    if (__builtin_setjmp(run.escape)) {
        return BLOCK_ABANDONED;
    }
    const block_state reached = run_waves(block);
    if (reached == BLOCK_PAUSED) {
        suspend(block);
    }
    return reached;
}

bool block_takes_turns(void) {
    return running && run.kernel && run.plan.takes_turns && !(run.kernel->flags & KERNEL_POLLS);
}

void block_may_switch(void) {
    if (run.schedule && running && random_one_in(&switches, 2)) {
        switching = true;
        sim_wait(WAIT_POLL, 0);
    }
}

/* Every register of a stopped fiber is in its context or on its stack. */
uint64_t block_fingerprint(const sim_block *block) {
    uint64_t hash = XXH3_64bits(block->shared->data, block->shared->len);
    hash = XXH3_64bits_withSeed(block->posts, block_waves() * sizeof *block->posts, hash);
    for (uint32_t i = 0; i < block_threads(); i++) {
        const sim_thread *thread = &block->threads[i];
        const uint8_t *bottom = (const uint8_t *)thread->context.stack - RED_ZONE_BYTES;
        hash = XXH3_64bits_withSeed(thread, sizeof *thread, hash);
        hash = XXH3_64bits_withSeed(bottom, stack_top(block, i) - bottom, hash);
    }
    return hash;
}

void block_report_deadlock(sim_block *block) {
    enter(block);
    while (*state->thread->post != WAIT_POLL && state->thread->flat + 1 < block_threads()) {
        state->thread++;
    }
    if (!__builtin_setjmp(run.escape)) {
        sim_fault(KIND_HANG, block->site, -1,
                  "deadlock: every block that is left waits for memory that none changes");
    }
}
