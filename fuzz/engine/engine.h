/* An engine chooses which cases to keep and to mutate, by feedback. It knows nothing of targets or verdicts.
 */
#ifndef BRINK_ENGINE_ENGINE_H
#define BRINK_ENGINE_ENGINE_H

#include "device/device.h"
#include "search/search.h"

enum { FEEDBACK_BYTES = FEEDBACK_SEARCH_BYTES + FEEDBACK_DEVICE_BYTES };

typedef struct {
    const brink_operator *op;
    const search *searcher;
    const char *corpus;  /* NULL, or a folder with a file for each case that is kept */
    bool shares_corpus;  /* other engines add to it meanwhile */
    const char *scratch; /* a folder in which the engine may make one of its own; NULL for the system's */
    uint64_t seed;

    /* Runs a case, which need not be valid, marks the zeroed `feedback`, and returns whether the case may be
     * kept. It may block for any time, during which the engine does nothing. Ends the process when the work
     * is done. */
    bool (*try_case)(const test_case *tried, uint8_t feedback[FEEDBACK_BYTES], void *context);
    /* Asked before each mutation, in the process of try_case: gives a case that follows up on those that ran,
     * if there is one. The engine runs it next. May be NULL. */
    bool (*propose)(test_case *made, void *context);
    void *context;
} engine_task;

/* Takes over the process, and returns only if the engine gives up, which it explains on standard error.
 * However the process ends, what the engine started and made goes with it. */
typedef void engine_function(const engine_task *task);
engine_function libfuzzer_run, afl_run;

/* The engine of that name, or the usual one for NULL. Fails, saying what to install, if it cannot run. */
engine_function *engine_find(const char *name, GError **error);

#endif
