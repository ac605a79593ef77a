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
    const char *corpus; /* a folder with a file for each case that is kept */
    bool shares_corpus; /* other engines add to it meanwhile */
    uint64_t seed;

    /* Runs a case, which need not be valid, marks the zeroed `feedback`, and returns whether the case may be
     * kept. Ends the process when the work is done. */
    bool (*try_case)(const test_case *tried, uint8_t feedback[FEEDBACK_BYTES], void *context);
    /* Asked before each mutation, in the process of try_case: gives a case that follows up on those that ran,
     * if there is one. The engine runs it next. May be NULL. */
    bool (*propose)(test_case *made, void *context);
    void *context;
} engine_task;

/* Takes over the process, and returns only if the engine gives up. */
typedef void engine_function(const engine_task *task);
engine_function libfuzzer_run;

#endif
