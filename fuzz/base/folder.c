/* Lists, makes and removes folders, and writes whole files in them. */
#include "base/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv folder_names(const char *path, GError **error) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder) {
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(folder));) {
        if (name[0] != '.') {
            g_ptr_array_add(names, g_strdup(name));
        }
    }
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, false);
}

bool folder_make(const char *path) {
    if (g_mkdir_with_parents(path, 0777) != 0) {
        return false;
    }
    /* Permissions do not tell: root passes them all, even in /proc. */
    g_autofree char *probe = g_build_filename(path, ".probe-XXXXXX", NULL);
    const int file = g_mkstemp(probe);
    return file >= 0 && close(file) == 0 && unlink(probe) == 0;
}

static void discard(const char *draft) {
    const int cause = errno;
    unlink(draft);
    errno = cause;
}

char *folder_draft(const char *folder, const char *text) {
    g_autofree char *draft = g_build_filename(folder, ".draft-XXXXXX", NULL);
    const int file = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0) {
        return NULL;
    }
    const bool written = dprintf(file, "%s", text) >= 0;
    if (close(file) == 0 && written) {
        return g_steal_pointer(&draft);
    }
    discard(draft);
    return NULL;
}

bool folder_put(const char *drafts, const char *path, const char *text) {
    g_autofree char *draft = folder_draft(drafts, text);
    if (draft && rename(draft, path) != 0) {
        discard(draft);
        return false;
    }
    return draft;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
