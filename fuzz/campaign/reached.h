/* Carries a target's boundary from one run in a folder to the next, for as long as its code stays the same.
 */
#ifndef BRINK_CAMPAIGN_REACHED_H
#define BRINK_CAMPAIGN_REACHED_H

#include "boundary/boundary.h"

/* Adds to `now` what earlier runs of this very build reached, and stores the sum. If it cannot be stored, a
 * note says so, and the next run claims less. For a folder that is open. */
void reached_carry(boundary *now, const target *tested, const char *folder);

#endif
