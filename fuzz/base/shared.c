/* Anonymous shared mappings, and a wait that is quick for answers that come quickly. */
#include "base/shared.h"

#include <glib.h>
#include <sched.h>
#include <sys/mman.h>
#include <time.h>

enum { SPIN_MICROSECONDS = 100, NANOSECONDS = 1000000000 };

void *shared_new(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    g_assert(memory != MAP_FAILED);
    return memory;
}

void shared_free(void *memory, size_t bytes) {
    munmap(memory, bytes);
}

bool shared_wait(sem_t *semaphore, int64_t microseconds) {
    /* Waking a sleeper costs more than most cases do. Yielding lets the other side run on a single core. */
    const int64_t patience = g_get_monotonic_time() + SPIN_MICROSECONDS;
    do {
        if (sem_trywait(semaphore) == 0) {
            return true;
        }
        sched_yield();
    } while (g_get_monotonic_time() < patience);
    return shared_sleep(semaphore, microseconds);
}

bool shared_sleep(sem_t *semaphore, int64_t microseconds) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += microseconds * 1000;
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    return sem_clockwait(semaphore, CLOCK_MONOTONIC, &until) == 0;
}
