/* The cases from which a standalone binary starts. */
#ifndef BRINK_ENGINE_SEEDS_H
#define BRINK_ENGINE_SEEDS_H

#include "check/target.h"

/* Runs a short search, and writes into `folder` a file for each case that passes and shows something new.
 * Leaves the line of the first in `first`, or nothing. Fails as untested if no case passes or fails. */
bool seeds_write(const target *tested, const char *heading, const char *folder, char first[CASE_MAX_TEXT],
                 GError **error);

#endif
