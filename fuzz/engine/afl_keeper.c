/* Runs afl-fuzz below a keeper, since a job may be killed at any moment and System V memory outlives its
 * maker. The keeper has a process group of its own, so that a signal to brink's group leaves it to clean up.
 */
#include "engine/afl.h"

#include "base/folder.h"
#include "base/paths.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/wait.h>

char *afl_find(GError **error) {
    char *program = g_find_program_in_path("afl-fuzz");
    if (!program) {
        fail(error,
             "afl-fuzz is not on the PATH: install AFL++ (the package afl++), or use --engine libfuzzer");
    }
    return program;
}

/* A user's own AFL_ variables are meant for other runs, and many would stop or spoil this one. */
static GStrv make_environment(void) {
    GStrv variables = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (GStrv name = names; *name; name++) {
        if (g_str_has_prefix(*name, "AFL_") || g_str_has_prefix(*name, "__AFL_") ||
            g_str_has_suffix(*name, "SAN_OPTIONS")) {
            variables = g_environ_unsetenv(variables, *name);
        }
    }
    static const char *const switches[] = {
        EXCHANGE_VARIABLE,  "AFL_CUSTOM_MUTATOR_ONLY", "AFL_DISABLE_TRIM",
        "AFL_FAST_CAL",     "AFL_NO_AFFINITY",         "AFL_NO_UI",
        "AFL_SKIP_CPUFREQ", "AFL_SKIP_BIN_CHECK",      "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"};
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
        variables = g_environ_setenv(variables, switches[i], "1", true);
    }
    variables = g_environ_setenv(variables, "AFL_MAP_SIZE", "65536", true);
    return g_environ_setenv(variables, "AFL_CUSTOM_MUTATOR_LIBRARY", "./mutator.so", true);
}

/* afl-fuzz splits the mutator's path at commas and colons, so it is given a link. The seed is no case. */
static bool furnish(GError **error) {
    g_autofree char *plugin = paths_own("afl-mutator.so");
    if (symlink(plugin, "mutator.so") != 0 || g_mkdir_with_parents("seeds", 0777) != 0) {
        return fail(error, "cannot write afl-fuzz's folder: %s", g_strerror(errno));
    }
    return g_file_set_contents_full("seeds/none", "#\n", -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static void prepare_child(void *unused) {
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* With a fixed seed afl-fuzz takes no account of time, so a run repeats. The schedule is named because the
 * usual one differs between versions, and some count how often a path runs, which afl-fuzz is not shown. */
static bool spawn(const char *program, uint64_t seed, const exchange_files *files, int output, GPid *pid,
                  GError **error) {
    g_autofree char *server = paths_own("afl-server");
    g_autofree char *seed_text = g_strdup_printf("%" PRIu64, seed >> 1);
    const char *words[] = {program, "-i",     "seeds", "-o",      "out", "-s",   seed_text,
                           "-t",    "600000", "-p",    "explore", "--",  server, NULL};
    g_auto(GStrv) variables = make_environment();
    return g_spawn_async_with_pipes_and_fds(
        NULL, words, (const char *const *)variables, G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, NULL, -1,
        output, output, (int[]){files->memory, files->theirs},
        (int[]){EXCHANGE_MEMORY_FD, EXCHANGE_SOCKET_FD}, 2, pid, NULL, NULL, NULL, error);
}

/* For an afl-fuzz that was ended before its fork server could mark them. An older segment is of another
 * process that had the same number. */
static void remove_segments(pid_t maker, time_t started) {
    struct shm_info all;
    for (int slot = shmctl(0, SHM_INFO, (struct shmid_ds *)&all); slot >= 0; slot--) {
        struct shmid_ds status;
        const int segment = shmctl(slot, SHM_STAT, &status);
        if (segment >= 0 && status.shm_cpid == maker && status.shm_ctime >= started) {
            shmctl(segment, IPC_RMID, NULL);
        }
    }
}

/* `ends` is blocked, and comes when the job or afl-fuzz has ended. */
static void keep(const char *program, const engine_task *task, const exchange_files *files, int output,
                 const sigset_t *ends) {
    g_autofree char *parent = g_canonicalize_filename(task->scratch ? task->scratch : g_get_tmp_dir(), NULL);
    g_autofree char *folder = g_build_filename(parent, "brink-afl-XXXXXX", NULL);
    if (!g_mkdtemp(folder) || chdir(folder) != 0) {
        dprintf(output, "cannot write in %s: %s\n", parent, g_strerror(errno));
        return;
    }
    const time_t started = time(NULL);
    g_autoptr(GError) error = NULL;
    GPid fuzzer;
    if (furnish(&error) && spawn(program, task->seed, files, output, &fuzzer, &error)) {
        /* Among them are the socket, and whatever locks the job holds. */
        closefrom(0);
        TEMP_FAILURE_RETRY(sigwaitinfo(ends, NULL));
        kill(fuzzer, SIGKILL);
        waitid(P_PID, fuzzer, &(siginfo_t){0}, WEXITED | WNOWAIT);
        remove_segments(fuzzer, started);
        waitpid(fuzzer, NULL, 0);
    } else {
        dprintf(output, "%s\n", error->message);
    }
    folder_remove(folder);
}

bool afl_start(const engine_task *task, const exchange_files *files, int output, GError **error) {
    g_autofree char *program = afl_find(error);
    if (!program) {
        return false;
    }
    const pid_t job = getpid();
    const pid_t keeper = fork();
    if (keeper != 0) {
        return keeper > 0 || fail(error, "cannot start afl-fuzz: %s", g_strerror(errno));
    }
    sigset_t ends;
    sigemptyset(&ends);
    sigaddset(&ends, SIGHUP);
    sigaddset(&ends, SIGCHLD);
    sigprocmask(SIG_BLOCK, &ends, NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP}, NULL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    if (getppid() == job) {
        keep(program, task, files, output, &ends);
    }
    _exit(0);
}
