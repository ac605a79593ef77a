/* Any file of known findings is refused in one line, or has entries that read back as they are printed and as
 * Windows saves them. A failure at any place of any source is explained by its own identity, once that has
 * been through a file. */
#include "harness.h"

#include "case/case.h"
#include "known/entry.h"

static char *printed(const GPtrArray *entries) {
    GString *text = g_string_new(NULL);
    entries_print_heading(text);
    for (unsigned i = 0; i < entries->len; i++) {
        entry_print(entries->pdata[i], text);
    }
    return g_string_free(text, false);
}

static GPtrArray *read_text(const char *text) {
    GPtrArray *entries = entries_read(scratch_file("again", text, strlen(text)), false, NULL, NULL);
    g_assert(entries);
    return entries;
}

static void read_entries(const uint8_t *data, size_t size, const char *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) entries = entries_read(scratch_file("any", data, size), size % 2, NULL, &error);
    if (!entries) {
        assert_one_line(error);
        return;
    }
    g_autofree char *first = printed(entries);
    g_autofree char *saved = saved_on_windows(text);
    const char *forms[] = {first, saved};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GPtrArray) again = read_text(forms[i]);
        g_autofree char *second = printed(again);
        g_assert_cmpstr(first, ==, second);
    }
}

static void assert_identity_lasts(const char *source) {
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    const unsigned chosen = g_str_hash(source) >> 8;
    verdict failure = {.outcome = OUTCOME_FINDING, .blamed_column = (int)(chosen % 64)};
    source_line *site = chosen & 64 ? &failure.blamed : &failure.symptom;
    *site = (source_line){.line = 1 + (int)(chosen / 128 % g_strv_length(lines)), .function = "f"};
    g_strlcpy(site->file, scratch_file("a.hip", source, strlen(source)), sizeof site->file);
    g_strlcpy(site->text, g_strstrip(lines[site->line - 1]), sizeof site->text);
    g_autoptr(GPtrArray) entries = read_text("version: 1\ntarget: a/b\ndevice: sim\nkind: hang\ncase: op=a");
    known_entry *entry = entries->pdata[0];
    identity_clear(&entry->written);
    entry->written = identity_of(&failure);
    g_autofree char *text = printed(entries);
    g_autoptr(GPtrArray) again = read_text(text);
    g_assert(again->len == 1 && identity_explains(&((known_entry *)again->pdata[0])->written, &failure));
    g_assert(identity_is_shared(&failure, &failure));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, MIN(size, CASE_MAX_TEXT / 2));
    read_entries(data, MIN(size, CASE_MAX_TEXT / 2), text ? text : "");
    if (text && *text) {
        assert_identity_lasts(text);
    }
    return 0;
}
