/* What a campaign reached: the sides of each limit on which each quantity was tested, and the lines that ran.
 * A boundary stands alone: it needs neither its target nor its operator. docs/boundaries.md gives its JSON.
 */
#ifndef BRINK_BOUNDARY_BOUNDARY_H
#define BRINK_BOUNDARY_BOUNDARY_H

#include "report/report.h"

#include <jansson.h>

enum { BOUNDARY_VERSION = 1 };

typedef struct boundary boundary;

void boundary_free(boundary *reached);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(boundary, boundary_free)

/* Adds what `later` reached; adding the same twice changes nothing. If the two are of different source code,
 * what `total` held says nothing of today's and is dropped. */
void boundary_merge(boundary *total, const boundary *later);

/* The same for an earlier run of the very same build, which the report then says that it includes. */
void boundary_resume(boundary *total, const boundary *earlier);

/* A new object of type "boundary", and its way back. */
json_t *boundary_to_json(const boundary *reached);
boundary *boundary_from_json(const json_t *stored, GError **error);

/* The table, or the JSON line. */
void boundary_print(const reporter *out, const boundary *reached);

#endif
