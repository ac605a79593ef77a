/* The cases that a target runs before any search: its earlier findings, and then the regression cases. Its
 * jobs take them in turn, so each runs once, whatever becomes of a job. */
#ifndef BRINK_CAMPAIGN_REPLAYS_H
#define BRINK_CAMPAIGN_REPLAYS_H

#include "campaign/options.h"

typedef struct replays replays;

/* Leaves out the cases that break `conditions` or need too much memory. Fails on a regression case of the
 * target's operator that is not valid. Processes forked later share the result. */
replays *replays_new(const target *tested, const where *conditions, const campaign_options *options,
                     GError **error);
void replays_free(replays *first);

int replays_count_regressions(const replays *first);
bool replays_are_taken(const replays *first);

/* Gives the next case and its number, or returns false. */
bool replays_take(replays *first, test_case *next, int *number);

/* Each case that came to a verdict gets one of these: the first in its job, or the second in the supervisor.
 */
void replays_note(replays *first, int number, const verdict *result);
void replays_count_one(replays *first);
bool replays_are_counted(const replays *first);

/* Notes that this run wrote a finding to that folder, which is thus not fixed. */
void replays_note_finding(replays *first, const char *directory);

/* A new array of the folders whose finding no longer fails, in the file, on the device and with the
 * flags that it failed with. */
GStrv replays_fixed(const replays *first);

#endif
