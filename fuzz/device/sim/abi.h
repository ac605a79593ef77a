/* What a module built for the simulator shares with the simulator: brink-lower writes these tables, the code
 * in inline/ is compiled into every kernel, and the brink_sim_* functions are the simulator's slow paths. */
#ifndef BRINK_DEVICE_SIM_ABI_H
#define BRINK_DEVICE_SIM_ABI_H

#include "check/gauge.h"

#include <stdbool.h>
#include <stdint.h>

/* One expression of the code under test, shared by every instantiation of its template. */
typedef struct {
    const char *file, *function, *text;
    uint32_t line, column; /* the column counts in `text`, from 1; 0 is none */
    uint64_t seen;         /* the unit of work in which it last wrapped, or SITE_HARMLESS */
    uint64_t steady;       /* no read of device memory, but of a ticket, decides whether it runs or on what */
} sim_site;
#define SITE_HARMLESS UINT64_MAX

/* An integer operation whose result differs from the exact one. */
typedef enum {
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_SHIFT,
    OPERATION_NARROW,
    OPERATION_FLOAT, /* this and the next are mere hints; `a` is held in a float of `b` bits */
    OPERATION_DIVIDE
} sim_operation;
typedef enum {
    READING_OVERFLOWS, /* signed arithmetic, for which this is undefined */
    READING_SIGNED,    /* the result is used as a signed number */
    READING_UNSIGNED,
    READING_UNKNOWN /* the result leaves the function */
} sim_reading;

/* The bits of an exact address's doubt: an input may be meant as negative, or a cast has dropped bits. */
enum { DOUBT_NEGATIVE = INT32_MIN, DOUBT_NARROWED = 1 };

/* An atomic or volatile access to device memory. */
typedef enum {
    ATOMIC_UPDATE,  /* changes memory, and the result is not used */
    ATOMIC_PUBLISH, /* a store */
    ATOMIC_OBSERVE, /* the result is used */
    ATOMIC_TICKET   /* an addition whose result is used */
} sim_atomic;

/* What a loop's leap leaves of the thread's state. */
typedef enum {
    LEAP_EXACT,          /* its variables are what the skipped rounds would have left */
    LEAP_GUESSED,        /* a skipped round may have left the loop */
    LEAP_CARRIES_VALUES, /* as exact, but that skipped rounds feed later ones with what they read */
    LEAP_CARRIES         /* skipped rounds feed later ones */
} sim_leap;

enum {
    KERNEL_FIBERS = 1,  /* its threads wait for each other */
    KERNEL_ATOMICS = 2, /* its blocks can affect each other */
    KERNEL_POLLS = 16,  /* its threads may wait for memory to change */
    KERNEL_WRITES_VARIABLES = 4,
    KERNEL_WRITES_ANYWHERE = 8, /* through a pointer that does not come straight from an argument */
    KERNEL_ALIKE = 32,          /* its blocks differ only by the one ticket that each takes */
    KERNEL_OBSERVES = 16        /* uses what an atomic reads, so one block can wait for another */
};

typedef struct {
    void *address;
    uint64_t bytes;
} sim_region;

typedef struct {
    const char *name; /* mangled */
    sim_site *site;
    void (*run)(void **arguments, uint32_t threads); /* from state.thread on; one thread if it needs fibers */
    uint64_t flags, max_threads, frame_bytes;
    uint64_t argument_count;
    const uint64_t
        *written_bytes; /* an argument's size if the kernel stores through a pointer in it, else 0 */
    uint64_t shared_count;
    const sim_region *shared;
} sim_kernel;

/* A __device__ or __constant__ variable. */
typedef struct {
    const char *name; /* mangled */
    void *address;
    uint64_t bytes, constant;
} sim_variable;

/* The device half of one source file. */
typedef struct {
    const char *arch;
    uint64_t kernel_count;
    const sim_kernel *kernels;
    uint64_t variable_count;
    const sim_variable *variables;
} sim_unit;

/* A device pointer is not a canonical address: it is DEVICE_TAG, its buffer's slot, and the offset plus half
 * a slot. So any offset that 32-bit arithmetic can produce still names its buffer. */
#define DEVICE_TAG (UINT64_C(1) << 62)
enum { SLOT_SHIFT = 48, SLOT_COUNT = 4096 };

static inline bool sim_is_device(uint64_t address) {
    return (address - DEVICE_TAG) >> SLOT_SHIFT < SLOT_COUNT;
}

/* Device memory is handled in lines. A window lets a kernel reach one without a call: the bytes are at the
 * address plus `delta`, and for a store, the marks that say what is known of them lie LINE_BYTES further on.
 */
enum { LINE_BYTES = 256, WINDOW_COUNT = 512 };
typedef struct {
    uint64_t line[WINDOW_COUNT], delta[WINDOW_COUNT];
} sim_windows;

/* A hash, since strides are often powers of two. */
static inline uint64_t sim_window_of_line(uint64_t line) {
    return line * (UINT64_C(0x9e3779b97f4a7c15) / LINE_BYTES) / (UINT64_MAX / WINDOW_COUNT + 1);
}

static inline unsigned sim_window_of(uint64_t address) {
    return (unsigned)sim_window_of_line(address - address % LINE_BYTES);
}

typedef struct {
    void *instruction, *stack, *frame, *base;
} sim_context;

/* What a fiber waits for. The lanes of a wave with the least go first, and a meeting of lanes is WAIT_MEETING
 * plus its position in the kernel, so those that took a detour catch up before the wave goes on. */
#define WAIT_NOTHING 0U
#define WAIT_POLL 1U /* only gives the others a turn */
#define WAIT_MEETING 2U
#define WAIT_BARRIER (UINT32_MAX - 1)
#define WAIT_DONE UINT32_MAX

typedef struct {
    sim_context context;
    uint32_t index[3], flat;
    uint32_t *post; /* its entry in its wave's `waits` */
    uint32_t polls, unused;
} sim_thread;

enum { MAX_WAVE = 64, MAX_SHARED_BYTES = 256 * 1024, COVERAGE_BYTES = 6144 };

/* A peak is the largest magnitude that a 32-bit operation would have given, had it not wrapped. */
enum { PEAK_COUNT = 512, GUARD_COUNT = 64, GUARD_NUMBERS = 512 };

static inline unsigned sim_peak_slot(uint32_t place, bool is_unsigned) {
    return (2 * place + is_unsigned) % PEAK_COUNT;
}

static inline bool sim_peak_is_unsigned(unsigned slot) {
    return slot % 2;
}

/* What each lane of a wave waits for and has brought, side by side so that the scheduler reads many at once.
 */
typedef struct {
    uint32_t waits[MAX_WAVE], deposits[MAX_WAVE];
} wave_posts;
_Static_assert(__builtin_offsetof(wave_posts, deposits) == sizeof(uint32_t[MAX_WAVE]),
               "a thread reaches its deposit as post[MAX_WAVE]");

typedef struct {
    sim_thread *thread;
    uint32_t block[3], block_size[3], grid_size[3];
    uint32_t wave_size, dynamic_shared_bytes;
    uint32_t leap_shift; /* a loop with more than 2^leap_shift rounds to go may leap */
    int64_t steps;       /* rounds of loops until brink_sim_tick */
    uint64_t stored;     /* bytes stored to device memory */
    uint64_t clock;      /* as a kernel last read it */
    uint64_t marks;      /* what a store marks its bytes with, eight times over */
    bool doubts;         /* a number from 2^31 to 2^32 has been narrowed, and may yet be read as negative */
    sim_site *site;      /* the latest call, or the latest access by host code */
    uint32_t position;   /* of that call in its kernel */

    /* The wave that is running: the lanes still to run, and what they brought to their latest meeting. */
    sim_thread *wave;
    uint64_t pending, active, ballot;
    uint32_t lanes[MAX_WAVE];
    uint32_t barrier_threads,
        barrier_votes; /* who came to the latest barrier, and how many deposited non-zero */
    sim_context scheduler;

    sim_windows reads, writes;
    uint64_t peaks[PEAK_COUNT];
    uint64_t guards_read; /* a bit for each of `guards` that means something */
    gauge guards[GUARD_COUNT];
    uint8_t coverage[COVERAGE_BYTES];
} sim_state;

extern sim_state brink_sim_state;
extern uint8_t brink_sim_dynamic_shared[MAX_SHARED_BYTES];

/* Saves the stack registers and jumps; the compiler saves whatever else is live. A jump, unlike a return, is
 * predicted from where it starts, and all lanes of a wave go the same way. */
__attribute__((always_inline)) static inline void sim_switch(sim_context *from, sim_context *to) {
    __asm__ volatile("leaq 1f(%%rip), %%rax\n"
                     "movq %%rax, (%0)\n"
                     "movq %%rsp, 8(%0)\n"
                     "movq %%rbp, 16(%0)\n"
                     "movq %%rbx, 24(%0)\n"
                     "movq 8(%1), %%rsp\n"
                     "movq 16(%1), %%rbp\n"
                     "movq 24(%1), %%rbx\n"
                     "jmpq *(%1)\n"
                     "1:"
                     : "+D"(from), "+S"(to)
                     :
                     : "rax", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0",
                       "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",
                       "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory");
}

/* Leaves `from` for the wave's next pending lane, or for the scheduler. */
__attribute__((always_inline)) static inline void sim_pass_on(sim_context *from) {
    sim_state *state = &brink_sim_state;
    sim_context *to = &state->scheduler;
    if (state->pending) {
        state->thread = state->wave + __builtin_ctzll(state->pending);
        state->pending &= state->pending - 1;
        to = &state->thread->context;
    }
    sim_switch(from, to);
}

__attribute__((always_inline)) static inline void sim_wait(uint32_t wait, uint32_t deposit) {
    sim_thread *thread = brink_sim_state.thread;
    thread->post[0] = wait;
    thread->post[MAX_WAVE] = deposit;
    sim_pass_on(&thread->context);
}

#define SIM_COLD __attribute__((cold))

/* access.c. The first two return where an access that lies within one line may be made, at once. */
void *brink_sim_read_line(uint64_t address, uint64_t bytes, uint64_t alignment, sim_site *site);
void *brink_sim_write_line(uint64_t address, uint64_t bytes, uint64_t alignment, sim_site *site);
void brink_sim_copy(uint64_t to, uint64_t from, uint64_t bytes, uint64_t alignment, sim_site *site);
void brink_sim_set(uint64_t to, uint8_t value, uint64_t bytes, sim_site *site);
SIM_COLD void *brink_sim_outside(int64_t offset, uint64_t size, uint64_t bytes, bool store, sim_site *site);
SIM_COLD void brink_sim_wrapped(uint64_t address, uint64_t exact, bool narrowed, uint64_t bytes,
                                sim_site *site);
SIM_COLD void brink_sim_host_touched(uint64_t address, sim_site *site);

/* atomics.c */
void *brink_sim_atomic(uint64_t address, uint64_t bytes, sim_atomic kind, uint64_t added, sim_site *site);
void *brink_sim_observe(uint64_t address, uint64_t bytes, sim_site *site); /* a load */
void brink_sim_poll(void);
void brink_sim_grid_barrier(void);

/* events.c */
SIM_COLD void brink_sim_event(sim_site *site, sim_operation operation, sim_reading reading, int bits,
                              int64_t a, int64_t b);

SIM_COLD void brink_sim_read_negative(int32_t value);

/* progress.c */
SIM_COLD void brink_sim_tick(bool in_thread); /* a kernel's thread may be switched out here */
SIM_COLD uint64_t brink_sim_leap(uint64_t rounds, sim_leap kind);
SIM_COLD void brink_sim_stuck(sim_site *site, bool wrapped);

/* reference.c: a loop in the reference of a user's operator goes round. */
void brink_sim_reference_round(void);

/* run.c. `function` never returns, or is one that the simulator lacks. */
SIM_COLD void brink_sim_no_return(const char *function);
SIM_COLD void brink_sim_missing(const char *function);

#endif
