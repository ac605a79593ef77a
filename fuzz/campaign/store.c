/* Everything is written under a hidden name and then renamed, so a killed run leaves only hidden names. */
#include "campaign/store.h"

#include "base/folder.h"
#include "report/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* It is removed whole, and --out may be a folder that holds other things. */
#define SCRATCH_FOLDER ".brink-staging"

/* Room for a finding and the reports. */
enum { RESERVE_BYTES = 1 << 20 };

char *store_findings_path(const char *folder) {
    return g_build_filename(folder, "findings", NULL);
}

char *store_scratch_path(const char *folder) {
    return g_build_filename(folder, SCRATCH_FOLDER, NULL);
}

static char *reserve_path(const char *folder) {
    return g_build_filename(folder, SCRATCH_FOLDER, "reserve", NULL);
}

char *store_name(const target *tested) {
    return text_file_name(tested->name, 200);
}

static bool fail_to_write(const char *path, GError **error) {
    return fail(error, "cannot write the folder %s (%s): make room there, or choose another with --out", path,
                g_strerror(errno));
}

static void remove_drafts(const char *folder, const char *part) {
    g_autofree char *path = g_build_filename(folder, part, NULL);
    g_autoptr(GDir) listed = g_dir_open(path, 0, NULL);
    for (const char *name; listed && (name = g_dir_read_name(listed));) {
        if (g_pattern_match_simple(".draft-??????", name) || g_pattern_match_simple(".probe-??????", name)) {
            g_autofree char *draft = g_build_filename(path, name, NULL);
            folder_remove(draft);
        }
    }
}

bool store_claim(const char *folder, GError **error) {
    /* A limit on the size of files is then an error like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    g_autofree char *path = g_build_filename(folder, ".lock", NULL);
    const int file =
        g_mkdir_with_parents(folder, 0777) == 0 ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (file < 0) {
        return fail_to_write(folder, error);
    }
    /* Children do not inherit this kind of lock, so it is free the moment that we die. Closing the file would
     * drop it. A file system with no locks gives other errors, and is used unlocked. */
    if (lockf(file, F_TLOCK, 0) != 0 && (errno == EACCES || errno == EAGAIN)) {
        close(file);
        return fail(error, "another run of brink is using the folder %s: give each its own with --out",
                    folder);
    }
    store_close(folder);
    remove_drafts(folder, NULL);
    remove_drafts(folder, "findings");
    remove_drafts(folder, "reports");
    return true;
}

char *store_findings_folder(const char *folder, GError **error) {
    g_autofree char *findings = store_findings_path(folder);
    return folder_make(findings) || fail_to_write(findings, error) ? g_steal_pointer(&findings) : NULL;
}

bool store_open(const char *folder, GError **error) {
    g_autofree char *findings = store_findings_folder(folder, error);
    g_autofree char *scratch = store_scratch_path(folder);
    if (!findings) {
        return false;
    }
    if (g_mkdir_with_parents(scratch, 0777) != 0) {
        return fail_to_write(folder, error);
    }
    /* Where even that much is lacking, the run gets what there is. */
    g_autofree char *reserve = reserve_path(folder);
    const int file = open(reserve, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file >= 0) {
        if (posix_fallocate(file, 0, RESERVE_BYTES) != 0) {
            unlink(reserve);
        }
        close(file);
    }
    return true;
}

void store_close(const char *folder) {
    g_autofree char *scratch = store_scratch_path(folder);
    folder_remove(scratch);
}

bool store_write(const char *folder, const char *path, const char *text, GError **error) {
    g_autofree char *scratch = store_scratch_path(folder);
    return folder_put(scratch, path, text) || fail_to_write(folder, error);
}

bool store_finding(const char *folder, finding *found, GError **error) {
    g_autofree char *findings = store_findings_path(folder);
    if (finding_write(found, findings, NULL)) {
        return true;
    }
    g_autofree char *reserve = reserve_path(folder);
    unlink(reserve);
    return finding_write(found, findings, error) &&
           fail(error, "the folder %s is out of room: make more, and run again to resume", folder);
}
