/* Puts the parts of a finding into words, once for the terminal, the bug report and the reproducer.
 * Each function returns a new string that is not yet quoted, or NULL where the finding has no such part. */
#ifndef BRINK_REPORT_DESCRIBE_H
#define BRINK_REPORT_DESCRIBE_H

#include "report/report.h"

/* Works out a case that is known to be valid, since it ran. */
void describe_problem(const test_case *valid, brink_problem *problem);

char *describe_case(const test_case *valid);
char *describe_memory(const test_case *valid);

/* "file:line" */
char *describe_line(const source_line *line);

/* Whether the failure showed at another line than the one that is blamed. */
bool describe_shows_elsewhere(const verdict *failure);

/* "output[3, 4]" */
char *describe_element(const brink_problem *problem, output_element element);

/* "block (7, 0, 0), thread (3, 0, 0), output[3, 4]" */
char *describe_place(const finding *found);

/* A number in the fewest digits that give back the same element. */
char *describe_value(brink_dtype dtype, uint64_t bits);

char *describe_expected(const finding *found);
char *describe_actual(const finding *found);

/* "sim (gfx90a)" */
char *describe_device(const target_origin *origin);

/* What a target does that has a finding of this kind: "gives a wrong value". Not a new string. */
const char *describe_kind(const char *name);

/* Why real hardware may not show this kind of failure. Not a new string. */
const char *describe_forgiveness(const finding *found);

#endif
