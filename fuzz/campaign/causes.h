/* The distinct failures that a target has shown, so that each is proven and reported once. The supervisor
 * writes them, and jobs read them. */
#ifndef BRINK_CAMPAIGN_CAUSES_H
#define BRINK_CAMPAIGN_CAUSES_H

#include "check/verdict.h"

enum { CAUSES_MOST = 512 };

/* When a case came back: how many cases its target had begun, and how long the run had taken. */
typedef struct {
    int64_t cases;
    double seconds;
} sighting;

typedef struct {
    uint64_t signature;
    _Atomic bool is_reported;
    _Atomic bool was_suspected; /* a suspicion of it is parked, or could not be confirmed */
    _Atomic bool is_owed;       /* a replayed case showed it, and its proof has not run to its end */
    _Atomic int proofs;         /* of findings, under way */
    sighting suspected_at;
} cause;

/* Plain data that starts as zeros. */
typedef struct {
    _Atomic int count;
    cause listed[CAUSES_MOST + 1]; /* the last one takes all that do not fit */
} causes;

/* The entry for a signature, which is added if need be. */
cause *causes_entry(causes *seen, uint64_t signature);

bool causes_are_full(const causes *seen);
bool causes_are_owed(const causes *seen);
bool causes_is_reported(const causes *seen, uint64_t signature);

/* Whether a verdict needs the supervisor. A suspicion of something that is reported becomes a finding. A
 * proof that is under way may fail, so it does not stand for a case that will not come again (`is_unique`).
 */
bool causes_is_news(const causes *seen, verdict *result, bool is_unique);

#endif
