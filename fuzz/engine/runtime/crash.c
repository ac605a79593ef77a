/* A proof runs in a process of its own, since only that can be given up at any moment. */
#include "engine/runtime/crash.h"

#include "base/shared.h"
#include "campaign/proof.h"
#include "check/child.h"
#include "report/report.h"
#include "report/text.h"

#include <math.h>

/* The patience is that of `brink replay`, so that the two agree on what a hang is. */
enum { PATIENCE_SECONDS = 10, LOOK_MICROSECONDS = 2000 };

typedef struct {
    const target *tested;
    const test_case *ran;
    verdict result;
    bool finished;
} proof;

static int prove(void *context) {
    proof *shared = context;
    g_autoptr(worker) runner =
        worker_new(&(worker_options){.patience = PATIENCE_SECONDS, .quiet = true, .no_status = true});
    proof_see_again(runner, shared->tested, shared->ran, EFFORT_SAMPLE, &shared->result);
    shared->finished = true;
    return 0;
}

bool crash_prove(const target *tested, const test_case *ran, int64_t deadline, verdict *result) {
    proof *shared = shared_new(sizeof *shared);
    *shared = (proof){tested, ran, *result, false};
    child prover;
    if (child_start(&prover, prove, shared, true, NULL)) {
        while (child_watch(&prover, 0, INFINITY) == CHILD_RUNNING && g_get_monotonic_time() < deadline) {
            g_usleep(LOOK_MICROSECONDS);
        }
        child_end(&prover);
    }
    if (shared->finished) {
        *result = shared->result;
    } else {
        verdict_conclude(result, OUTCOME_INCONCLUSIVE, "there was no time to confirm it");
    }
    shared_free(shared, sizeof *shared);
    return result->outcome == OUTCOME_FINDING;
}

/* A new string that stays text in a log, and has none of `unwanted`. */
static char *plain(const char *text, const char *unwanted) {
    return g_strdelimit(text_plain(text), unwanted, '_');
}

/* ClusterFuzz fills a short stack with the next frames that it sees, so an unknown place has one too.
 * Simulated code has no address that would mean anything. */
static void print_frame(int number, const source_line *place, const char *fallback) {
    g_autofree char *function = plain(place->line ? place->function : fallback, "");
    g_autofree char *file = plain(place->line ? place->file : "unknown", " ");
    fprintf(stderr, "    #%d 0x0 in %s %s:%d\n", number, function, file, place->line);
}

/* ClusterFuzz groups by the assertion and the functions of the two frames. */
void crash_tell(const target *tested, const test_case *ran, const verdict *result) {
    g_autofree char *name = plain(tested->name, "");
    fprintf(stderr, "Assertion failure: %s %s\n", name, kind_name(result->kind));
    print_frame(0, verdict_site(result), "target");
    print_frame(1, &result->launcher, "launcher");
    fputc('\n', stderr);
    report_verdict(&(reporter){.stream = stderr, .program = "brink"}, tested, ran, result, NULL);
}
