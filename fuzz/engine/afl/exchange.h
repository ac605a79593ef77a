/* What passes between afl-fuzz and the process that makes its cases. They take turns, so the memory needs no
 * lock, and a socket carries the turn, so each sees the other's death. Needs nothing but the C library. */
#ifndef BRINK_ENGINE_AFL_EXCHANGE_H
#define BRINK_ENGINE_AFL_EXCHANGE_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

/* Where a process that is started finds the two, and the variable that tells it so. */
enum { EXCHANGE_MEMORY_FD = 190, EXCHANGE_SOCKET_FD = 191 };
#define EXCHANGE_VARIABLE "BRINK_AFL_EXCHANGE"

/* The map may be as large as the one that every afl-fuzz starts with. */
enum { EXCHANGE_TEXT_BYTES = 1 << 15, EXCHANGE_MAP_BYTES = 1 << 16 };

typedef struct {
    size_t length;
    uint8_t bytes[EXCHANGE_TEXT_BYTES];
} exchange_text;

typedef struct {
    uint32_t owed; /* mutations that afl-fuzz has asked for, and that have not been made */
    exchange_text parent, mate;
    exchange_text offered; /* a case for afl-fuzz to weigh; empty if there is none */
    uint32_t map_bytes;
    uint8_t map[EXCHANGE_MAP_BYTES]; /* the feedback of the last case that was offered */
} afl_exchange;

typedef struct {
    int memory;
    int mine, theirs; /* the socket's ends */
} exchange_files;

/* None of them stays open across an exec. */
static inline bool exchange_make(exchange_files *made) {
    int ends[2];
    made->memory = memfd_create("exchange", MFD_CLOEXEC);
    if (made->memory < 0 || ftruncate(made->memory, sizeof(afl_exchange)) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return false;
    }
    made->mine = ends[0];
    made->theirs = ends[1];
    return true;
}

static inline afl_exchange *exchange_map(int memory) {
    void *mapped = mmap(NULL, sizeof(afl_exchange), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    return mapped == MAP_FAILED ? NULL : mapped;
}

/* Each is false once the other side has gone. */
static inline bool exchange_give_turn(int socket) {
    return send(socket, "", 1, MSG_NOSIGNAL) == 1;
}

static inline bool exchange_await_turn(int socket) {
    char token;
    return TEMP_FAILURE_RETRY(recv(socket, &token, 1, 0)) == 1;
}

#endif
