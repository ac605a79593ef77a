/* The entry points of a standalone binary, and its only part that $CC compiles. The rest is brink as it was
 * built, so that a sanitizer neither slows a case nor changes its verdict. `brink build` defines
 * STANDALONE_FEEDBACK_BYTES, and STANDALONE_AFL for that engine. */
#include "standalone.h"

#include <stdlib.h>

/* All coverage is brink's feedback. libFuzzer refuses a mix of counters with and without a table of
 * addresses. */
#pragma clang attribute push(__attribute__((no_sanitize("coverage"))), apply_to = function)

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *made, size_t room, unsigned seed);

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming): the runtimes' names */
int __lsan_is_turned_off(void);
const char *__asan_default_options(void);
void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *stop);
void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *stop);
void __sanitizer_cov_trace_pc_guard(uint32_t *guard);

/* Targets live as long as the process. */
int __lsan_is_turned_off(void) {
    return 1;
}

/* A launcher that runs out of host memory is skipped, as it is with no sanitizer. */
const char *__asan_default_options(void) {
    return "allocator_may_return_null=1";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming) */

static uint8_t feedback[STANDALONE_FEEDBACK_BYTES];

#ifdef STANDALONE_AFL
/* Each feature is an edge to AFL++. Every input takes the last, since afl-fuzz refuses one that takes none.
 */
static uint32_t edges[STANDALONE_FEEDBACK_BYTES + 1];

__attribute__((constructor)) static void add_edges(void) {
    __sanitizer_cov_trace_pc_guard_init(edges, edges + STANDALONE_FEEDBACK_BYTES + 1);
}

static void show_feedback(void) {
    for (size_t i = 0; i <= STANDALONE_FEEDBACK_BYTES; i++) {
        if (i == STANDALONE_FEEDBACK_BYTES || feedback[i]) {
            __sanitizer_cov_trace_pc_guard(&edges[i]);
        }
    }
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    standalone_start();
    return 0;
}
#else
/* libFuzzer reads the array by itself. */
static void show_feedback(void) {
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    __sanitizer_cov_8bit_counters_init(feedback, feedback + STANDALONE_FEEDBACK_BYTES);
    standalone_add_options(count, arguments);
    standalone_start();
    return 0;
}
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const standalone_answer answer = standalone_try(data, size, feedback);
    show_feedback();
    if (answer == STANDALONE_FAILED) {
        abort();
    }
    return answer == STANDALONE_MAY_KEEP ? 0 : -1;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *made, size_t room, unsigned seed) {
    return standalone_mutate(seed, data, size, other, other_size, made, room);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    return standalone_mutate(seed, data, size, NULL, 0, data, room);
}

#pragma clang attribute pop
