/* The kernel can signal a process when its parent dies, but not that process's own children, such as a
 * compiler driver's linker. So a guard passes the death on to them. */
#include "base/group.h"

#include <glib.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void kill_group(int unused) {
    (void)unused;
    kill(0, SIGKILL);
}

void group_guard(void *parent) {
    setpgid(0, 0);
    signal(SIGHUP, kill_group);
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    const pid_t program = getppid() == GPOINTER_TO_INT(parent) ? fork() : -1;
    if (program == 0) {
        return;
    }
    /* Whoever spawned us waits for a pipe that an exec would have closed. */
    closefrom(0);
    int status = 0;
    if (program < 0 || waitpid(program, &status, 0) != program) {
        _exit(1);
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}
