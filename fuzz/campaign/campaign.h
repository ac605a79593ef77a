/* Fuzzes one target, with as many jobs as the schedule gives it: whatever the target does, each distinct
 * failure is proven and reported once, and the search goes on. No call here waits for a case. */
#ifndef BRINK_CAMPAIGN_CAMPAIGN_H
#define BRINK_CAMPAIGN_CAMPAIGN_H

#include "boundary/boundary.h"
#include "campaign/options.h"

#include <semaphore.h>

typedef struct campaign campaign;

/* `options` must outlive the campaign, and its folder be open. Fails with ERROR_NO_DEVICE if no case meets
 * all the preconditions. */
campaign *campaign_new(const target *tested, const campaign_options *options, GError **error);
void campaign_free(campaign *run);

const target *campaign_target(const campaign *run);
bool campaign_allows_giant(const campaign *run);

/* The counts so far. `seconds` is the time during which anything ran for this target. */
summary campaign_summary(const campaign *run);

/* A new boundary of what has run so far, here and in the earlier runs that this one resumes. */
boundary *campaign_boundary(const campaign *run);

/* Whether a job was ever started, and the target turned out to be testable. */
bool campaign_ran(const campaign *run);

/* Whether Ctrl-C came before each earlier finding and regression case had run, and had its proof. */
bool campaign_left_replays(const campaign *run);

/* A new array: the folders of earlier findings that no longer fail. */
GStrv campaign_fixed(const campaign *run);

/* The rest is for the schedule. */

typedef struct {
    int busy;          /* jobs that run, or wait for their proof */
    int searching;     /* those of them that are not asked to pause */
    int proving;       /* those of them that wait */
    bool has_cases;    /* another job would have something to do */
    bool is_suspected; /* a suspicion is parked */
    bool is_confirming;
    double spent; /* by all jobs together, since their replays */
    int64_t gains, findings;
} campaign_state;

campaign_state campaign_look(const campaign *run);

/* `bell` is posted whenever campaign_watch has something to do. Once
 * `loading_seconds` are spent, the search no longer waits for the corpus. */
void campaign_begin(campaign *run, sem_t *bell, double loading_seconds);

/* Lets a paused job go on, or starts one. */
bool campaign_add_job(campaign *run, GError **error);

/* Asks a job to pause after its case, or takes that back. The latter returns whether there was one to ask. */
void campaign_pause_job(campaign *run);
bool campaign_keep_job(campaign *run);

/* Answers the jobs and collects proofs; call it many times a second. Fails with ERROR_NO_DEVICE, and stops
 * the campaign, if the target cannot be tested. */
bool campaign_watch(campaign *run, GError **error);

/* Begins to confirm a suspicion that has been parked for that long, if there is one. */
bool campaign_confirm(campaign *run, double seconds, GError **error);

/* Writes what is new in the corpus. */
bool campaign_save(campaign *run, GError **error);

/* Ends all that still runs, and leaves the corpus on disk. */
bool campaign_end(campaign *run, GError **error);

#endif
