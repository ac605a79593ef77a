/* Runs a baseline's cases as a job of `brink fuzz` runs its own: in the searching process, on a sample of the
 * blocks, under a supervisor that turns a crash or a hang into a verdict. */
#ifndef BRINK_BENCH_EXECUTOR_H
#define BRINK_BENCH_EXECUTOR_H

#include "check/target.h"

/* One search for one bug. It lies in memory that the searching process shares with its supervisor. */
typedef struct {
    const target *tested;
    uint64_t seed;
    double limit;       /* processor seconds after which no case starts */
    int64_t most_cases; /* the same in cases */

    int64_t cases, invalid;
    double seconds;           /* charged so far */
    double uncharged;         /* the searching process's clock, less this, is `seconds` */
    double generator_seconds; /* charged on top, for another process that makes the cases */
    _Atomic bool in_target, finished;
    heartbeat pulse;
    test_case current;
    verdict result;
} hunt;

/* Makes cases for executor_try until that ends the process, or it has no more. It is called again, in a new
 * process and with another seed, if a case that shows no bug costs it its process. */
typedef bool baseline_function(hunt *search, GError **error);
baseline_function raw_bytes_search, hypothesis_search, fixed_list_search;

/* Returns once `result` shows the bug, or a limit is reached, or the baseline has no more cases. */
bool executor_supervise(hunt *search, baseline_function *baseline, GError **error);

bool executor_found(const hunt *search);

/* Leaves what this process has done so far out of the charge. */
void executor_start_clock(hunt *search);

/* Runs a case, or counts it as invalid and returns false. `tried` may be NULL for an input that is no case.
 * `feedback` is as in run_options. Ends the process when the search is over. */
bool executor_try(hunt *search, const test_case *tried, uint8_t *feedback);

/* Moves fields to where the operator's other fields need them, as a harness does that draws k below n, and
 * leaves the tensors' shapes in `described`. Fails if nothing suits. */
bool executor_settle(test_case *draft, brink_problem *described);

#endif
