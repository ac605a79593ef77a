/* Memory and wake-ups that reach across a fork. */
#ifndef BRINK_BASE_SHARED_H
#define BRINK_BASE_SHARED_H

#include <semaphore.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed memory that processes forked later see too. Aborts if there is none. */
void *shared_new(size_t bytes);
void shared_free(void *memory, size_t bytes);

/* Takes a semaphore, or returns false after about that many microseconds, or a signal. */
bool shared_wait(sem_t *semaphore, int64_t microseconds);

/* The same with no spinning first, for a wait that is mostly long. */
bool shared_sleep(sem_t *semaphore, int64_t microseconds);

#endif
