/* A boundary as JSON and back. `limits`, `ran`, `never` and `unmet` are worked out for readers, and are not
 * read back; the rest is the record itself, and is checked as it is read. */
#include "boundary/record.h"

#include "report/json.h"

static json_t *pair(int64_t least, int64_t most) {
    return json_pack("[II]", (json_int_t)least, (json_int_t)most);
}

static json_t *side_to_json(side told) {
    return json_pack("{ssso}", "state", SIDE_NAMES[told.state], "nearest",
                     told.nearest < 0 ? json_null() : json_integer(told.nearest));
}

static json_t *quantity_to_json(const quantity_record *measured) {
    json_t *limits = json_array();
    for (int i = 0; i < LIMIT_COUNT; i++) {
        json_array_append_new(limits, json_pack("{sIsoso}", "limit", (json_int_t)BOUNDARY_LIMITS[i], "below",
                                                side_to_json(limit_side(measured, i, false)), "above",
                                                side_to_json(limit_side(measured, i, true))));
    }
    json_t *seen = json_object();
    for (int ending = 0; ending < ENDING_COUNT; ending++) {
        json_t *values = json_array();
        for (int zone = 0; zone < ZONE_COUNT; zone++) {
            const interval ends = measured->values.seen[ending][zone];
            if (!interval_is_empty(ends)) {
                json_array_append_new(values, json_integer(ends.least));
            }
            if (ends.most > ends.least) {
                json_array_append_new(values, json_integer(ends.most));
            }
        }
        if (json_array_size(values)) {
            json_object_set(seen, SIDE_NAMES[ending], values);
        }
        json_decref(values);
    }
    /* Many readers hold numbers as doubles, so a bound that says nothing is left out. */
    json_t *allowed = interval_is_empty(measured->allowed) ? json_null()
                      : measured->allowed.most == INT64_MAX
                          ? json_pack("[I]", (json_int_t)measured->allowed.least)
                          : pair(measured->allowed.least, measured->allowed.most);
    return json_pack("{sosososo}", "name", json_text(measured->name), "limits", limits, "allowed", allowed,
                     "seen", seen);
}

static json_t *function_to_json(const file_record *file, const char *function) {
    const line_record *lines = (const line_record *)file->lines->data;
    json_t *stretches[] = {json_array(), json_array()};
    json_t *numbers = json_array();
    json_t *texts = json_array();
    for (unsigned first = 0, end = 0; first < file->lines->len; first = end) {
        end = file_stretch_end(file, first);
        if (lines[first].function != function) {
            continue;
        }
        json_array_append_new(stretches[lines[first].ran], pair(lines[first].number, lines[end - 1].number));
        for (const line_record *line = &lines[first]; line < &lines[end]; line++) {
            json_array_append_new(line->ran ? numbers : texts,
                                  line->ran ? json_integer(line->number)
                                            : json_pack("[io]", line->number, json_text(line->text)));
        }
    }
    return json_pack("{sososososo}", "name", json_text(function), "ran", stretches[true], "never",
                     stretches[false], "ran_lines", numbers, "never_lines", texts);
}

static json_t *file_to_json(const file_record *file) {
    json_t *functions = json_array();
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < file->lines->len; i++) {
        const char *function = g_array_index(file->lines, line_record, i).function;
        if (g_hash_table_add(done, (char *)function)) {
            json_array_append_new(functions, function_to_json(file, function));
        }
    }
    return json_pack("{sososo}", "path", json_text(file->path), "digest", json_text(file->digest),
                     "functions", functions);
}

json_t *boundary_to_json(const boundary *reached) {
    json_t *quantities = json_array();
    for (unsigned i = 0; i < reached->quantities->len; i++) {
        json_array_append_new(quantities,
                              quantity_to_json(&g_array_index(reached->quantities, quantity_record, i)));
    }
    json_t *files = json_array();
    for (unsigned i = 0; i < reached->files->len; i++) {
        json_array_append_new(files, file_to_json(reached->files->pdata[i]));
    }
    json_t *required = json_array();
    for (unsigned i = 0; i < reached->required->len; i++) {
        const char *row = reached->required->pdata[i];
        g_autofree char *shortfall = require_shortfall(row, reached);
        json_array_append_new(required,
                              json_pack("{soso}", "row", json_text(row), "unmet", json_text(shortfall)));
    }
    return json_pack("{sssisososbsos{soso}so}", "type", "boundary", "version", BOUNDARY_VERSION, "target",
                     json_text(reached->target), "digest", json_text(reached->digest), "resumed",
                     reached->is_resumed, "quantities", quantities, "lines", "unknown",
                     json_text(reached->lines_unknown), "files", files, "required", required);
}

/* Fills `number` if the value is a whole one from `least` to `most`. */
static bool read_number(const json_t *stored, int64_t least, int64_t most, int64_t *number) {
    *number = json_integer_value(stored);
    return json_is_integer(stored) && *number >= least && *number <= most;
}

static bool read_sightings(const json_t *seen, sightings *values) {
    for (int ending = 0; ending < ENDING_COUNT; ending++) {
        const json_t *list = json_object_get(seen, SIDE_NAMES[ending]);
        if (list && !json_is_array(list)) {
            return false;
        }
        for (size_t i = 0; i < json_array_size(list); i++) {
            int64_t value = 0;
            if (!read_number(json_array_get(list, i), 0, INT64_MAX, &value)) {
                return false;
            }
            interval *ends = &values->seen[ending][boundary_zone(value)];
            *ends = interval_around(*ends, (interval){value, value});
        }
    }
    return json_is_object(seen);
}

static bool read_quantity(json_t *stored, boundary *reached) {
    const char *name = NULL;
    json_t *allowed = NULL;
    json_t *seen = NULL;
    if (json_unpack(stored, "{sssoso}", "name", &name, "allowed", &allowed, "seen", &seen)) {
        return false;
    }
    quantity_record *measured = boundary_add_quantity(reached, name);
    interval *ends = &measured->allowed;
    *ends = json_is_null(allowed) ? NO_VALUE : ANY_VALUE;
    return (json_is_null(allowed) || read_number(json_array_get(allowed, 0), 0, INT64_MAX, &ends->least)) &&
           (json_array_size(allowed) < 2 ||
            read_number(json_array_get(allowed, 1), ends->least, INT64_MAX, &ends->most)) &&
           read_sightings(seen, &measured->values);
}

static bool read_lines(const json_t *stored, bool ran, const char *function, file_record *file) {
    for (size_t i = 0; i < json_array_size(stored); i++) {
        const json_t *line = json_array_get(stored, i);
        const char *text = ran ? "" : json_string_value(json_array_get(line, 1));
        int64_t number = 0;
        if (!text || !read_number(ran ? line : json_array_get(line, 0), 1, INT_MAX, &number)) {
            return false;
        }
        file_add_line(file, (line_record){(int)number, ran, function, text});
    }
    return json_is_array(stored);
}

static bool read_file(json_t *stored, boundary *reached) {
    const char *path = NULL;
    const char *digest = NULL;
    json_t *functions = NULL;
    if (json_unpack(stored, "{ssssso}", "path", &path, "digest", &digest, "functions", &functions)) {
        return false;
    }
    file_record *file = boundary_add_file(reached, path, digest);
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const char *name = NULL;
        json_t *ran = NULL;
        json_t *never = NULL;
        if (json_unpack(json_array_get(functions, i), "{sssoso}", "name", &name, "ran_lines", &ran,
                        "never_lines", &never) ||
            !read_lines(ran, true, name, file) || !read_lines(never, false, name, file)) {
            return false;
        }
    }
    return json_is_array(functions);
}

static bool read_required(json_t *stored, boundary *reached) {
    const char *row = json_string_value(json_object_get(stored, "row"));
    if (row) {
        boundary_add_required(reached, row);
    }
    return row;
}

static bool read_each(const json_t *list, bool (*read_one)(json_t *, boundary *), boundary *reached) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!read_one(json_array_get(list, i), reached)) {
            return false;
        }
    }
    return json_is_array(list);
}

boundary *boundary_from_json(const json_t *stored, GError **error) {
    const json_int_t version = json_integer_value(json_object_get(stored, "version"));
    if (version > BOUNDARY_VERSION) {
        fail(error, "a boundary report has version %lld, and this brink reads up to %d: use a newer brink",
             version, BOUNDARY_VERSION);
        return NULL;
    }
    const char *name = json_string_value(json_object_get(stored, "target"));
    const char *digest = json_string_value(json_object_get(stored, "digest"));
    const json_t *lines = json_object_get(stored, "lines");
    g_autoptr(boundary) reached = version > 0 && name && digest ? boundary_new(name, digest) : NULL;
    if (!reached || !read_each(json_object_get(stored, "quantities"), read_quantity, reached) ||
        !read_each(json_object_get(lines, "files"), read_file, reached) ||
        !read_each(json_object_get(stored, "required"), read_required, reached)) {
        fail(error, "a boundary report is damaged: run its campaign again");
        return NULL;
    }
    reached->is_resumed = json_is_true(json_object_get(stored, "resumed"));
    reached->lines_unknown = g_strdup(json_string_value(json_object_get(lines, "unknown")));
    return g_steal_pointer(&reached);
}
