/* What earlier runs learnt about where time pays: for each target, how long it has gone without a gain. It
 * only steers time, so a file that cannot be read is as good as none. */
#ifndef BRINK_CAMPAIGN_HISTORY_H
#define BRINK_CAMPAIGN_HISTORY_H

#include "check/target.h"

#include <jansson.h>

/* A new object, which keeps what it holds of other targets. */
json_t *history_read(const char *folder);
bool history_write(const json_t *history, const char *folder, GError **error);

double history_quiet(const json_t *history, const target *tested);
void history_set_quiet(json_t *history, const target *tested, double seconds);

#endif
