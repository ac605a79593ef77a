/* The gate of --require: rows of boundary reports that a run must have reached. `boundaries` holds one for
 * each target, and a row applies to each target that has its quantity or its file. */
#ifndef BRINK_BOUNDARY_REQUIRE_H
#define BRINK_BOUNDARY_REQUIRE_H

#include "boundary/boundary.h"

/* A new string: the values of the option, which may be NULL, as one text. Fails if they hold no row, as when
 * a script passes an empty variable. */
char *require_rows(GStrv typed, GError **error);

/* Makes these rows the ones that are required of each boundary, so that they are stored and merged with it.
 * Fails with ERROR_USAGE on a row that is malformed or applies to no target. The boundaries may be of
 * campaigns that have yet to run. */
bool require_validate(const char *rows, const GPtrArray *boundaries, GError **error);

/* A new list with a sentence for each row and target that fell short, which is empty if the gate is passed.
 */
GStrv require_unmet(const GPtrArray *boundaries);

/* Says those sentences on standard error, and fails with ERROR_NO_DEVICE (exit status 3) if there is one. */
bool require_enforce(const GPtrArray *boundaries, GError **error);

#endif
