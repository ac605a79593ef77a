/* The comments by which a case file says what target its cases came from. */
#ifndef BRINK_CHECK_CASE_FILE_H
#define BRINK_CHECK_CASE_FILE_H

#include "case/file.h"
#include "check/target.h"

typedef struct {
    char *target;  /* as the command line spells it, with an absolute path if it is in a file */
    char *against; /* likewise, or NULL */
    char *device, *arch;
    GStrv flags;
} case_origin;

/* Reads the directives above a case. Leaves every member NULL if there are none. */
bool case_origin_read(const case_line *line, case_origin *origin, GError **error);
void case_origin_clear(case_origin *origin);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(case_origin, case_origin_clear)

/* Whether one of a case_line's comments is a directive. */
bool case_comment_is_directive(const char *comment);

/* Appends comment lines, none of which is a directive. The comment may be NULL or several lines. */
void case_comment_append(GString *text, const char *comment);

/* A new string: a whole file with the comment, which may be NULL or several lines, the origin and the case.
 */
char *case_file_text(const target *tested, const test_case *saved, const char *comment);

#endif
