/* The custom mutator that afl-fuzz loads. It holds no search: it passes afl-fuzz's choice of parent and mate
 * to the job that started afl-fuzz, or else to a copy of the standalone binary that it is named after. */
#include "engine/afl/exchange.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The mutations of one parent: enough to pay for the change of process. Left to itself, afl-fuzz would give
 * its first parent tens of thousands, which is minutes of a slow target. */
enum { BATCH = 32 };

void *afl_custom_init(void *fuzzer, unsigned seed);
size_t afl_custom_fuzz(void *data, uint8_t *parent, size_t parent_length, uint8_t **made, uint8_t *mate,
                       size_t mate_length, size_t room);
unsigned afl_custom_fuzz_count(void *data, const uint8_t *parent, size_t parent_length);
void afl_custom_deinit(void *data);

static int line = EXCHANGE_SOCKET_FD;

static _Noreturn void give_up(const char *sentence) {
    fprintf(stderr, "brink: %s\n", sentence);
    exit(EXIT_FAILURE);
}

/* Returns the memory's descriptor. The binary gets none of afl-fuzz's variables, or it would serve forks. */
static int start_binary(unsigned seed) {
    static const char suffix[] = "_mutator.so";
    Dl_info own;
    dladdr(&line, &own);
    const size_t length = strlen(own.dli_fname);
    if (length < sizeof suffix || strcmp(own.dli_fname + length - strlen(suffix), suffix) != 0) {
        give_up("this mutator must be called NAME_mutator.so, and lie beside the binary NAME");
    }
    char *words[] = {strndup(own.dli_fname, length - strlen(suffix)), NULL};
    char variable[sizeof EXCHANGE_VARIABLE + 16];
    snprintf(variable, sizeof variable, EXCHANGE_VARIABLE "=%u", seed);
    exchange_files files;
    if (!exchange_make(&files)) {
        give_up("the mutator cannot open its files: raise `ulimit -n`");
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, files.memory, EXCHANGE_MEMORY_FD);
    posix_spawn_file_actions_adddup2(&actions, files.theirs, EXCHANGE_SOCKET_FD);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (posix_spawn(NULL, words[0], &actions, NULL, words, (char *[]){variable, NULL}) != 0) {
        give_up("NAME_mutator.so cannot start the binary NAME: keep the two in one folder");
    }
    posix_spawn_file_actions_destroy(&actions);
    free(words[0]);
    close(files.theirs);
    line = files.mine;
    return files.memory;
}

void *afl_custom_init(void *fuzzer, unsigned seed) {
    (void)fuzzer;
    afl_exchange *shared = exchange_map(getenv(EXCHANGE_VARIABLE) ? EXCHANGE_MEMORY_FD : start_binary(seed));
    if (!shared) {
        give_up("the mutator cannot map its memory: free some");
    }
    return shared;
}

static void put(exchange_text *text, const uint8_t *bytes, size_t length) {
    text->length = bytes && length <= sizeof text->bytes ? length : 0;
    if (text->length) {
        memcpy(text->bytes, bytes, length);
    }
}

unsigned afl_custom_fuzz_count(void *data, const uint8_t *parent, size_t parent_length) {
    (void)parent;
    (void)parent_length;
    return ((afl_exchange *)data)->owed = BATCH;
}

/* One turn may make all the mutations that are owed. afl-fuzz runs nothing for a length of 0. */
size_t afl_custom_fuzz(void *data, uint8_t *parent, size_t parent_length, uint8_t **made, uint8_t *mate,
                       size_t mate_length, size_t room) {
    afl_exchange *shared = data;
    *made = shared->offered.bytes;
    if (!shared->owed) {
        return 0;
    }
    put(&shared->parent, parent, parent_length);
    put(&shared->mate, mate, mate_length);
    if (!exchange_give_turn(line) || !exchange_await_turn(line)) {
        give_up("the process that makes the cases has ended");
    }
    return shared->offered.length <= room ? shared->offered.length : 0;
}

void afl_custom_deinit(void *data) {
    munmap(data, sizeof(afl_exchange));
    close(line);
}
