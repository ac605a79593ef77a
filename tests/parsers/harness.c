/* Gives the harnesses files to parse. */
#include "harness.h"

#include "base/folder.h"

#include <stdio.h>

/* GLib only logs a call that breaks its rules. */
__attribute__((constructor)) static void make_misuse_fatal(void) {
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
}

void assert_one_line(const GError *error) {
    g_assert(error && g_utf8_validate(error->message, -1, NULL) && !strpbrk(error->message, "\r\n\033"));
}

static void remove_scratch(void) {
    folder_remove(scratch_folder());
}

const char *scratch_folder(void) {
    static char *folder;
    if (!folder) {
        folder = g_dir_make_tmp("brink-parsers-XXXXXX", NULL);
        g_assert(folder && atexit(remove_scratch) == 0);
    }
    return folder;
}

const char *scratch_file(const char *name, const void *data, size_t size) {
    g_autofree char *path = g_build_filename(scratch_folder(), name, NULL);
    /* Some file systems flush a file that is emptied and written again. */
    (void)remove(path);
    g_assert(g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return g_intern_string(path);
}

bool names_device(const char *text) {
    return strstr(text, "dev/") || strstr(text, "proc/");
}

char *saved_on_windows(const char *text) {
    GString *saved = g_string_new(text);
    g_string_replace(saved, "\r\n", "\n", 0);
    g_string_replace(saved, "\r", "\n", 0);
    g_string_replace(saved, "\n", " \r\n\t", 0);
    g_string_prepend(saved, "\xef\xbb\xbf");
    return g_string_free(saved, false);
}
