/* A campaign's search, cut down to one question: does any case fail? It keeps no files, and stops at the
 * first failure that a campaign would report. */
#ifndef BRINK_CANARY_HUNT_H
#define BRINK_CANARY_HUNT_H

#include "check/worker.h"
#include "report/report.h"
#include "search/search.h"

typedef struct {
    const target *tested;
    const where *conditions;
    const search *searcher;
    worker_options running;
    uint64_t seed;
    const GPtrArray *first_cases; /* test_case; may be NULL */
    int64_t cases;                /* to search for after those */
    bool is_frugal;               /* an inconclusive case counts as many */
    double confirm_seconds;       /* for all suspicions together */
} hunt_orders;

typedef struct {
    summary total;
    summary first;        /* of the first cases alone */
    int64_t whole_passes; /* among those */

    /* A finding that was seen again in a fresh process; or else a suspicion that was not settled; or
     * else a pass. */
    verdict failure;
    test_case failing;
    bool out_of_time; /* more time might settle the suspicion */
} hunt_result;

/* Fails on Ctrl-C, and if the target misuses brink. */
bool hunt_run(const hunt_orders *orders, hunt_result *result, GError **error);

#endif
