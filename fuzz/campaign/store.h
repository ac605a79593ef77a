/* A campaign's folder: one run at a time has it, and whatever appears in it under a visible name is whole. */
#ifndef BRINK_CAMPAIGN_STORE_H
#define BRINK_CAMPAIGN_STORE_H

#include "report/report.h"

/* Makes the folder, locks it until this process ends, and removes what a killed run left behind. Fails if
 * another process has it. */
bool store_claim(const char *folder, GError **error);

/* Makes the claimed folder ready for a campaign, and sets some room aside in it. */
bool store_open(const char *folder, GError **error);

/* Removes the scratch space, which frees that room. */
void store_close(const char *folder);

/* Makes the folder for findings and returns its path, a new string. It needs no claim. */
char *store_findings_folder(const char *folder, GError **error);

/* Each is a new string. Scratch space lasts until store_close, or the next claim. */
char *store_findings_path(const char *folder);
char *store_scratch_path(const char *folder);

/* A new string: what a target is called in the folder. */
char *store_name(const target *tested);

/* Writes a file at `path`, inside the folder, whole or not at all. */
bool store_write(const char *folder, const char *path, const char *text, GError **error);

/* finding_write. On a full disk it uses up the room that was set aside, so that the finding is saved, and
 * still fails, since the next one would not be. */
bool store_finding(const char *folder, finding *found, GError **error);

#endif
