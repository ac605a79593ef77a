/* Tells the search how close a run came to each 32-bit limit, and to each size at which the code changes
 * path. */
#ifndef BRINK_DEVICE_SIM_GAUGES_H
#define BRINK_DEVICE_SIM_GAUGES_H

#include "check/verdict.h"

enum { GAUGE_FEEDBACK_BYTES = 2048 };

void gauges_clear(void);

/* A launch has so many blocks along an axis, and may have `most`. */
void gauges_note_grid(int axis, int64_t blocks, int64_t most);

/* Gives the exact readings to `result`, and their orders of magnitude to the engine. */
void gauges_read(uint8_t feedback[GAUGE_FEEDBACK_BYTES], verdict *result);

#endif
