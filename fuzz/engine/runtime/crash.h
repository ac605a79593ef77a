/* From a verdict to a crash that ClusterFuzz can group, within the time that it gives an input. */
#ifndef BRINK_ENGINE_RUNTIME_CRASH_H
#define BRINK_ENGINE_RUNTIME_CRASH_H

#include "check/worker.h"

/* Replaces a finding or a suspicion with what a fresh process shows by `deadline`, on GLib's monotonic clock,
 * and returns whether that is a finding. */
bool crash_prove(const target *tested, const test_case *ran, int64_t deadline, verdict *result);

/* Prints a proven finding on standard error. */
void crash_tell(const target *tested, const test_case *ran, const verdict *result);

#endif
