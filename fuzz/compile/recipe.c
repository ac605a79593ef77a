/* Runs a recipe's commands stage by stage, and shows what a failing one said. */
#include "compile/recipe.h"

#include "base/group.h"
#include "base/interrupt.h"
#include "base/status.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void recipe_init(recipe *steps) {
    steps->commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    steps->stages = g_array_new(false, false, sizeof(int));
    steps->admit = NULL;
    steps->inputs = g_ptr_array_new_with_free_func(g_free);
}

void recipe_clear(recipe *steps) {
    g_ptr_array_unref(steps->commands);
    g_array_unref(steps->stages);
    g_ptr_array_unref(steps->inputs);
}

void recipe_add(recipe *steps, int stage, GStrvBuilder *words) {
    g_ptr_array_add(steps->commands, g_strv_builder_end(words));
    g_array_append_val(steps->stages, stage);
}

typedef struct {
    GStrv words;
    GPid pid;
    int messages; /* a file in memory, so that commands that run at once do not mix their lines */
} running_command;

static bool start(running_command *command, GError **error) {
    g_autoptr(GError) cause = NULL;
    command->messages = memfd_create("messages", MFD_CLOEXEC);
    return g_spawn_async_with_fds(NULL, command->words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                  group_guard, GINT_TO_POINTER(getpid()), &command->pid, -1,
                                  command->messages, command->messages, &cause) ||
           fail(error, "cannot run the compiler: %s; `brink doctor` says what to install", cause->message);
}

/* Waits for the command, or ends it if its result is not `wanted`, and returns whether it succeeded. */
static bool finish(const running_command *command, bool wanted, const char *source, GError **error) {
    int status = 0;
    while (waitpid(command->pid, &status, WNOHANG) == 0) {
        if (!wanted || interrupted()) {
            kill(-command->pid, SIGKILL);
        } else if (status_due()) {
            status_show("building %s", source);
        }
        g_usleep(2000);
    }
    if (!wanted || status == 0) {
        return wanted;
    }
    if (interrupted()) {
        return fail_untested(error, "interrupted while building %s", source);
    }
    status_clear();
    g_autoptr(GMappedFile) said = g_mapped_file_new_from_fd(command->messages, false, NULL);
    if (said && g_mapped_file_get_length(said)) {
        fwrite(g_mapped_file_get_contents(said), 1, g_mapped_file_get_length(said), stderr);
    }
    return fail(error, "%s does not build: fix what %s reports above; compiler flags follow `--`", source,
                command->words[0]);
}

bool recipe_run(const recipe *steps, const char *source, GError **error) {
    const unsigned count = steps->commands->len;
    const int *stages = (const int *)steps->stages->data;
    g_autofree running_command *commands = g_new0(running_command, count);
    bool good = true;
    for (unsigned first = 0, next = 0; good && first < count; first = next) {
        for (; good && next < count && stages[next] == stages[first]; next++) {
            commands[next].words = steps->commands->pdata[next];
            good = start(&commands[next], error);
        }
        for (unsigned i = first; i < next; i++) {
            good = commands[i].pid && finish(&commands[i], good, source, error);
            close(commands[i].messages);
        }
    }
    return good;
}
