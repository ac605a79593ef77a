/* Case files: one case a line, with comments and blank lines between. */
#ifndef BRINK_CASE_FILE_H
#define BRINK_CASE_FILE_H

#include "case/problem.h"

typedef struct {
    const char *path;
    int number; /* of the line, from 1 */
    char *text; /* trimmed, and without its comment */
    /* The comment lines between the previous case and this one, and then the one at the end of its own line:
     * each trimmed, without its '#', and valid UTF-8. Never NULL. */
    GStrv comments;
} case_line;

/* A new array that owns a case_line for each case; it may be empty. The lines are not parsed yet, since their
 * operator may be in a module that a comment names. An error starts with the path, and the line if it has
 * one. */
GPtrArray *case_file_read(const char *path, GError **error);

/* The paths under a folder, in order. */
typedef struct {
    GPtrArray *files;   /* named *.case */
    GPtrArray *entries; /* of a corpus, each named by a SHA-1 */
} case_listing;

bool case_folder_list(const char *path, case_listing *listed, GError **error);
void case_listing_clear(case_listing *listed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(case_listing, case_listing_clear)

/* case_file_read for a file or a folder. A folder stands for its case files, or, if it has none, for a
 * corpus. */
GPtrArray *case_path_read(const char *path, GError **error);

/* case_parse and problem_from_case, with "path:line: " before an error. */
bool case_line_problem(const case_line *line, const brink_operator *op, brink_problem *problem,
                       GError **error);

#endif
