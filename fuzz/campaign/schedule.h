/* Runs the campaigns of many targets under one budget of time and jobs. */
#ifndef BRINK_CAMPAIGN_SCHEDULE_H
#define BRINK_CAMPAIGN_SCHEDULE_H

#include "campaign/campaign.h"

/* Runs until the time or the cases are spent, or Ctrl-C. Suspicions that are still open then are confirmed
 * afterwards. A target that cannot be tested is excused, and the others go on. No process is left. */
bool schedule_run(const GPtrArray *campaigns, const campaign_options *options, GError **error);

/* If `cause` only says that a target cannot be tested, tells the user. Otherwise it becomes `error`. It is
 * taken either way. */
bool schedule_excuse(const target *tested, const campaign_options *options, GError *cause, GError **error);

#endif
