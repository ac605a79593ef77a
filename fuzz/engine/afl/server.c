/* The program that afl-fuzz takes for its target. The job has run a case before afl-fuzz sees it, so this
 * speaks the fork server's protocol, forks nothing, and answers every run with the feedback of the case on
 * offer. */
#include "engine/afl/exchange.h"

#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>

enum { CONTROL_FD = 198, STATUS_FD = 199 };

/* "AFL" and the protocol's version. From 4.20 afl-fuzz answers with its complement, and then takes options.
 * Before that it takes any word for a greeting, and its answer is the request for the first run. */
static const uint32_t GREETING = 0x41464c01;
static const uint32_t OPTION_MAP_SIZE = 1;

static bool receive(uint32_t *word) {
    return read(CONTROL_FD, word, sizeof *word) == sizeof *word;
}

/* A segment that is marked for removal lasts as long as a process has it, however they end. */
static int mark_segment(const char *variable) {
    const char *text = getenv(variable);
    const int segment = text ? (int)strtol(text, NULL, 10) : -1;
    shmctl(segment, IPC_RMID, NULL);
    return segment;
}

int main(void) {
    close(EXCHANGE_SOCKET_FD);
    mark_segment("__AFL_SHM_FUZZ_ID");
    uint8_t *map = shmat(mark_segment("__AFL_SHM_ID"), NULL, 0);
    const afl_exchange *shared = exchange_map(EXCHANGE_MEMORY_FD);
    uint32_t request;
    if ((intptr_t)map == -1 || !shared || write(STATUS_FD, &GREETING, sizeof GREETING) < 0 ||
        !receive(&request)) {
        return EXIT_FAILURE;
    }
    const uint32_t options[] = {OPTION_MAP_SIZE, shared->map_bytes, GREETING};
    if (request == ~GREETING && (write(STATUS_FD, options, sizeof options) < 0 || !receive(&request))) {
        return EXIT_FAILURE;
    }
    /* The process that ran the case, and how it ended. */
    const int32_t answer[] = {getpid(), 0};
    do {
        memcpy(map, shared->map, shared->map_bytes);
    } while (write(STATUS_FD, answer, sizeof answer) > 0 && receive(&request));
    return EXIT_SUCCESS;
}
