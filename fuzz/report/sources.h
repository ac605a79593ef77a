/* The source files that reports show. */
#ifndef BRINK_REPORT_SOURCES_H
#define BRINK_REPORT_SOURCES_H

#include "report/json.h"

/* A new string: the path from the root of the repository that brink runs in, or an absolute one if the file
 * lies outside it. Where there is no repository, the working folder stands for it. */
char *sources_path(const char *file);

/* The lines of a file, without their ends; none if it cannot be read. */
GStrv sources_read(const char *file);

/* A line as a record keeps it, cut to a length that a page can show. */
json_t *sources_line(const char *line);

#endif
