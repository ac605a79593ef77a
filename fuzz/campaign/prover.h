/* Proves one failure in a process of its own, so that the supervisor and the other jobs go on meanwhile. */
#ifndef BRINK_CAMPAIGN_PROVER_H
#define BRINK_CAMPAIGN_PROVER_H

#include "campaign/options.h"
#include "check/child.h"

#include <semaphore.h>

/* Starts as zeros. */
typedef struct {
    child process;
    struct proof_request *shared; /* NULL while there is no proof */
    uint64_t signature;           /* of what it was given */
} prover;

/* Begins proof_shrink. `bell` is posted when it is done. */
bool prover_start(prover *proof, const finding *seen, const search *searcher, const worker_options *running,
                  sem_t *bell, GError **error);

/* Whether a proof was started, and has been neither taken nor ended. */
bool prover_is_busy(const prover *proof);

/* Returns true once a proof is done, with what came of it in `found`; it holds if that is a finding. */
bool prover_take(prover *proof, finding *found);

/* Gives up the proof, if there is one. */
void prover_end(prover *proof);

#endif
