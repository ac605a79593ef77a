/* The text of a file of known findings: `key: value` lines, of which each `target:` starts an entry. */
#ifndef BRINK_KNOWN_ENTRY_H
#define BRINK_KNOWN_ENTRY_H

#include "base/error.h"
#include "known/identity.h"

enum { KNOWN_VERSION = 1, KNOWN_MAX_ENTRIES = 10000 };

/* The value of `where` that holds for every case. */
#define KNOWN_ALWAYS "always"

/* Each text is NULL where the file gives none. */
typedef struct {
    int line; /* of `target:` */
    char *target, *reason, *device, *against;
    identity written;
    char *
        where; /* the cases that it covers; if NULL, all where a line is blamed, and otherwise only its own */
    char *failing;
    GPtrArray *passing; /* cases that passed, although `where` holds for them */
} known_entry;

known_entry *entry_new(void);
void entry_free(known_entry *freed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(known_entry, entry_free)

/* A new array that owns the entries. An error starts with the path, and the line if it has one. `has_version`
 * may be NULL, and is false for a file with only comments. */
GPtrArray *entries_read(const char *path, bool needs_reasons, bool *has_version, GError **error);

/* Appends the lines with which a file starts, or those of an entry. */
void entries_print_heading(GString *text);
void entry_print(const known_entry *printed, GString *text);

#endif
