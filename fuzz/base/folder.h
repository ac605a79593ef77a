/* Folders that brink reads or owns. */
#ifndef BRINK_BASE_FOLDER_H
#define BRINK_BASE_FOLDER_H

#include "base/error.h"

/* The names in a folder, sorted, without the hidden ones. */
GStrv folder_names(const char *path, GError **error);

/* Makes the folder and its parents, and returns whether it can be written. Otherwise errno says why not. */
bool folder_make(const char *path);

/* Writes the text under a new hidden name in the folder, and returns that path, a new string. Otherwise it
 * leaves nothing, and errno says why. */
char *folder_draft(const char *folder, const char *text);

/* Writes a file whole or not at all, by way of a draft in `drafts`, on the same file system. Sets errno. */
bool folder_put(const char *drafts, const char *path, const char *text);

/* Removes a folder with all that it holds. Links are not followed. */
void folder_remove(const char *path);

#endif
