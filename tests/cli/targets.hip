/* One correct copy, and targets that misbehave around it in each way that the supervisor must survive. */
#include "copy.h"

#include <hip/hip_runtime.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <pthread.h>
#include <unistd.h>

constexpr int64_t tile = 256;

template <class Index> static __global__ void copy_tiles(const int *input, int *output, int64_t count) {
    const int64_t position = (int64_t)blockIdx.x * tile + threadIdx.x;
    if (position < count) {
        output[position] = input[(Index)position];
    }
}

/* Only a guess at the counter takes a sampled block to the far tiles, so the bug there is only suspected.
 * The blocks ask for their own number, or the first few would speak for all. */
static __global__ void copy_by_ticket(const int *input, int *output, int64_t count, unsigned *counter) {
    __shared__ unsigned ticket;
    if (threadIdx.x == 0 && blockIdx.x < gridDim.x) {
        ticket = atomicAdd(counter, 1U);
    }
    __syncthreads();
    const int64_t position = ticket * tile + threadIdx.x;
    if (position < count) {
        output[position] = position < 1 << 22 ? input[position] : ~input[position];
    }
}

static __global__ void trap() {
    __builtin_trap();
}

static __global__ void wait_for_ever(volatile int *flag) {
    *flag = 0;
    while (*flag == 0) {
    }
}

static int64_t count_of(const brink_call *call) {
    return brink_int(call, "count");
}

template <class Index> static brink_status launch(const brink_call *call) {
    if (count_of(call) > 0) {
        copy_tiles<Index><<<(unsigned)((count_of(call) + tile - 1) / tile), tile>>>(
            (const int *)brink_tensor(call, "input")->data, (int *)brink_tensor(call, "output")->data,
            count_of(call));
    }
    return BRINK_DONE;
}

static brink_status correct(const brink_call *call) {
    return launch<int64_t>(call);
}

static brink_status by_ticket(const brink_call *call) {
    auto *counter = (unsigned *)brink_workspace(call, sizeof(unsigned));
    if (hipMemset(counter, 0, sizeof *counter) != hipSuccess) {
        return BRINK_FAILED;
    }
    copy_by_ticket<<<(unsigned)(count_of(call) / tile + 1), tile>>>(
        (const int *)brink_tensor(call, "input")->data, (int *)brink_tensor(call, "output")->data,
        count_of(call), counter);
    return BRINK_DONE;
}

/* Rare enough that a campaign must go on past it to spend its cases. */
static bool is_unlucky(const brink_call *call) {
    return count_of(call) > 1000 && count_of(call) % 16 == 5;
}

static brink_status faults(const brink_call *call) {
    if (is_unlucky(call)) {
        raise(SIGSEGV);
    }
    return correct(call);
}

static brink_status exits(const brink_call *call) {
    if (is_unlucky(call)) {
        puts("giving up");
        exit(0);
    }
    return correct(call);
}

static brink_status is_killed(const brink_call *call) {
    if (is_unlucky(call)) {
        raise(SIGKILL);
    }
    return correct(call);
}

static brink_status sleeps(const brink_call *call) {
    while (is_unlucky(call)) {
        pause();
    }
    return correct(call);
}

/* In the C library, where the simulator counts no steps. */
static brink_status spins(const brink_call *call) {
    pthread_spinlock_t lock;
    pthread_spin_init(&lock, PTHREAD_PROCESS_PRIVATE);
    while (is_unlucky(call)) {
        pthread_spin_lock(&lock);
    }
    return correct(call);
}

static brink_status traps(const brink_call *call) {
    if (is_unlucky(call)) {
        trap<<<1, 1>>>();
    }
    return correct(call);
}

static brink_status waits(const brink_call *call) {
    if (is_unlucky(call)) {
        wait_for_ever<<<1, 1>>>((int *)brink_workspace(call, sizeof(int)));
    }
    return correct(call);
}

/* No case is to blame for this, and none fails when it runs alone. */
static brink_status wears_out(const brink_call *call) {
    static int calls;
    if (++calls == 300) {
        _exit(1);
    }
    return correct(call);
}

static brink_status chatters(const brink_call *call) {
    puts("chatter");
    return correct(call);
}

static brink_status declines(const brink_call *) {
    return BRINK_DECLINED;
}

static brink_status declines_large(const brink_call *call) {
    return count_of(call) > 1000 ? BRINK_DECLINED : correct(call);
}

static brink_status misuses(const brink_call *call) {
    return brink_int(call, "no_such_field") ? BRINK_DECLINED : BRINK_DONE;
}

/* A launch has fewer than 2^32 threads. */
#define ONE_LAUNCH "count<=2^32-256"

BRINK_TARGET("copy/correct", correct, ONE_LAUNCH);
BRINK_TARGET("copy/narrow", launch<int>, ONE_LAUNCH);
BRINK_TARGET("copy/by_ticket", by_ticket, "count<=2^31");
BRINK_TARGET("copy/faults", faults, ONE_LAUNCH);
BRINK_TARGET("copy/exits", exits, ONE_LAUNCH);
BRINK_TARGET("copy/is_killed", is_killed, ONE_LAUNCH);
BRINK_TARGET("copy/sleeps", sleeps, ONE_LAUNCH);
BRINK_TARGET("copy/spins", spins, ONE_LAUNCH);
BRINK_TARGET("copy/traps", traps, ONE_LAUNCH);
BRINK_TARGET("copy/waits", waits, ONE_LAUNCH);
BRINK_TARGET("copy/wears_out", wears_out, ONE_LAUNCH);
BRINK_TARGET("copy/chatters", chatters, ONE_LAUNCH);
BRINK_TARGET("copy/declines", declines, ONE_LAUNCH);
BRINK_TARGET("copy/declines_large", declines_large, ONE_LAUNCH);
BRINK_TARGET("copy/misuses", misuses, ONE_LAUNCH);
