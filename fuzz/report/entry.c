/* A finding as a record keeps it: with its source lines, by their paths in the repository, and with a command
 * that runs its case, so that reports can be made on a machine that has neither the sources nor the target.
 */
#include "compile/flags.h"
#include "compile/lookup.h"
#include "report/describe.h"
#include "report/forms.h"
#include "report/json.h"
#include "report/sources.h"
#include "report/text.h"

enum { CONTEXT_LINES = 3 };

static json_t *place_at(const char *file, int number) {
    g_autofree char *path = sources_path(file);
    return json_pack("{s:o, s:i}", "path", json_text(path), "line", number);
}

/* The lines around it are left out if the file has changed since it was built. */
static void add_location(json_t *locations, const source_line *line, const char *role) {
    if (!line->line) {
        return;
    }
    json_t *location = place_at(line->file, line->line);
    json_set_text(location, "role", role);
    json_set_text(location, "function", line->function);
    g_auto(GStrv) lines = sources_read(line->file);
    const int count = (int)g_strv_length(lines);
    const bool whole = line->line > 0 && line->line <= count && strstr(lines[line->line - 1], line->text);
    const int first = whole ? MAX(line->line - CONTEXT_LINES, 1) : line->line;
    const int last = whole ? MIN(line->line + CONTEXT_LINES, count) : line->line;
    json_t *shown = json_array();
    for (int number = first; number <= last && (whole || *line->text); number++) {
        json_array_append_new(shown, sources_line(whole ? lines[number - 1] : line->text));
    }
    json_object_set_new(location, "first", json_integer(first));
    json_object_set_new(location, "lines", shown);
    json_array_append_new(locations, location);
}

/* Where the target's name stands in its file, or null if it has no file. */
static json_t *find_declaration(const target *tested) {
    if (!tested->origin->source) {
        return json_null();
    }
    g_auto(GStrv) lines = sources_read(tested->origin->source);
    g_autofree char *quoted = text_literal(tested->name);
    int index = 0;
    while (lines[index] && !strstr(lines[index], quoted)) {
        index++;
    }
    return place_at(tested->origin->source, lines[index] ? index + 1 : 1);
}

static char *spell_target(const target *tested) {
    const target_origin *origin = tested->origin;
    if (lookup_is_builtin(tested)) {
        return g_strdup(tested->name);
    }
    g_autofree char *path = text_path(origin->source ? origin->source : origin->module);
    return g_strconcat(*path == '-' ? "./" : "", path, ":", tested->name, NULL);
}

static char *run_command(const finding *found) {
    const target_origin *origin = found->tested->origin;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *name = spell_target(found->tested);
    g_autofree char *failing = describe_case(&found->failing);
    g_strv_builder_add_many(words, "brink", "run", name, failing, "--device", origin->device->name, NULL);
    if (origin->arch) {
        g_strv_builder_add_many(words, "--arch", origin->arch, NULL);
    }
    if (found->tested->against) {
        g_autofree char *other = spell_target(found->tested->against);
        g_strv_builder_add_many(words, "--against", other, NULL);
    }
    g_autofree char *here = g_get_current_dir();
    g_auto(GStrv) flags = flags_make_relative((const char *const *)origin->flags, here);
    if (*flags) {
        g_strv_builder_add(words, "--");
        g_strv_builder_addv(words, (const char **)flags);
    }
    g_auto(GStrv) command = g_strv_builder_end(words);
    return text_command((const char *const *)command);
}

json_t *finding_entry(const finding *found, const char *label) {
    const verdict *failure = &found->failure;
    json_t *entry = json_finding(found, label);
    json_object_del(entry, "type");
    json_take_text(entry, "name", finding_name(found));
    json_t *locations = json_array();
    add_location(locations, verdict_site(failure), failure->blamed.line ? "cause" : "symptom");
    if (describe_shows_elsewhere(failure)) {
        add_location(locations, &failure->symptom, "symptom");
    }
    json_object_set_new(entry, "locations", locations);
    json_object_set_new(entry, "declared", find_declaration(found->tested));
    json_take_text(entry, "run", run_command(found));
    return entry;
}
