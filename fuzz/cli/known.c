/* brink known: appends an entry to a file of known findings for each failing case. What the file held stays,
 * byte for byte, and the file changes whole or not at all. */
#include "base/interrupt.h"
#include "base/status.h"
#include "campaign/proof.h"
#include "check/child.h"
#include "cli/amount.h"
#include "cli/cases.h"
#include "known/extent.h"
#include "report/describe.h"
#include "report/json.h"
#include "report/text.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum { USUAL_SECONDS = 30 };

static struct {
    char *reason, *time;
} typed;

static const GOptionEntry own_options[] = {{"reason", 0, 0, G_OPTION_ARG_FILENAME, &typed.reason,
                                            "Why the findings may stay; or fill it in later", "TEXT"},
                                           {"time", 0, 0, G_OPTION_ARG_FILENAME, &typed.time,
                                            "The longest to look for the cases of one finding (30s)", "TIME"},
                                           G_OPTION_ENTRY_NULL};

/* A file that is not there yet has no entries. */
static GPtrArray *read_entries(const char *path, bool *has_version, GError **error) {
    *has_version = false;
    return g_file_test(path, G_FILE_TEST_EXISTS) ? entries_read(path, false, has_version, error)
                                                 : g_ptr_array_new();
}

static bool append_unlocked(const char *path, const known_entry *entry, int *line, GError **error) {
    bool has_version = false;
    g_autoptr(GPtrArray) entries = read_entries(path, &has_version, error);
    g_autofree char *earlier = NULL;
    if (!entries ||
        (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_get_contents(path, &earlier, NULL, error))) {
        return false;
    }
    g_autoptr(GString) text =
        g_string_new(earlier && *earlier && !g_str_has_suffix(earlier, "\n") ? "\n" : "");
    if (!has_version) {
        entries_print_heading(text);
    }
    entry_print(entry, text);
    if (earlier && strstr(earlier, "\r\n")) {
        g_string_replace(text, "\n", "\r\n", 0);
    }
    g_string_prepend(text, earlier ? earlier : "");
    if (!g_file_set_contents_full(
            path, text->str, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666, error)) {
        return false;
    }
    g_autoptr(GPtrArray) all = entries_read(path, false, NULL, error);
    *line = all ? ((known_entry *)all->pdata[all->len - 1])->line : 0;
    return all;
}

/* The file is replaced, so it is its folder that is locked, and a link is followed first. */
static bool append(const char *path, const known_entry *entry, int *line, GError **error) {
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *folder = g_path_get_dirname(real ? real : path);
    g_mkdir_with_parents(folder, 0777);
    const int lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (lock >= 0) {
        flock(lock, LOCK_EX);
    }
    const bool written = append_unlocked(real ? real : path, entry, line, error);
    if (lock >= 0) {
        close(lock);
    }
    return written;
}

static void tell(const invocation *given, const known_entry *entry, int line, const char *beyond) {
    g_autofree char *place = g_strdup_printf("%s:%d", given->arguments[0], line);
    status_clear();
    if (given->out.json) {
        json_print(given->out.stream, json_pack("{s:s, s:o, s:o, s:o, s:o}", "type", "entry", "target",
                                                json_text(entry->target), "entry", json_text(place), "where",
                                                json_text(entry->where), "beyond", json_text(beyond)));
    } else {
        g_autoptr(GString) text = g_string_new(NULL);
        entry_print(entry, text);
        fprintf(given->out.stream, "%s\n", text->str + 1);
        fflush(given->out.stream);
    }
    status_note("%s: added%s", place, entry->reason ? "" : "; write its reason before you use the file");
    if (!entry->written.blamed && entry->passing->len) {
        status_note("%s: no rule tells just which cases fail, so a second bug that stays inside `where:` is "
                    "noticed only if it fails a case after `passes:`",
                    place);
    }
    if (beyond) {
        status_note("%s: this case fails in a like way, but may be another bug, so it stays new: %s", place,
                    beyond);
    }
}

static known_entry *describe_entry(const extent_task *task) {
    known_entry *entry = entry_new();
    const char *against = known_against_name(task->tested);
    g_autofree char *reason = g_strdelimit(g_strdup(typed.reason ? typed.reason : ""), "\t\r\n", ' ');
    entry->target = text_plain(task->tested->name);
    entry->reason = *g_strstrip(reason) ? text_plain(reason) : NULL;
    entry->device = g_strdup(task->tested->origin->device->name);
    entry->against = against ? text_plain(against) : NULL;
    entry->written = identity_of(&task->failure);
    entry->failing = describe_case(&task->failing);
    return entry;
}

/* Sets `*fails` if the case does, whether or not the file covers it already. */
static bool add_entry(const invocation *given, const routed_case *routed, double seconds, bool *fails,
                      GError **error) {
    const char *path = given->arguments[0];
    bool has_version = false;
    GPtrArray *entries = read_entries(path, &has_version, error);
    g_autoptr(known_file) known = entries ? known_new(path, entries) : NULL;
    if (!known || !known_settle(known, routed->tested, &given->running, error)) {
        return false;
    }
    worker_options running = given->running;
    running.quiet = true;
    g_autoptr(worker) runner = worker_new(&running);
    extent_task task = {routed->tested, known, runner, running.memory, seconds, routed->ran, {0}};
    proof_settle(runner, task.tested, &task.failing, EFFORT_SAMPLE, &task.failure);
    if (!worker_could_run(task.tested, &task.failure, error) || task.failure.outcome != OUTCOME_FINDING) {
        return !*error;
    }
    *fails = true;
    const char *place = known_place(known, task.tested, &task.failing, &task.failure);
    if (place) {
        status_note("%s: this entry covers the finding already", place);
        return true;
    }
    worker_scale_patience(runner, child_timed_out(&task.failure) ? PROOF_HASTY_PATIENCE : 1);
    g_autoptr(known_entry) entry = describe_entry(&task);
    g_autofree char *beyond = NULL;
    const bool is_thorough = extent_measure(&task, entry, &beyond);
    int line = 0;
    if (interrupted()) {
        return fail_untested(error, "interrupted before the end");
    }
    if (!append(path, entry, &line, error)) {
        return false;
    }
    tell(given, entry, line, beyond);
    if (!is_thorough && !entry->written.blamed) {
        status_note("%s:%d: time, or the faults that a GPU is allowed, ran out: check `where:`, or delete "
                    "the entry and give a longer --time",
                    path, line);
    }
    return true;
}

/* The file is read again for each case, so that it takes in the entries just added. */
static bool add_path(const invocation *given, case_router *router, const char *path, double seconds,
                     GError **error) {
    g_autoptr(GPtrArray) lines = case_path_read(path, error);
    bool fails = false;
    for (unsigned i = 0; lines && i < lines->len; i++) {
        g_autoptr(GArray) routed = router_route(router, lines->pdata[i], error);
        for (unsigned j = 0; routed && j < routed->len && !*error; j++) {
            add_entry(given, &g_array_index(routed, routed_case, j), seconds, &fails, error);
        }
        if (*error) {
            return false;
        }
    }
    return lines && (fails || fail(error,
                                   "%s holds no case that fails: give a finding's folder, and the options "
                                   "that it was found with",
                                   path));
}

static exit_status add_entries(const invocation *given, GError **error) {
    double seconds = USUAL_SECONDS;
    if (!given->arguments[1]) {
        fail(error, "give the file of known findings, and then a finding's folder or a case file");
        return EXIT_USAGE;
    }
    if (typed.reason && strlen(typed.reason) > CASE_MAX_TEXT / 4) {
        fail(error, "--reason may have %d bytes: write a longer one in the file", CASE_MAX_TEXT / 4);
        return EXIT_USAGE;
    }
    g_autoptr(case_router) router = amount_seconds("--time", typed.time, &seconds, error)
                                        ? router_new(given->target, &given->choices, error)
                                        : NULL;
    for (GStrv path = given->arguments + 1; router && *path && add_path(given, router, *path, seconds, error);
         path++) {
    }
    return EXIT_CLEAN;
}

const verb known_verb = {
    .name = "known",
    .arguments = "FILE FINDING...",
    .summary = "Add findings to a file of known ones, for --known",
    .examples = "  brink known brink.known brink-out/findings/NAME --reason 'Fixed in the next release'\n",
    .takes = TAKES_LIMITS | TAKES_AGAINST | TAKES_TARGET,
    .options = own_options,
    .run = add_entries,
};
