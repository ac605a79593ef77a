/* Measures a boundary while a campaign runs. All that it counts lies in shared memory, a part for each job,
 * so it outlives any process that crashes. */
#ifndef BRINK_BOUNDARY_METER_H
#define BRINK_BOUNDARY_METER_H

#include "boundary/boundary.h"

typedef struct boundary_meter boundary_meter;

/* Call it before any job is forked. `conditions` are all the preconditions of the campaign. */
boundary_meter *boundary_meter_new(const target *tested, const where *conditions, int job_count);
void boundary_meter_free(boundary_meter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(boundary_meter, boundary_meter_free)

/* From now on, the lines that this process and those that it forks run count for that job. For a job's
 * own process only, once. */
void boundary_meter_enter(const boundary_meter *meter, int job);

/* Counts a case: the first in a job, the second in the supervisor. Counting one twice does no harm. */
void boundary_count(boundary_meter *meter, int job, const brink_problem *problem, outcome ended);
void boundary_count_case(boundary_meter *meter, const test_case *ran, outcome ended);

/* A new boundary of all that has been counted so far, which may be nothing. */
boundary *boundary_measured(const boundary_meter *meter);

#endif
