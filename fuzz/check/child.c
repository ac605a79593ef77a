/* Forks, watches and ends the processes that run users' code. */
#include "check/child.h"

#include "base/shared.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { OUTPUT_KEPT_BYTES = 1 << 20 };

/* A longer gap between two looks means that the watcher was itself stopped or busy. */
static const double longest_gap = 0.25;

static const char hung_reason[] = "the call neither finished nor showed progress";

/* How many processes the kernel has killed for lack of memory. */
static int64_t count_memory_kills(void) {
    g_autofree char *text = NULL;
    const char *line =
        g_file_get_contents("/proc/vmstat", &text, NULL, NULL) ? strstr(text, "oom_kill ") : NULL;
    return line ? g_ascii_strtoll(line + strlen("oom_kill "), NULL, 10) : 0;
}

/* Being handled at all makes the signal cut a wait short, so that a death is seen at once. */
static void wake(int unused) {
    (void)unused;
}

/* The supervisor's standard error, and whether any of its children has warned the user. */
static int user_output = STDERR_FILENO;
static _Atomic bool *warned;

void child_warn_once(const char *sentence) {
    if (!warned || !atomic_exchange(warned, true)) {
        dprintf(user_output, "brink: %s\n", sentence);
    }
}

static void settle_in(pid_t parent, int output) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        _exit(1);
    }
    /* Ctrl-C reaches the whole group, and must not look like a crash. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (output >= 0) {
        if (user_output == STDERR_FILENO) {
            user_output = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
        }
        dup2(output, STDERR_FILENO);
    }
    dup2(STDERR_FILENO, STDOUT_FILENO);
    const int nothing = open("/dev/null", O_RDONLY);
    if (nothing > STDIN_FILENO) {
        dup2(nothing, STDIN_FILENO);
        close(nothing);
    }
    setvbuf(stdout, NULL, _IONBF, 0);
}

bool child_start(child *started, int (*body)(void *context), void *context, bool quiet, GError **error) {
    *started = (child){.output = -1, .memory_kills = count_memory_kills()};
    if (quiet) {
        started->output = memfd_create("output", MFD_CLOEXEC);
        fcntl(started->output, F_SETFL, O_APPEND);
    }
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake, .sa_flags = SA_RESTART}, NULL);
    warned = warned ? warned : shared_new(sizeof *warned);
    fflush(NULL);
    const pid_t parent = getpid();
    const pid_t pid = fork();
    if (pid < 0) {
        fail(error, "cannot start a worker (%s): free some memory, or lower --jobs", g_strerror(errno));
        close(started->output);
        return false;
    }
    if (pid == 0) {
        settle_in(parent, started->output);
        _exit(body(context));
    }
    started->pid = pid;
    return true;
}

static void forget_process(child *ended) {
    ended->pid = 0;
    if (ended->output < 0) {
        return;
    }
    char tail[1024] = "";
    const off_t length = lseek(ended->output, 0, SEEK_END);
    if (pread(ended->output, tail, sizeof tail - 1, MAX(0, length - (off_t)sizeof tail + 1)) > 0) {
        const char *last_break = strrchr(g_strchomp(tail), '\n');
        g_strlcpy(ended->last_words, last_break ? last_break + 1 : tail, sizeof ended->last_words);
    }
    close(ended->output);
}

void child_end(child *ended) {
    if (ended->pid) {
        kill(ended->pid, SIGKILL);
        waitpid(ended->pid, &ended->status, 0);
        forget_process(ended);
    }
}

static double processor_seconds(pid_t pid) {
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(pid, &clock) == 0) {
        clock_gettime(clock, &used);
    }
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

/* Asleep by its own choice: not waiting for a core, and not stopped by a shell or a debugger. */
static bool is_asleep(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid);
    g_autofree char *text = NULL;
    const char *name_end = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    return !name_end || name_end[2] == 'S' || name_end[2] == 'D';
}

child_state child_watch(child *watched, uint64_t progress, double patience) {
    if (waitpid(watched->pid, &watched->status, WNOHANG) != 0) {
        forget_process(watched);
        return CHILD_ENDED;
    }
    if (watched->output >= 0 && lseek(watched->output, 0, SEEK_END) > OUTPUT_KEPT_BYTES) {
        const int emptied = ftruncate(watched->output, 0);
        g_assert(emptied == 0);
    }
    const double wall = (double)g_get_monotonic_time() / G_USEC_PER_SEC;
    const double processor = processor_seconds(watched->pid);
    if (progress != watched->progress || watched->wall_seconds == 0) {
        watched->stalled = 0;
    } else {
        const double gap = MIN(wall - watched->wall_seconds, longest_gap);
        watched->stalled += is_asleep(watched->pid) ? gap : MIN(gap, processor - watched->processor_seconds);
    }
    watched->progress = progress;
    watched->wall_seconds = wall;
    watched->processor_seconds = processor;
    if (watched->stalled < patience) {
        return CHILD_RUNNING;
    }
    watched->stalled = patience;
    child_end(watched);
    return CHILD_HUNG;
}

void child_blame(const child *lost, child_state state, const heartbeat *pulse, const char *target_name,
                 verdict *result) {
    verdict_reset(result);
    result->worker_spent = true;
    const char *said = *lost->last_words ? "; it last printed: " : "";
    if (state == CHILD_HUNG && pulse->may_be_slow) {
        verdict_conclude(result, OUTCOME_INCONCLUSIVE, "the case was too slow to wait for: raise --timeout");
        return;
    }
    if (pulse->in_other) {
        verdict_conclude(result, OUTCOME_INCONCLUSIVE, "the target to compare with fails by itself: it %s",
                         state == CHILD_HUNG ? "hangs" : "ends the process");
        return;
    }
    if (state == CHILD_HUNG) {
        verdict_find(result, KIND_HANG, "%s for %g s", hung_reason, lost->stalled);
    } else if (WIFEXITED(lost->status)) {
        verdict_find(result, KIND_CRASH, "the process exited with status %d during the call%s%s",
                     WEXITSTATUS(lost->status), said, lost->last_words);
    } else if (WTERMSIG(lost->status) == SIGKILL && count_memory_kills() != lost->memory_kills) {
        verdict_conclude(result, OUTCOME_SKIPPED, "the machine ran out of memory: lower --memory");
        return;
    } else {
        verdict_find(result, KIND_CRASH, "the process was ended by signal %d (%s) during the call%s%s",
                     WTERMSIG(lost->status), g_strsignal(WTERMSIG(lost->status)), said, lost->last_words);
    }
    verdict_sign(result, target_name);
}

const char *child_last_words(const child *ended) {
    return *ended->last_words ? ended->last_words : "it printed nothing";
}

bool child_timed_out(const verdict *result) {
    return result->outcome == OUTCOME_FINDING && g_str_has_prefix(result->reason, hung_reason);
}
