/* Reads and writes entries. Nothing in a file is ignored: a line that means nothing here is an error. */
#include "known/entry.h"

#include "base/suggest.h"
#include "case/case.h"
#include "case/lines.h"

enum { LONGEST_LINE = 2 * CASE_MAX_TEXT - 1 };

/* In the order in which they are printed. `passes` follows them, and may be repeated. */
static const struct {
    const char *name;
    size_t offset;
    bool is_required;
} keys[] = {{"target", offsetof(known_entry, target), true},
            {"reason", offsetof(known_entry, reason), false},
            {"device", offsetof(known_entry, device), true},
            {"against", offsetof(known_entry, against), false},
            {"kind", offsetof(known_entry, written.kind), true},
            {"file", offsetof(known_entry, written.file), false},
            {"function", offsetof(known_entry, written.function), false},
            {"blamed", offsetof(known_entry, written.blamed), false},
            {"expression", offsetof(known_entry, written.expression), false},
            {"shows", offsetof(known_entry, written.shows), false},
            {"twin", offsetof(known_entry, written.twin), false},
            {"where", offsetof(known_entry, where), false},
            {"case", offsetof(known_entry, failing), true}};

static char **text_of(const known_entry *entry, size_t key) {
    return (char **)((char *)entry + keys[key].offset);
}

known_entry *entry_new(void) {
    known_entry *made = g_new0(known_entry, 1);
    made->passing = g_ptr_array_new_with_free_func(g_free);
    return made;
}

void entry_free(known_entry *freed) {
    for (size_t key = 0; key < G_N_ELEMENTS(keys); key++) {
        g_free(*text_of(freed, key));
    }
    g_ptr_array_unref(freed->passing);
    g_free(freed);
}

typedef struct {
    GPtrArray *entries;
    bool has_version;
    GString *reason; /* of the last entry, which may take several lines */
} reading;

static bool take_version(reading *state, const char *value, GError **error) {
    scanner text = scan_start(value, strlen(value));
    int64_t version = 0;
    if (scan_integer(&text, &version) != SCAN_DONE || !scan_ended(&text) || version < 1) {
        return fail(error, "the version is a whole number: write `version: %d`", KNOWN_VERSION);
    }
    state->has_version = true;
    return version <= KNOWN_VERSION ||
           fail(error, "the file is of a later version than this brink knows (%d): upgrade brink",
                KNOWN_VERSION);
}

static bool fail_on_key(token name, GError **error) {
    const char *names[G_N_ELEMENTS(keys) + 3] = {"version", "passes"};
    for (size_t key = 0; key < G_N_ELEMENTS(keys); key++) {
        names[key + 2] = keys[key].name;
    }
    g_autofree char *shown = scan_excerpt(scan_start(name.start, name.length));
    g_autofree char *hint = suggest(shown, names, "keys");
    return fail(error, "'%s' is not a key; %s", shown, hint);
}

static void end_entry(reading *state) {
    if (state->reason->len) {
        ((known_entry *)state->entries->pdata[state->entries->len - 1])->reason =
            g_strdup(state->reason->str);
        g_string_truncate(state->reason, 0);
    }
}

static bool take_value(reading *state, token name, const char *value, GError **error) {
    size_t key = 0;
    while (key < G_N_ELEMENTS(keys) && !token_is(name, keys[key].name)) {
        key++;
    }
    if (key == G_N_ELEMENTS(keys) && !token_is(name, "passes")) {
        return fail_on_key(name, error);
    }
    if (!state->entries->len) {
        return fail(error, "an entry starts with its `target:`; move that line up");
    }
    known_entry *entry = state->entries->pdata[state->entries->len - 1];
    if (!*value) {
        return true;
    }
    if (key == G_N_ELEMENTS(keys)) {
        g_ptr_array_add(entry->passing, g_strdup(value));
    } else if (token_is(name, "reason")) {
        g_string_append_printf(state->reason, "%s%s", state->reason->len ? " " : "", value);
    } else if (*text_of(entry, key)) {
        return fail(error, "the entry has `%s:` already: start the next one with its `target:`",
                    keys[key].name);
    } else {
        *text_of(entry, key) = g_strdup(value);
    }
    return true;
}

/* A reason may hold a '#', so only a whole line is a comment. */
static bool take_line(scanner line, int number, void *context, GError **error) {
    reading *state = context;
    if (scan_ended(&line)) {
        return true;
    }
    const token name = scan_word(&line);
    if (!name.length || !(scan_take(&line, ':') || scan_take(&line, '='))) {
        return fail(error, "a line is `key: value`, or a comment after '#'; a long reason takes several "
                           "`reason:` lines");
    }
    g_autofree char *value = g_strstrip(g_utf8_make_valid(line.at, line.end - line.at));
    if (token_is(name, "version")) {
        return take_version(state, value, error);
    }
    if (!state->has_version) {
        return fail(error, "a file of known findings starts with `version: %d`; `brink known` writes one",
                    KNOWN_VERSION);
    }
    if (token_is(name, "target")) {
        if (state->entries->len == KNOWN_MAX_ENTRIES) {
            return fail(error, "a file may have %d entries: split it by target", KNOWN_MAX_ENTRIES);
        }
        end_entry(state);
        known_entry *started = entry_new();
        started->line = number;
        g_ptr_array_add(state->entries, started);
    }
    return take_value(state, name, value, error);
}

static bool check_entry(const known_entry *entry, bool needs_reason, GError **error) {
    for (size_t key = 0; key < G_N_ELEMENTS(keys); key++) {
        if (keys[key].is_required && !*text_of(entry, key)) {
            return fail(error, "the entry has no `%s:`; `brink known` writes whole entries", keys[key].name);
        }
    }
    return entry->reason || !needs_reason ||
           fail(error, "the entry has no reason: say after `reason:` why this finding may stay");
}

GPtrArray *entries_read(const char *path, bool needs_reasons, bool *has_version, GError **error) {
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    g_autoptr(GString) reason = g_string_new(NULL);
    reading state = {.entries = entries, .reason = reason};
    if (!lines_read(path, "a file of known findings", LONGEST_LINE, take_line, &state, error)) {
        return NULL;
    }
    end_entry(&state);
    for (unsigned i = 0; i < entries->len; i++) {
        const known_entry *entry = entries->pdata[i];
        if (!check_entry(entry, needs_reasons, error)) {
            g_prefix_error(error, "%s:%d: ", path, entry->line);
            return NULL;
        }
    }
    if (has_version) {
        *has_version = state.has_version;
    }
    return g_steal_pointer(&entries);
}

void entries_print_heading(GString *text) {
    g_string_append_printf(text,
                           "# Findings that do not fail a run of brink with --known. Each needs a reason.\n"
                           "version: %d\n",
                           KNOWN_VERSION);
}

void entry_print(const known_entry *printed, GString *text) {
    g_string_append_c(text, '\n');
    for (size_t key = 0; key < G_N_ELEMENTS(keys); key++) {
        const char *value = *text_of(printed, key);
        if (value) {
            g_string_append_printf(text, "%s: %s\n", keys[key].name, value);
        } else if (text_of(printed, key) == &printed->reason) {
            g_string_append(text, "reason:\n");
        }
    }
    for (unsigned i = 0; i < printed->passing->len; i++) {
        g_string_append_printf(text, "passes: %s\n", (char *)printed->passing->pdata[i]);
    }
}
