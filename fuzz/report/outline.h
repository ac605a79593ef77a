/* Puts the parts of a settled record into words, once for all its reports. Each function returns a new string
 * or list that is not yet quoted, unless it says otherwise. */
#ifndef BRINK_REPORT_OUTLINE_H
#define BRINK_REPORT_OUTLINE_H

#include "report/results.h"

/* "2 new findings", "Not fully tested". It holds nobody's text but ours. */
char *outline_headline(const json_t *results);

/* "1,024 cases on 3 targets, 512 of them giant". Likewise. */
char *outline_totals(const json_t *results);

/* "1 case", "1,024 cases" */
char *outline_count(int64_t count, const char *noun);

/* How many findings are "new", or "known". */
int64_t outline_findings(const json_t *results, const char *status);

/* A new object whose "notices" are all that keeps the record from being clean, but for findings. Each has a
 * "title", which is ours, a "text", which may hold anything, a "status", and a "target" if it is about one.
 */
json_t *outline_notices(const json_t *results);

/* "shard-3 (shard 3 of 8)" */
char *outline_run(const json_t *run);

/* "scan/cub", or "scan/cub on cuda" if a device was chosen. */
char *outline_target(const json_t *entry);

/* "2 new findings", "passed", "not tested". It holds nobody's text but ours. */
char *outline_result(const json_t *entry);

/* Why a target's cases came to no conclusion, a line for each reason: "12 cases declined: too large". */
GStrv outline_reasons(const json_t *entry);

/* "path:line" of a location, or NULL for none. */
char *outline_place(const json_t *location);

/* Where a finding's cause is, or NULL. Borrowed. */
const json_t *outline_site(const json_t *found);

/* "slice/gather gives a wrong value: 4294967303 narrowed to 7" */
char *outline_title(const json_t *found);

/* Pairs of a name and a value: what, where, expected, actual, the two cases, and so on. */
GStrv outline_facts(const json_t *found);

/* Pairs of a name and a command. */
GStrv outline_commands(const json_t *found);

/* All of a finding as plain lines, none of which starts with its users' text. Quoted by text_plain. */
char *outline_plain(const json_t *found);

#endif
