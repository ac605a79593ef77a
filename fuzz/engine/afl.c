/* AFL++ as an engine. afl-fuzz holds the queue, and chooses each parent and its mate. Cases are made and run
 * here, so they cost no change of process, and never make afl-fuzz time out. */
#include "engine/afl.h"

#include "engine/mutator.h"
#include "engine/novelty.h"

#include <fcntl.h>
#include <stdio.h>

/* As in libFuzzer, a mutant is mutated again, so that a search can cross cases that show nothing new. */
enum { LONGEST_CHAIN = 5 };

enum { TURNS_OF_OUTPUT = 1024 };

/* afl-fuzz refuses a seed with no feature, so one byte past the feedback is always set. */
enum { MAP_BYTES = FEEDBACK_BYTES + 64 };

G_STATIC_ASSERT((int)MAP_BYTES <= EXCHANGE_MAP_BYTES && (int)MUTATOR_MAX_TEXT <= EXCHANGE_TEXT_BYTES);

void afl_take_turn(const engine_task *task, afl_exchange *shared) {
    static mutator state;
    static random_stream seeds;
    static uint8_t seen[FEEDBACK_BYTES];
    static uint8_t feedback[FEEDBACK_BYTES];
    state.task = task;
    const test_case *parent = mutator_read(&state, shared->parent.bytes, shared->parent.length);
    test_case made;
    shared->offered.length = 0;
    for (int step = 0; shared->owed; step++) {
        shared->owed--;
        mutator_next(task, random_next(&seeds), step % LONGEST_CHAIN ? &made : parent, shared->mate.bytes,
                     shared->mate.length, &made);
        memset(feedback, 0, sizeof feedback);
        if (task->try_case(&made, feedback, task->context) && novelty_add(seen, feedback)) {
            memcpy(shared->map, feedback, FEEDBACK_BYTES);
            shared->offered.length = mutator_print(task, &made, (char *)shared->offered.bytes);
            return;
        }
    }
}

/* afl-fuzz gives its reason after a mark, and its place in its source last. */
static void explain_end(int output) {
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(output, false, NULL);
    const size_t length = file ? g_mapped_file_get_length(file) : 0;
    g_autofree char *said = g_strndup(length ? g_mapped_file_get_contents(file) : "", length);
    g_autoptr(GRegex) noise =
        g_regex_new("(?s)\\A.*(PROGRAM ABORT|SYSTEM ERROR) :|\\e\\[[0-9;?]*[a-zA-Z]|\\e\\)B|"
                    "\\x0f|(Stop l|L)ocation : [^\\n]*",
                    G_REGEX_RAW, 0, NULL);
    const bool has_reason = strstr(said, "PROGRAM ABORT") || strstr(said, "SYSTEM ERROR");
    const char *last_line = strrchr(g_strchomp(said), '\n');
    g_autofree char *reason =
        g_regex_replace_literal(noise, has_reason || !last_line ? said : last_line, -1, 0, "", 0, NULL);
    fprintf(stderr, "afl-fuzz ended: %s\n", g_strstrip(g_strdelimit(reason, "\n", ' ')));
}

void afl_run(const engine_task *task) {
    exchange_files files;
    const int output = memfd_create("output", MFD_CLOEXEC);
    afl_exchange *shared = output >= 0 && exchange_make(&files) ? exchange_map(files.memory) : NULL;
    if (!shared) {
        fprintf(stderr, "cannot share memory with afl-fuzz: %s\n", g_strerror(errno));
        return;
    }
    shared->map_bytes = MAP_BYTES;
    shared->map[FEEDBACK_BYTES] = 1;
    fcntl(output, F_SETFL, O_APPEND);
    g_autoptr(GError) error = NULL;
    if (!afl_start(task, &files, output, &error)) {
        fprintf(stderr, "%s\n", error->message);
        return;
    }
    close(files.theirs);
    for (uint64_t turn = 0; exchange_await_turn(files.mine); turn++) {
        afl_take_turn(task, shared);
        /* It prints a line for each parent. */
        if (turn % TURNS_OF_OUTPUT == 0) {
            const int emptied = ftruncate(output, 0);
            g_assert(emptied == 0);
        }
        exchange_give_turn(files.mine);
    }
    explain_end(output);
}
