/* What results.json holds, as a JSON object. Any object of the right outline is safe here: a member that is
 * missing or of another type reads as empty. */
#ifndef BRINK_REPORT_RESULTS_H
#define BRINK_REPORT_RESULTS_H

#include "report/json.h"
#include "report/report.h"

enum { RESULTS_MAX_BYTES = 64 << 20, RESULTS_MAX_ENTRIES = 5000 };

/* results.c */

json_t *results_new(void);

/* The entry of a target on a chosen device, which is "" for the usual one. It is added if it is missing. */
json_t *results_target(json_t *results, const char *name, const char *device_name);

void results_set_counts(json_t *entry, const summary *total);

/* Adds the counts of a summary's line, or all that another record's entry holds, to a target's entry. */
void results_add_to_target(json_t *entry, const json_t *more);

/* Adds a finding, unless it is there already with a case that is no larger. Returns whether it did. */
bool results_add_finding(json_t *results, json_t *found);

/* Adds an error, with EXIT_USAGE, or something that was not tested, with EXIT_UNTESTED. */
void results_add_problem(json_t *results, exit_status status, const char *text);

/* Adds all of another record. The two must have no run in common. */
void results_merge(json_t *results, const json_t *more);

/* settle.c: puts the record in order and works out what follows from the rest: the findings of each target,
 * why it counts as not tested, the requirements that are not met, and the exit status. */
exit_status results_settle(json_t *results);

/* Whether a run reached its end, or was asked to stop and did. */
bool results_run_ended(const json_t *run);

/* reading.c */

/* A new string. Refuses what is not a plain file, or is too large, without reading it. */
char *results_read_text(const char *path, size_t *length, GError **error);

/* A record from its text. Fails if it is none, or of a later version. */
json_t *results_parse(const char *text, size_t length, GError **error);

/* All that a campaign's folder holds, or the file of a record. */
json_t *results_open(const char *path, GError **error);

/* A new string: the folder that results_open reads from. */
char *results_folder(const char *path);

/* The entry of the finding in a folder, whichever release wrote it. */
json_t *results_open_finding(const char *directory, GError **error);

/* A new string: where the folder of a finding that those two opened is, or NULL if it has none. */
char *results_finding_folder(const json_t *found);

/* unrecorded.c: the entry of a finding whose folder has no finding.json, from its case files and its report.
 */
json_t *results_recover_finding(const char *directory, GError **error);

/* Adds to the entry what the text of that report says. */
void results_recover_report(json_t *found, const char *report);

/* publish.c */

/* Prints the findings and the summaries of a record that has been published in `folder`. */
void results_print(const reporter *out, const json_t *results, const char *folder);

/* Fails if something that brink did not write has the name of the record or of a report. */
bool results_check_folder(const char *folder, GError **error);

/* Removes the folder's reports. That needs no room on the disk. */
void results_withdraw(const char *folder);

/* Also renames its record to RECORD_EARLIER_FILE, unless that would replace one that holds more. */
void results_set_aside(const char *folder);

/* Settles the record, and writes it and its reports into the folder, each file whole or not at all. */
bool results_publish(json_t *results, const char *folder, GError **error);

#endif
