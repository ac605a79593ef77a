/* The entry points of a standalone binary, and its only part that $CC compiles. The rest is brink as it was
 * built, so that a sanitizer neither slows a case nor changes its verdict. `brink build` defines
 * STANDALONE_FEEDBACK_BYTES, and STANDALONE_AFL for that engine. */
#include "standalone.h"

#include <stdlib.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *made, size_t room, unsigned seed);

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming): the runtimes' names */
int __lsan_is_turned_off(void);
const char *__asan_default_options(void);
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

#ifdef STANDALONE_AFL
/* AFL++ reads no extra counters, so each feature is an edge to it. */
static uint8_t feedback[STANDALONE_FEEDBACK_BYTES];
static uint32_t edges[STANDALONE_FEEDBACK_BYTES];

__attribute__((constructor)) static void add_edges(void) {
    __sanitizer_cov_trace_pc_guard_init(edges, edges + STANDALONE_FEEDBACK_BYTES);
}

/* A loop over the features is not worth covering. */
__attribute__((no_sanitize("address", "coverage"))) static void show_feedback(void) {
    for (size_t i = 0; i < STANDALONE_FEEDBACK_BYTES; i++) {
        if (feedback[i]) {
            __sanitizer_cov_trace_pc_guard(&edges[i]);
        }
    }
}
#else
/* A red zone around the counters would be read as counters. */
__attribute__((no_sanitize("address"), section("__libfuzzer_extra_counters"),
               aligned(64))) static uint8_t feedback[STANDALONE_FEEDBACK_BYTES];

static void show_feedback(void) {
}
#endif

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    standalone_start();
#ifdef STANDALONE_AFL
    (void)count;
    (void)arguments;
#else
    standalone_add_options(count, arguments);
#endif
    return 0;
}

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
