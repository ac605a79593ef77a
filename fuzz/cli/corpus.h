/* The parts of brink corpus. None changes its input, but for the idle entries that pruning removes. */
#ifndef BRINK_CLI_CORPUS_H
#define BRINK_CLI_CORPUS_H

#include "case/file.h"
#include "cli/verb.h"

typedef struct {
    const invocation *given;
    GStrv arguments;            /* after the action; there is at least one */
    const char *folder;         /* --out */
    const char *name, *comment; /* NULL if not given */
} corpus_request;

typedef exit_status corpus_action(const corpus_request *asked, GError **error);
corpus_action corpus_merge, corpus_prune, corpus_promote;

/* Whether a campaign has written in the folder. */
bool corpus_is_campaign(const char *folder);

/* A new string: the name of the entry that holds this text. */
char *corpus_entry_name(const char *text);

/* Fails, naming the line, on a case of a built-in operator that is not valid. */
bool corpus_check_line(const case_line *line, GError **error);

/* Writes a file in a folder, which is made if need be, whole or not at all. A file of that name stays, and
 * `*is_new` says whether there was none. */
bool corpus_add_file(const char *folder, const char *name, const char *text, bool *is_new, GError **error);

/* Prints the JSON line, which it takes, or else the sentence. */
void corpus_tell(const reporter *out, json_t *line, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
