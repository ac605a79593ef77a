/* An engine chooses which cases to keep and to mutate, by feedback. It knows nothing of targets or verdicts.
 */
#ifndef BRINK_ENGINE_ENGINE_H
#define BRINK_ENGINE_ENGINE_H

#include "device/device.h"
#include "search/search.h"

enum { FEEDBACK_BYTES = FEEDBACK_SEARCH_BYTES + FEEDBACK_DEVICE_BYTES };

enum { ENGINE_MAX_HEADING = 8192 };

typedef struct {
    const brink_operator *op;
    const search *searcher;
    const char *scratch; /* a folder in which the engine may make one of its own; NULL for the system's */
    const char *heading; /* NULL, or comment lines to put before each case, within ENGINE_MAX_HEADING */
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

/* The engine of that name, or the usual one for NULL. */
engine_function *engine_named(const char *name, GError **error);

/* The same, but fails, saying what to install, if the engine cannot run here. */
engine_function *engine_find(const char *name, GError **error);

#endif
