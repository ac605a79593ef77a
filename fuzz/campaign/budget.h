/* Decides which targets get the jobs. Half of the time is shared out evenly. The rest goes to those that have
 * gone the shortest time without a gain, since that time tells how far off the next gain is. */
#ifndef BRINK_CAMPAIGN_BUDGET_H
#define BRINK_CAMPAIGN_BUDGET_H

#include <stdbool.h>
#include <stdint.h>

/* One target. Times are in seconds of one job. */
typedef struct {
    bool on_gpu;
    bool is_open; /* it has cases left to run */
    double spent;
    double quiet; /* spent with no gain; a new feature halves it, and a finding clears it */
    int64_t gains, findings;
    double first_share;
    int jobs; /* that it is to have now */
} account;

typedef struct {
    account *accounts;
    int count, jobs;
    double slice; /* how long a decision stands */
} budget;

/* Sets the first shares and the slice, for a run of that many seconds, which may be INFINITY. What earlier
 * runs left in `quiet` is cut to what this run could outweigh. */
void budget_begin(budget *time, double seconds);

/* Takes a target's totals so far. */
void budget_note(account *noted, double spent, int64_t gains, int64_t findings);

/* Sets each account's `jobs`. When the time is up, only first shares are still given, so that a target which
 * ran late does not rob the next. */
void budget_decide(budget *time, bool time_is_up);

#endif
