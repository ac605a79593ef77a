/* What becomes of one target's failures: each distinct one is proven, saved, and only then announced, once.
 */
#ifndef BRINK_CAMPAIGN_FINDINGS_H
#define BRINK_CAMPAIGN_FINDINGS_H

#include "campaign/job.h"
#include "campaign/prover.h"

typedef struct {
    const job_setting *setting;
    GQueue parked; /* suspicions, the oldest first */
    prover confirming;
    int64_t count; /* announced */
} findings;

/* Gives up all suspicions. */
void findings_clear(findings *all);

/* Takes the news in a job's record. A finding starts `proof`. A suspicion is parked, since confirming one may
 * take a minute and the search mostly comes upon a case that proves the same cause outright. */
bool findings_follow_up(findings *all, const job_record *record, prover *proof, GError **error);

/* If that proof is done: ends it, announces what held, and leaves what came of it in `result`. */
bool findings_collect(findings *all, prover *proof, verdict *result, GError **error);

/* Begins to confirm the oldest suspicion, if it has been parked for that long. */
bool findings_confirm(findings *all, double seconds, GError **error);

/* Collects a confirmation that is done, and drops one whose cause has been reported since. */
bool findings_watch(findings *all, GError **error);

#endif
