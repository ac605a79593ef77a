/* libFuzzer as an engine. Nothing is built with its instrumentation: all feedback is one array of extra
 * counters, and all mutation is the search's. */
#include "engine/mutator.h"

#include <inttypes.h>

int LLVMFuzzerRunDriver(int *count, char ***arguments, int (*try_input)(const uint8_t *data, size_t size));
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *made, size_t room, unsigned seed);

/* libFuzzer clears it before each input and reads it afterwards. */
__attribute__((section("__libfuzzer_extra_counters"), aligned(64))) static uint8_t feedback[FEEDBACK_BYTES];

static mutator state;

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *made, size_t room, unsigned seed) {
    mutator_change(&state, seed, data, size, other, other_size);
    g_assert(state.length <= room);
    memcpy(made, state.text, state.length);
    return state.length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    return LLVMFuzzerCustomCrossOver(data, size, NULL, 0, data, room, seed);
}

static int try_input(const uint8_t *data, size_t size) {
    const test_case *tried = mutator_read(&state, data, size);
    return tried && state.task->try_case(tried, feedback, state.task->context) ? 0 : -1;
}

void libfuzzer_run(const engine_task *task) {
    state.task = task;
    /* Its seed has 32 bits, and 0 would ask for a random one. */
    random_stream random = {task->seed};
    g_autofree char *seed = g_strdup_printf("-seed=%" PRIu64, 1 + random_below(&random, INT32_MAX));
    g_autofree char *longest = g_strdup_printf("-max_len=%d", CASE_MAX_TEXT);
    char *words[] = {"brink", seed, longest, "-len_control=0",
                     /* A shorter text is not a better case. */
                     "-reduce_inputs=0",
                     /* Crashes, hangs and memory are the supervisor's business, and so is all output. */
                     "-timeout=0", "-rss_limit_mb=0", "-detect_leaks=0", "-handle_segv=0", "-handle_bus=0",
                     "-handle_abrt=0", "-handle_ill=0", "-handle_fpe=0", "-handle_int=0", "-handle_term=0",
                     "-handle_xfsz=0", "-handle_usr1=0", "-handle_usr2=0", "-verbosity=0",
                     "-exact_artifact_path=/dev/null", NULL};
    int count = (int)g_strv_length(words);
    char **arguments = words;
    LLVMFuzzerRunDriver(&count, &arguments, try_input);
}
