/* A forked process that runs users' code: it dies with its parent, never writes on standard output, and is
 * told to have hung only by time that it really had. */
#ifndef BRINK_CHECK_CHILD_H
#define BRINK_CHECK_CHILD_H

#include "base/error.h"
#include "device/device.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;  /* 0 when there is no process */
    int output; /* a file in memory with the end of what it printed, or -1 */
    int status; /* from waitpid, once it has ended */
    int64_t memory_kills;
    uint64_t progress;
    double stalled, processor_seconds, wall_seconds;
    char last_words[200]; /* the last line that it printed, once it has ended */
} child;

typedef enum { CHILD_RUNNING, CHILD_ENDED, CHILD_HUNG } child_state;

/* Runs `body` in a new process, which exits with what it returns. What the process prints goes to standard
 * error, unless it is `quiet`. */
bool child_start(child *started, int (*body)(void *context), void *context, bool quiet, GError **error);

/* Looks at the process; call it many times a second. One whose `progress` has stood still for `patience`
 * seconds of its own has hung, and is ended. */
child_state child_watch(child *watched, uint64_t progress, double patience);

/* Ends the process, if there is one, and waits until it has gone. */
void child_end(child *ended);

/* The signed verdict on a case during which the process ended or hung. */
void child_blame(const child *lost, child_state state, const heartbeat *pulse, const char *target_name,
                 verdict *result);

/* The last line that an ended process printed, or a phrase that says that there was none. */
const char *child_last_words(const child *ended);

/* Whether a verdict is child_blame's on a process that hung. */
bool child_timed_out(const verdict *result);

/* In a child: tells the user, even if the child is quiet, unless a child has done so before. */
void child_warn_once(const char *sentence);

#endif
