/* The record of a campaign or a replay, OUT/results.json, from which every report is made. It says
 * "unfinished" from the moment that a run begins, so that only a run that reached its end can look clean.
 * docs/reports.md gives the format. Every function but record_begin does nothing with a NULL record. */
#ifndef BRINK_REPORT_RECORD_H
#define BRINK_REPORT_RECORD_H

#include "base/error.h"

#include <jansson.h>

#define RECORD_FILE "results.json"
#define RECORD_EARLIER_FILE "results.earlier.json"
#define RECORD_REPORTS_FOLDER "reports"
#define RECORD_PAGE_FILE "index.html"
#define RECORD_FINDINGS_FOLDER "findings"

enum { RECORD_VERSION = 1 };

typedef enum { EXIT_CLEAN, EXIT_FINDINGS, EXIT_USAGE, EXIT_UNTESTED } exit_status;

/* The status of two pieces of work together: an error outranks a finding, which outranks an untested target.
 */
exit_status exit_worst(exit_status a, exit_status b);

typedef struct record record;

/* Withdraws the folder's reports, and writes those of an unfinished run. `command` is the command line, and
 * `device_name` is NULL or the device and architecture that it chose. */
record *record_begin(const char *folder, const char *command, const char *device_name, GError **error);

/* Writes the record and its reports, and frees it. `failure` is what ended the run, or NULL. */
bool record_end(record *kept, exit_status status, const GError *failure, GError **error);

/* Each takes a JSON line. A finding is on disk when this returns, unless the disk is full. */
void record_finding(record *kept, json_t *line);
void record_summary(record *kept, json_t *line);

/* Takes `value`, and makes it the "boundary" of a target, or what is "due" from it. */
void record_note(record *kept, const char *target_name, const char *key, json_t *value);

/* Says why a target that was asked for counts as not tested. The first reason stays. */
void record_untested(record *kept, const char *target_name, const char *reason);

/* An entry of the known findings whose case now passes. `entry` is its place, as in a finding's "known". */
void record_fixed(record *kept, const char *target_name, const char *entry, const char *reason);

/* Says that this run is one of `count` shards, so that a merge misses the others. */
void record_shard(record *kept, int index, int count);

/* Says that something other than a target was asked for and not tested. */
void record_gap(record *kept, const char *text);

#endif
