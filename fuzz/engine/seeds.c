/* Only cases that were seen to pass become seeds: one that failed would stop every run at its start. */
#include "engine/seeds.h"

#include "base/interrupt.h"
#include "check/worker.h"
#include "engine/mutator.h"
#include "engine/novelty.h"

enum { MOST_CASES = 256, MOST_SECONDS = 5, PATIENCE_SECONDS = 1 };

static bool write_seed(const engine_task *task, const test_case *passed, const char *folder, GError **error) {
    char text[MUTATOR_MAX_TEXT];
    const gssize length = (gssize)mutator_print(task, passed, text);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, length);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents_full(path, text, length, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

bool seeds_write(const target *tested, const char *heading, const char *folder, char first[CASE_MAX_TEXT],
                 GError **error) {
    g_autoptr(search) searcher = search_new(tested->op, tested->preconditions, 0, error);
    if (!searcher) {
        return false;
    }
    const engine_task task = {.heading = heading};
    g_autoptr(worker) runner = worker_new(&(worker_options){.patience = PATIENCE_SECONDS, .quiet = true});
    g_autofree brink_problem *problem = g_new(brink_problem, 1);
    const int64_t deadline = g_get_monotonic_time() + (int64_t)MOST_SECONDS * G_USEC_PER_SEC;
    uint8_t seen[FEEDBACK_BYTES] = {0};
    random_stream random = {0};
    verdict result = {0};
    bool has_failed = false;
    *first = '\0';
    for (int i = 0; i < MOST_CASES && (i == 0 || g_get_monotonic_time() < deadline) && !interrupted(); i++) {
        test_case made;
        (i % 4 ? search_generate : search_generate_small)(searcher, &random, &made);
        const bool valid = problem_from_case(&made, problem, NULL);
        g_assert(valid);
        uint8_t feedback[FEEDBACK_BYTES] = {0};
        worker_check(runner, tested, &problem->fields, EFFORT_SAMPLE, feedback + FEEDBACK_SEARCH_BYTES,
                     &result);
        if (!worker_could_run(tested, &result, error)) {
            return false;
        }
        search_features(problem, feedback);
        has_failed |= result.outcome == OUTCOME_FINDING;
        if (result.outcome == OUTCOME_PASS && novelty_add(seen, feedback)) {
            if (!write_seed(&task, &problem->fields, folder, error)) {
                return false;
            }
            if (!*first) {
                case_print(&problem->fields, first);
            }
        }
    }
    if (interrupted()) {
        return fail_untested(error, "interrupted while looking for seeds of %s", tested->name);
    }
    return *first || has_failed ||
           fail_untested(error, "%s would test nothing, as no case passed or failed: the last was %s (%s)",
                         tested->name, outcome_name(result.outcome), result.reason);
}
