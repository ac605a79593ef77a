/* The forms that a report takes. Only this folder uses them; report.h chooses among them. */
#ifndef BRINK_REPORT_FORMS_H
#define BRINK_REPORT_FORMS_H

#include "report/reproducer.h"

void terminal_verdict(const reporter *out, const target *tested, const test_case *ran, const verdict *result,
                      const char *label);
void terminal_finding(const reporter *out, const finding *found, const char *label);
void terminal_recorded(const reporter *out, const json_t *found);
void terminal_fixed(const reporter *out, const char *target_name, const char *directory);
void terminal_check(const reporter *out, bool failing, int status, const char *said);
void terminal_summary(const reporter *out, const summary *total);

void json_verdict(const reporter *out, const target *tested, const test_case *ran, const verdict *result,
                  const char *label);
void json_check(const reporter *out, const finding *found, bool failing, int status, const char *said);

/* New JSON lines, and a summary's way back. Its target is borrowed from the line. */
json_t *json_finding(const finding *found, const char *label);
json_t *json_summary(const summary *total);
summary json_to_summary(const json_t *line);

/* The counts of a summary, by their names in JSON. The last has no name. */
typedef struct {
    const char *name;
    size_t offset;
} summary_member;

extern const summary_member summary_members[];

/* The name of the finding's folder, which tells it from every other finding. A new string. */
char *finding_name(const finding *found);

/* A new object: the JSON line, with all that a report needs where the sources are not at hand. */
json_t *finding_entry(const finding *found, const char *label);

/* Pairs of a name and a value that describe the machine. */
GStrv environment_of(const finding *found);

/* The bug report, as a new string. Without a `proof`, `lack` says why there is none. */
char *markdown_report(const finding *found, const reproducer *proof, const char *lack,
                      const char *const *environment);

/* The reports of a settled record, as new strings: JUnit, SARIF, Markdown for a pull request, and HTML. */
char *junit_report(const json_t *results);
char *sarif_report(const json_t *results);
char *digest_report(const json_t *results);
char *page_report(const json_t *results);

#endif
