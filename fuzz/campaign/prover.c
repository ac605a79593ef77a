/* The prover is forked from the supervisor, which has run no case, so each of its workers is fresh. */
#include "campaign/prover.h"

#include "base/shared.h"
#include "campaign/proof.h"

#include <math.h>

typedef struct proof_request {
    finding found;
    const search *searcher;
    worker_options running;
    sem_t *bell;
    _Atomic bool is_done;
} proof_request;

static int prove(void *context) {
    proof_request *request = context;
    worker *runner = worker_new(&request->running);
    worker_keep_spares(runner, request->found.tested);
    proof_shrink(runner, request->searcher, EFFORT_SAMPLE, &request->found);
    worker_free(runner);
    request->is_done = true;
    sem_post(request->bell);
    return 0;
}

bool prover_start(prover *proof, const finding *seen, const search *searcher, const worker_options *running,
                  sem_t *bell, GError **error) {
    proof->signature = seen->failure.signature;
    proof->shared = shared_new(sizeof(proof_request));
    *proof->shared = (proof_request){.found = *seen, .searcher = searcher, .running = *running, .bell = bell};
    const bool started = child_start(&proof->process, prove, proof->shared, true, error);
    if (!started) {
        prover_end(proof);
    }
    return started;
}

bool prover_is_busy(const prover *proof) {
    return proof->shared;
}

bool prover_take(prover *proof, finding *found) {
    const proof_request *request = proof->shared;
    if (!request->is_done && child_watch(&proof->process, 0, INFINITY) == CHILD_RUNNING) {
        return false;
    }
    *found = request->found;
    if (!request->is_done) {
        verdict_conclude(&found->failure, OUTCOME_ERROR,
                         "a proof died outside the target (%s): if memory is not short, report this as a bug "
                         "in brink",
                         child_last_words(&proof->process));
    }
    prover_end(proof);
    return true;
}

void prover_end(prover *proof) {
    child_end(&proof->process);
    if (proof->shared) {
        shared_free(g_steal_pointer(&proof->shared), sizeof(proof_request));
    }
}
