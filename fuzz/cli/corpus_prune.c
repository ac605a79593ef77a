/* brink corpus prune: runs a corpus, the smallest cases first, and removes the entries that show no feature
 * that a smaller one has not. An entry goes only if brink wrote it, and it ran without failing. */
#include "base/interrupt.h"
#include "base/status.h"
#include "campaign/pace.h"
#include "campaign/store.h"
#include "cli/corpus.h"
#include "engine/novelty.h"
#include "report/json.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    const char *path;
    char *text;
    int64_t bytes;
    bool is_idle;
} stored_entry;

static void clear_entry(void *cleared) {
    g_free(((stored_entry *)cleared)->text);
}

static int compare_entries(const void *a, const void *b) {
    const stored_entry *first = a;
    const stored_entry *second = b;
    const int by_size = (first->bytes > second->bytes) - (first->bytes < second->bytes);
    return by_size ? by_size : strcmp(first->path, second->path);
}

static bool read_problem(const char *text, const brink_operator *op, brink_problem *problem) {
    test_case parsed;
    return case_parse(text, strlen(text), op, &parsed, NULL) && problem_from_case(&parsed, problem, NULL);
}

/* An entry's name is the hash of what brink wrote, so one that was edited is its editor's. */
static GArray *read_entries(const GPtrArray *paths, const brink_operator *op) {
    static brink_problem problem;
    GArray *entries = g_array_new(false, false, sizeof(stored_entry));
    g_array_set_clear_func(entries, clear_entry);
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *text = NULL;
        g_autofree char *name = g_file_get_contents(path, &text, NULL, NULL) ? corpus_entry_name(text) : NULL;
        if (name && g_str_has_suffix(path, name) && read_problem(text, op, &problem)) {
            const stored_entry entry = {path, g_steal_pointer(&text), problem_bytes(&problem), false};
            g_array_append_val(entries, entry);
        }
    }
    g_array_sort(entries, compare_entries);
    return entries;
}

static bool find_idle(const invocation *given, const target *tested, GArray *entries, int *failing,
                      GError **error) {
    static brink_problem problem;
    worker_options running = given->running;
    running.quiet = true;
    g_autoptr(worker) runner = worker_new(&running);
    uint8_t seen[FEEDBACK_BYTES] = {0};
    bool any_passes = false;
    for (unsigned i = 0; i < entries->len; i++) {
        stored_entry *entry = &g_array_index(entries, stored_entry, i);
        uint8_t feedback[FEEDBACK_BYTES] = {0};
        verdict result;
        read_problem(entry->text, tested->op, &problem);
        worker_check(runner, tested, &problem.fields, EFFORT_SAMPLE, feedback + FEEDBACK_SEARCH_BYTES,
                     &result);
        if (!worker_could_run(tested, &result, error) ||
            (interrupted() && !fail_untested(error, "interrupted before the end"))) {
            return false;
        }
        search_features(&problem, feedback);
        const outcome ended = result.outcome;
        any_passes |= ended == OUTCOME_PASS;
        *failing += ended == OUTCOME_FINDING;
        entry->is_idle =
            (ended == OUTCOME_PASS || ended == OUTCOME_DECLINED || ended == OUTCOME_INCONCLUSIVE) &&
            !novelty_add(seen, feedback);
        if (ended == OUTCOME_FINDING && result.kind == KIND_CRASH) {
            worker_retire(runner);
        }
        if (status_due()) {
            status_show("%s: %u of %u cases run", tested->name, i + 1, entries->len);
        }
    }
    return any_passes ||
           fail_untested(error,
                         "%s passes no case of the corpus, so all are kept: check the target and its flags",
                         tested->name);
}

static bool remove_entry(const char *corpus, const char *path, GError **error) {
    if (unlink(path) != 0) {
        return fail(error, "cannot remove %s (%s): check the folder's permissions", path, g_strerror(errno));
    }
    g_autofree char *parent = g_path_get_dirname(path);
    if (strlen(parent) > strlen(corpus)) {
        rmdir(parent);
    }
    return true;
}

static bool prune(const invocation *given, const target *tested, const char *corpus, GError **error) {
    g_auto(case_listing) listed;
    if (!case_folder_list(corpus, &listed, error)) {
        return false;
    }
    g_autoptr(GArray) entries = read_entries(listed.entries, tested->op);
    int failing = 0;
    int removed = 0;
    if (!entries->len) {
        return fail(error, "%s holds no corpus entry for %s: check --out and the target", corpus,
                    tested->name);
    }
    if (!find_idle(given, tested, entries, &failing, error)) {
        return false;
    }
    for (unsigned i = 0; i < entries->len; i++) {
        const stored_entry *entry = &g_array_index(entries, stored_entry, i);
        if (entry->is_idle && !remove_entry(corpus, entry->path, error)) {
            return false;
        }
        removed += entry->is_idle;
    }
    const int kept = (int)listed.entries->len - removed;
    corpus_tell(&given->out,
                json_pack("{s:s, s:o, s:i, s:i, s:i}", "type", "pruned", "target", json_text(tested->name),
                          "kept", kept, "removed", removed, "failing", failing),
                "%s: kept %d, removed %d", tested->name, kept, removed);
    if (failing) {
        status_note("%s fails on %d of the cases that were kept: `brink replay` shows them", tested->name,
                    failing);
    }
    return true;
}

static bool check_request(const corpus_request *asked, selection *chosen, GError **error) {
    if (!g_file_test(asked->folder, G_FILE_TEST_IS_DIR)) {
        return fail(error, "there is no folder %s: give a campaign's, or a corpus, with --out",
                    asked->folder);
    }
    if (!lookup_all(asked->arguments, &asked->given->choices, chosen, error)) {
        return false;
    }
    for (unsigned i = 0; i < chosen->targets->len; i++) {
        if (target_is_on_card(chosen->targets->pdata[i])) {
            return fail(error, "a GPU does not tell which code a case runs: prune on sim");
        }
    }
    return corpus_is_campaign(asked->folder)
               ? store_claim(asked->folder, error)
               : chosen->targets->len <= 1 || fail(error, "%s is one corpus: name one target", asked->folder);
}

exit_status corpus_prune(const corpus_request *asked, GError **error) {
    g_auto(selection) chosen;
    selection_init(&chosen);
    bool good = check_request(asked, &chosen, error);
    bool has_corpus = false;
    for (unsigned i = 0; good && i < chosen.targets->len; i++) {
        g_autofree char *name = store_name(chosen.targets->pdata[i]);
        g_autofree char *corpus =
            g_build_filename(asked->folder, corpus_is_campaign(asked->folder) ? "corpus" : NULL, name, NULL);
        if (g_file_test(corpus, G_FILE_TEST_IS_DIR)) {
            has_corpus = true;
            good = prune(asked->given, chosen.targets->pdata[i], corpus, error);
        }
    }
    if (good && chosen.targets->len && !has_corpus) {
        fail(error, "%s holds no corpus of these targets: check --out", asked->folder);
    }
    return chosen.unavailable->len ? EXIT_UNTESTED : EXIT_CLEAN;
}
