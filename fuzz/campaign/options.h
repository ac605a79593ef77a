/* What the user asked of a run, which holds for all its targets. */
#ifndef BRINK_CAMPAIGN_OPTIONS_H
#define BRINK_CAMPAIGN_OPTIONS_H

#include "check/worker.h"
#include "engine/engine.h"
#include "report/report.h"

typedef struct {
    engine_function *engine;
    int64_t started; /* once the targets were built, on GLib's monotonic clock */
    double seconds;  /* for all targets together; may be INFINITY */
    int64_t cases;   /* for each target; 0 for no limit */
    uint64_t seed;
    int shard;       /* from 1; 0 if the run is not one of several */
    bool repeatable; /* start from nothing in the folder, so that the seed decides everything */
    int jobs;
    bool first;                   /* stop after one finding */
    const char *where;            /* preconditions on top of the target's */
    const GPtrArray *regressions; /* case_line: to run first, on each target of their operator */
    const char *folder;
    worker_options running;
    const reporter *out;
} campaign_options;

/* The seed of this shard. Each step is a bijection, so no two shards of one run have the same. */
static inline uint64_t options_seed(const campaign_options *options) {
    return options->shard ? options->seed ^ random_next(&(random_stream){options->shard}) : options->seed;
}

/* The seconds since the run began. */
static inline double options_elapsed(const campaign_options *options) {
    return (double)(g_get_monotonic_time() - options->started) / G_USEC_PER_SEC;
}

#endif
