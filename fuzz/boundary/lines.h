/* Reads from a module's line tables which lines are one target's, and which of those ran. */
#ifndef BRINK_BOUNDARY_LINES_H
#define BRINK_BOUNDARY_LINES_H

#include "boundary/record.h"

/* Adds the lines to `reached`. `marks` holds those of each sim_line_table in `tables`, one after another. */
void lines_collect(boundary *reached, const GPtrArray *tables, const uint8_t *marks);

#endif
