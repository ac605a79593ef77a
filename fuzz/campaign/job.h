/* One engine's process in a campaign, and the memory that it shares with the supervisor. */
#ifndef BRINK_CAMPAIGN_JOB_H
#define BRINK_CAMPAIGN_JOB_H

#include "boundary/meter.h"
#include "campaign/causes.h"
#include "campaign/corpus.h"
#include "campaign/pace.h"
#include "campaign/replays.h"
#include "search/pursuit.h"

#include <semaphore.h>

/* What all jobs of one target share. */
typedef struct {
    int64_t most_cases;    /* INT64_MAX for no limit */
    _Atomic int64_t begun; /* cases; it passes most_cases when a job asks in vain */
    _Atomic bool must_stop;
    _Atomic bool is_hurried; /* the corpus has had its share of the time */
    _Atomic bool hang_is_known;
    causes seen;
} job_orders;

typedef enum {
    JOB_RUNNING,
    JOB_ASKING, /* `current` gave a `result` that is news; the job waits for `answered` */
    JOB_PAUSED, /* it holds no device, and waits for `answered` */
    JOB_FINISHED
} job_phase;

/* What one job and the supervisor tell each other. It outlives the job's process. */
typedef struct {
    summary total;
    heartbeat pulse;
    pace learnt;
    _Atomic job_phase phase;
    _Atomic bool in_target;    /* the job's own process is running `current` */
    _Atomic bool has_searched; /* it is past the replays, and `current` came from the engine */
    _Atomic bool must_pause;   /* heeded once it has searched */
    sem_t answered;
    test_case current;
    verdict result;
    sighting seen_at;
} job_record;

/* What all jobs of one target are given. */
typedef struct {
    const target *tested;
    const campaign_options *options;
    where *conditions;
    search *searcher;
    boundary_meter *meter;
    corpus *kept;
    replays *first;
    job_orders *orders;
    sem_t *bell; /* wakes the supervisor */
} job_setting;

typedef struct {
    const job_setting *setting;
    job_record *record;
    int number; /* among the target's jobs, from 0 */
    uint64_t seed;
    pursuit *hunt;

    /* Run cases in a worker below the job. That costs some microseconds a case, but the engine then survives
     * whatever the target does, and need not run its corpus again. */
    bool isolated;
} job;

/* The body of the job's process. */
int job_main(void *context);

/* Whether a problem is within the limits of this run. A stored case may come from a run with others. */
bool job_wants(const where *conditions, const campaign_options *options, const brink_problem *problem);

#endif
