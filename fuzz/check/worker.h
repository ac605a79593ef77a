/* Runs cases in another process, so that whatever a target does comes back as a verdict. The process starts
 * when a case needs it, and knows only the targets that were loaded by then. */
#ifndef BRINK_CHECK_WORKER_H
#define BRINK_CHECK_WORKER_H

#include "check/target.h"

typedef struct worker worker;

typedef struct {
    double patience;          /* seconds without progress that make a hang */
    int64_t memory;           /* as in run_options */
    bool quiet;               /* drop what the target prints, instead of passing it to standard error */
    bool no_status;           /* show no status line during a long case */
    struct known_file *known; /* NULL, or the findings that verdicts are marked for */
} worker_options;

worker *worker_new(const worker_options *options);
void worker_free(worker *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(worker, worker_free)

/* Runs a valid case. `feedback` is NULL, or as in run_options. Ctrl-C makes the case inconclusive. */
void worker_check(worker *runner, const target *tested, const test_case *ran, effort spent, uint8_t *feedback,
                  verdict *result);

/* Fails, with its reason, on a verdict that says that the device is missing or that the target misuses brink.
 */
bool worker_could_run(const target *tested, const verdict *result, GError **error);

/* Where a target on a GPU is slow to load, keeps a few processes that have loaded its libraries and run
 * nothing, so that a fresh one is there at once. They know only the targets that are loaded by now. */
void worker_keep_spares(worker *runner, const target *tested);

/* Ends the process, which lets go of the device. The next case gets a fresh one. */
void worker_retire(worker *runner);

/* Whether the next case will be the first of its process. */
bool worker_is_fresh(const worker *runner);

/* Gives later cases this share of the patience. It starts as 1. */
void worker_scale_patience(worker *runner, double share);

#endif
