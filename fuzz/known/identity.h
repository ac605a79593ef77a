/* What tells one bug of a target from another, in terms that outlast edits to other lines. */
#ifndef BRINK_KNOWN_IDENTITY_H
#define BRINK_KNOWN_IDENTITY_H

#include "check/verdict.h"

/* Each text is NULL where it does not apply. */
typedef struct {
    char *kind;
    char *file; /* without its folder */
    char *function;
    char *blamed;     /* the line whose wrap or narrowing explains the failure */
    char *expression; /* the part of that line, where it has several */
    char *shows;      /* where nothing is blamed: the line at which the failure shows */
    char *twin;       /* "2 of 3", where the function has that line more than once */
} identity;

identity identity_of(const verdict *failure);
void identity_clear(identity *cleared);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(identity, identity_clear)

/* Whether the failure has the cause that was written down, perhaps for an earlier state of the source. */
bool identity_explains(const identity *written, const verdict *failure);

/* Whether two failures of one build have one cause. Reads no file. */
bool identity_is_shared(const verdict *one, const verdict *other);

/* Whether two pieces of source differ only in spaces, comments and case. NULL is as good as "". */
bool identity_same_text(const char *one, const char *other);

/* The same for names, in which nothing is a comment. */
bool identity_same_name(const char *one, const char *other);

#endif
