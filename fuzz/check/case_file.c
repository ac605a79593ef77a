/* An origin is a run of comments `# brink-KEY: value`, with C escapes in the value. Paths are kept relative
 * to the folder that brink ran in, so that a committed case still finds its target in another checkout. */
#include "check/case_file.h"

#include "case/scanner.h"
#include "compile/flags.h"
#include "compile/lookup.h"

/* A new string: the lower-case word before a directive's colon. NULL for any other comment. */
static char *directive_name(const char *comment) {
    const char *colon = strchr(comment, ':');
    g_autofree char *name = colon ? g_strchomp(g_ascii_strdown(comment, colon - comment)) : NULL;
    return name && g_str_has_prefix(name, "brink-") && !strpbrk(name, " \t") ? g_steal_pointer(&name) : NULL;
}

bool case_comment_is_directive(const char *comment) {
    g_autofree char *name = directive_name(comment);
    return name;
}

void case_comment_append(GString *text, const char *comment) {
    g_auto(GStrv) lines = g_strsplit_set(comment ? comment : "", "\r\n", -1);
    for (GStrv line = lines; *line; line++) {
        /* A comment that reads like a directive must stay a comment. */
        if (*g_strstrip(*line)) {
            g_string_append_printf(text, "#%s %s\n", case_comment_is_directive(*line) ? "#" : "", *line);
        }
    }
}

static void add_directive(GString *text, const char *key, const char *value) {
    if (!value) {
        return;
    }
    g_string_append_printf(text, "# brink-%s: ", key);
    const bool is_utf8 = g_utf8_validate(value, -1, NULL);
    for (const char *at = value; *at; at++) {
        const bool would_be_trimmed = *at == ' ' && (at == value || !at[1]);
        if (g_ascii_iscntrl(*at) || *at == '\\' || would_be_trimmed || (*at < 0 && !is_utf8)) {
            g_string_append_printf(text, "\\%03o", (unsigned char)*at);
        } else {
            g_string_append_c(text, *at);
        }
    }
    g_string_append_c(text, '\n');
}

static void add_against(GString *text, const target *other, const char *here) {
    const target_origin *origin = other->origin;
    const char *path = flags_relative_path(origin->source ? origin->source : origin->module, here);
    add_directive(text, "against", other->name);
    add_directive(text, "against-source", lookup_is_builtin(other) ? NULL : path);
}

char *case_file_text(const target *tested, const test_case *saved, const char *comment) {
    GString *text = g_string_new(NULL);
    case_comment_append(text, comment);
    const target_origin *origin = tested->origin;
    g_autofree char *here = g_get_current_dir();
    add_directive(text, "target", tested->name);
    if (!lookup_is_builtin(tested)) {
        add_directive(text, "source",
                      flags_relative_path(origin->source ? origin->source : origin->module, here));
    }
    if (tested->against) {
        add_against(text, tested->against, here);
    }
    g_auto(GStrv) flags = flags_make_relative((const char *const *)origin->flags, here);
    for (GStrv flag = flags; *flag; flag++) {
        add_directive(text, "flag", *flag);
    }
    if (!lookup_is_builtin(tested) || flags[0] || tested->against) {
        add_directive(text, "folder", here);
    }
    add_directive(text, "device", origin->device->name);
    add_directive(text, "arch", origin->arch);
    char line[CASE_MAX_TEXT];
    case_print(saved, line);
    g_string_append_printf(text, "%s\n", line);
    return g_string_free(text, false);
}

typedef struct {
    char *target, *source, *against, *against_source, *folder, *device, *arch;
    GStrvBuilder *flags;
} directives;

static void clear_directives(directives *read) {
    char *strings[] = {read->target, read->source, read->against, read->against_source,
                       read->folder, read->device, read->arch};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
        g_free(strings[i]);
    }
    g_clear_pointer(&read->flags, g_strv_builder_unref);
    *read = (directives){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(directives, clear_directives)

static bool read_comment(const char *given, directives *read, GError **error) {
    g_autofree char *comment = directive_name(given);
    if (!comment) {
        return true;
    }
    const char *key = comment + strlen("brink-");
    g_autofree char *escaped = g_strstrip(g_strdup(strchr(given, ':') + 1));
    size_t backslashes = 0;
    for (const char *at = escaped; *at; at++) {
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
    if (backslashes % 2) {
        return fail(error, "a directive ends in a backslash: write two for one");
    }
    g_autofree char *value = g_strcompress(escaped);
    if (!read->flags) {
        read->flags = g_strv_builder_new();
    }
    if (strcmp(key, "flag") == 0) {
        g_strv_builder_add(read->flags, value);
        return true;
    }
    static const char *const keys[] = {"target", "source", "against", "against-source",
                                       "folder", "device", "arch"};
    char **places[] = {&read->target, &read->source, &read->against, &read->against_source,
                       &read->folder, &read->device, &read->arch};
    /* Where the whole line is in capitals, so is a name. A path has to be as it is on disk. */
    const bool is_shouted = !strpbrk(given, G_CSET_a_2_z) && !strstr(key, "source") && !strstr(key, "folder");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (strcmp(key, keys[i]) == 0) {
            g_free(*places[i]);
            *places[i] = is_shouted ? g_ascii_strdown(value, -1) : g_steal_pointer(&value);
            return true;
        }
    }
    g_autofree char *shown = scan_excerpt(scan_start(comment, strlen(comment)));
    return fail(error,
                "unknown directive '%s': use brink-target, -source, -against, -against-source, -flag, "
                "-folder, -device or -arch",
                shown);
}

static bool holds(const char *folder, const char *source) {
    g_autofree char *path = g_canonicalize_filename(source, folder);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The folder that relative paths start from: the nearest above the case file that holds the source, or else
 * the current one if it does, or else the recorded one. */
static char *find_base(const directives *read, const char *case_path) {
    const bool relative = read->source && !g_path_is_absolute(read->source);
    g_autofree char *above = g_canonicalize_filename(case_path, NULL);
    for (char *slash; relative && (slash = strrchr(above, '/')) != above;) {
        *slash = '\0';
        if (holds(above, read->source)) {
            return g_steal_pointer(&above);
        }
    }
    g_autofree char *here = g_get_current_dir();
    const bool recorded = read->folder && g_file_test(read->folder, G_FILE_TEST_IS_DIR);
    return recorded && !(relative && holds(here, read->source)) ? g_canonicalize_filename(read->folder, NULL)
                                                                : g_steal_pointer(&here);
}

bool case_origin_read(const case_line *line, case_origin *origin, GError **error) {
    *origin = (case_origin){0};
    g_auto(directives) read = {0};
    for (GStrv comment = line->comments; comment && *comment; comment++) {
        if (!read_comment(*comment, &read, error)) {
            return false;
        }
    }
    if (!read.target && !read.source) {
        return !read.flags ||
               fail(error, "the directives name no target: add `# brink-target: operator/name`");
    }
    g_autofree char *base = find_base(&read, line->path);
    g_autofree char *source = read.source ? g_canonicalize_filename(read.source, base) : NULL;
    g_auto(GStrv) flags = g_strv_builder_end(read.flags);
    origin->target = source ? g_strjoin(":", source, read.target, NULL) : g_strdup(read.target);
    g_autofree char *other = read.against_source ? g_canonicalize_filename(read.against_source, base) : NULL;
    origin->against = other ? g_strjoin(":", other, read.against, NULL) : g_strdup(read.against);
    origin->device = g_steal_pointer(&read.device);
    origin->arch = g_steal_pointer(&read.arch);
    origin->flags = flags_make_absolute((const char *const *)flags, base);
    return true;
}

void case_origin_clear(case_origin *origin) {
    g_free(origin->target);
    g_free(origin->against);
    g_free(origin->device);
    g_free(origin->arch);
    g_strfreev(origin->flags);
}
