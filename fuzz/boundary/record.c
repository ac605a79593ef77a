/* Keeps a boundary's records in order, merges them, and reads the state of a side from them. */
#include "boundary/record.h"

enum { MOST_STRETCHES_NAMED = 6 };

const char *const SIDE_NAMES[] = {"failed",  "passed",        "declined", "inconclusive",
                                  "skipped", "never-reached", "ruled-out"};

void sightings_clear(sightings *cleared) {
    for (int ending = 0; ending < ENDING_COUNT; ending++) {
        for (int zone = 0; zone < ZONE_COUNT; zone++) {
            cleared->seen[ending][zone] = NO_VALUE;
        }
    }
}

void sightings_merge(sightings *total, const sightings *part) {
    for (int ending = 0; ending < ENDING_COUNT; ending++) {
        for (int zone = 0; zone < ZONE_COUNT; zone++) {
            /* A job that was ended between its two stores has left one end only. */
            if (!interval_is_empty(part->seen[ending][zone])) {
                total->seen[ending][zone] =
                    interval_around(total->seen[ending][zone], part->seen[ending][zone]);
            }
        }
    }
}

static int64_t nearest_seen(const interval seen[ZONE_COUNT], int64_t edge, bool upward) {
    for (int i = 0; i < ZONE_COUNT; i++) {
        const interval values = seen[upward ? i : ZONE_COUNT - 1 - i];
        if (interval_is_empty(values)) {
            continue;
        }
        if (upward && values.most >= edge) {
            return values.least >= edge ? values.least : values.most;
        }
        if (!upward && values.least <= edge) {
            return values.most <= edge ? values.most : values.least;
        }
    }
    return -1;
}

side quantity_side(const quantity_record *measured, int64_t edge, bool upward) {
    const int64_t passed = nearest_seen(measured->values.seen[SIDE_PASSED], edge, upward);
    const int64_t failed = nearest_seen(measured->values.seen[SIDE_FAILED], edge, upward);
    if (passed >= 0 && (failed < 0 || (upward ? passed < failed : passed > failed))) {
        return (side){SIDE_PASSED, passed};
    }
    for (side_state state = SIDE_FAILED; state < SIDE_NEVER_REACHED; state++) {
        const int64_t nearest = nearest_seen(measured->values.seen[state], edge, upward);
        if (nearest >= 0) {
            return (side){state, nearest};
        }
    }
    const interval asked = upward ? (interval){edge, INT64_MAX} : (interval){0, edge};
    const bool allowed = !interval_is_empty(interval_common(measured->allowed, asked));
    return (side){allowed ? SIDE_NEVER_REACHED : SIDE_RULED_OUT, -1};
}

static void clear_quantity(void *cleared) {
    g_free(((quantity_record *)cleared)->name);
}

static void free_file(void *freed) {
    file_record *file = freed;
    g_free(file->path);
    g_free(file->digest);
    g_array_unref(file->lines);
    g_free(file);
}

boundary *boundary_new(const char *target_name, const char *digest) {
    boundary *made = g_new(boundary, 1);
    *made = (boundary){.target = g_strdup(target_name),
                       .digest = g_strdup(digest),
                       .quantities = g_array_new(false, false, sizeof(quantity_record)),
                       .files = g_ptr_array_new_with_free_func(free_file),
                       .required = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(made->quantities, clear_quantity);
    return made;
}

void boundary_free(boundary *reached) {
    if (reached) {
        g_free(reached->target);
        g_free(reached->digest);
        g_array_unref(reached->quantities);
        g_free(reached->lines_unknown);
        g_ptr_array_unref(reached->files);
        g_ptr_array_unref(reached->required);
        g_free(reached);
    }
}

quantity_record *boundary_find_quantity(const boundary *reached, const char *name) {
    for (unsigned i = 0; i < reached->quantities->len; i++) {
        quantity_record *measured = &g_array_index(reached->quantities, quantity_record, i);
        if (g_ascii_strcasecmp(measured->name, name) == 0) {
            return measured;
        }
    }
    return NULL;
}

quantity_record *boundary_add_quantity(boundary *reached, const char *name) {
    if (!boundary_find_quantity(reached, name)) {
        quantity_record added = {.name = g_strdup(name), .allowed = NO_VALUE};
        sightings_clear(&added.values);
        g_array_append_val(reached->quantities, added);
    }
    return boundary_find_quantity(reached, name);
}

static const char *past_folders(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* Shards may have been run from different folders, so a file is known by its name and its contents. */
static file_record *find_file(const boundary *reached, const char *path, const char *digest) {
    for (unsigned i = 0; i < reached->files->len; i++) {
        file_record *file = reached->files->pdata[i];
        if (g_str_equal(file->digest, digest) && g_str_equal(past_folders(file->path), past_folders(path))) {
            return file;
        }
    }
    return NULL;
}

file_record *boundary_add_file(boundary *reached, const char *path, const char *digest) {
    file_record *file = find_file(reached, path, digest);
    if (!file) {
        file = g_new(file_record, 1);
        *file =
            (file_record){g_strdup(path), g_strdup(digest), g_array_new(false, false, sizeof(line_record))};
        int place = (int)reached->files->len;
        while (place > 0 && strcmp(((file_record *)reached->files->pdata[place - 1])->path, path) > 0) {
            place--;
        }
        g_ptr_array_insert(reached->files, place, file);
    }
    return file;
}

void boundary_add_required(boundary *reached, const char *row) {
    if (!g_ptr_array_find_with_equal_func(reached->required, row, g_str_equal, NULL)) {
        g_ptr_array_add(reached->required, g_strdup(row));
    }
}

void file_add_line(file_record *file, line_record added) {
    unsigned place = 0;
    for (unsigned end = file->lines->len; place < end;) {
        const unsigned middle = place + (end - place) / 2;
        if (g_array_index(file->lines, line_record, middle).number < added.number) {
            place = middle + 1;
        } else {
            end = middle;
        }
    }
    if (place < file->lines->len && g_array_index(file->lines, line_record, place).number == added.number) {
        g_array_index(file->lines, line_record, place).ran |= added.ran;
        return;
    }
    added.function = g_intern_string(added.function);
    added.text = g_intern_string(added.ran ? "" : added.text);
    g_array_insert_val(file->lines, place, added);
}

unsigned file_stretch_end(const file_record *file, unsigned first) {
    const line_record *lines = (const line_record *)file->lines->data;
    unsigned end = first + 1;
    while (end < file->lines->len && lines[end].ran == lines[first].ran &&
           lines[end].function == lines[first].function) {
        end++;
    }
    return end;
}

char *file_describe_unrun(const file_record *file, interval numbers, const char *function) {
    const line_record *lines = (const line_record *)file->lines->data;
    GString *text = g_string_new(NULL);
    int stretches = 0;
    unsigned unnamed = 0;
    for (unsigned first = 0, end = 0; first < file->lines->len; first = end) {
        end = file_stretch_end(file, first);
        unsigned last = end - 1;
        while (first <= last && lines[first].number < numbers.least) {
            first++;
        }
        while (last > first && lines[last].number > numbers.most) {
            last--;
        }
        if (first > last || lines[first].number > numbers.most || lines[first].ran ||
            (function && lines[first].function != function)) {
            continue;
        }
        if (stretches++ >= MOST_STRETCHES_NAMED) {
            unnamed += last - first + 1;
            continue;
        }
        g_string_append_printf(text, "%s%d", text->len ? ", " : "", lines[first].number);
        if (last > first) {
            g_string_append_printf(text, "-%d", lines[last].number);
        }
    }
    if (unnamed) {
        g_string_append_printf(text, " and %u more", unnamed);
    }
    return g_string_free(text, false);
}

static bool is_of_other_code(const boundary *total, const boundary *later) {
    if (*total->digest && *later->digest && !g_str_equal(total->digest, later->digest)) {
        return true;
    }
    for (unsigned i = 0; i < later->files->len; i++) {
        const file_record *file = later->files->pdata[i];
        for (unsigned j = 0; j < total->files->len && !find_file(total, file->path, file->digest); j++) {
            const file_record *earlier = total->files->pdata[j];
            if (g_str_equal(past_folders(earlier->path), past_folders(file->path)) &&
                !find_file(later, earlier->path, earlier->digest)) {
                return true;
            }
        }
    }
    return false;
}

void boundary_merge(boundary *total, const boundary *later) {
    if (is_of_other_code(total, later)) {
        total->is_resumed = false;
        g_array_set_size(total->quantities, 0);
        g_ptr_array_set_size(total->files, 0);
        g_free(total->lines_unknown);
        total->lines_unknown = g_strdup(later->lines_unknown);
    }
    total->is_resumed |= later->is_resumed;
    if (*later->digest) {
        g_free(total->digest);
        total->digest = g_strdup(later->digest);
    }
    for (unsigned i = 0; i < later->quantities->len; i++) {
        const quantity_record *part = &g_array_index(later->quantities, quantity_record, i);
        quantity_record *sum = boundary_add_quantity(total, part->name);
        sum->allowed = interval_around(sum->allowed, part->allowed);
        sightings_merge(&sum->values, &part->values);
    }
    if (!later->lines_unknown) {
        g_clear_pointer(&total->lines_unknown, g_free);
    }
    for (unsigned i = 0; i < later->files->len; i++) {
        const file_record *part = later->files->pdata[i];
        file_record *sum = boundary_add_file(total, part->path, part->digest);
        for (unsigned j = 0; j < part->lines->len; j++) {
            file_add_line(sum, g_array_index(part->lines, line_record, j));
        }
    }
    for (unsigned i = 0; i < later->required->len; i++) {
        boundary_add_required(total, later->required->pdata[i]);
    }
}

void boundary_resume(boundary *total, const boundary *earlier) {
    if (!is_of_other_code(total, earlier)) {
        boundary_merge(total, earlier);
        total->is_resumed = true;
    }
}
