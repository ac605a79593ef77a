/* Shows the boundary in a target's entry: which side of each limit was tested, and which lines never ran. */
#ifndef BRINK_REPORT_PICTURE_H
#define BRINK_REPORT_PICTURE_H

#include "report/json.h"

/* New strings such as "41 of 44", or a dash where nothing was measured. */
char *picture_sides_tested(const json_t *entry);
char *picture_lines_never_run(const json_t *entry);

/* Whether a side that has valid cases was not tested, or a line never ran. */
bool picture_has_gap(const json_t *entry);

/* Each appends HTML. */
void picture_legend(GString *html);
void picture_limits(GString *html, const json_t *entry);
void picture_lines(GString *html, const json_t *entry);

/* One numbered line of source. `kind` is its class. */
void picture_source_line(GString *html, const char *kind, int64_t number, const char *text, size_t indent);

/* The white space at the start that all these JSON strings share, empty ones aside. */
size_t picture_shared_indent(const json_t *lines);

#endif
