/* The cases from which a standalone binary starts. */
#ifndef BRINK_ENGINE_SEEDS_H
#define BRINK_ENGINE_SEEDS_H

#include "check/target.h"

/* Runs a short search, and writes into `folder` a file for each case that passes and shows something new.
 * Returns how many, or -1. Fails as untested if no case passes or fails. */
int seeds_write(const target *tested, const char *heading, const char *folder, GError **error);

#endif
