/* The file is schedule.json: {"version": 1, "targets": {NAME: {"quiet_seconds": S}}}. */
#include "campaign/history.h"

#include "campaign/store.h"

enum { HISTORY_VERSION = 1 };

static char *path_in(const char *folder) {
    return g_build_filename(folder, "schedule.json", NULL);
}

json_t *history_read(const char *folder) {
    g_autofree char *path = path_in(folder);
    json_auto_t *file = json_load_file(path, 0, NULL);
    json_t *targets = json_object_get(file, "targets");
    const bool is_ours = json_integer_value(json_object_get(file, "version")) == HISTORY_VERSION;
    return is_ours && json_is_object(targets) ? json_incref(targets) : json_object();
}

bool history_write(const json_t *history, const char *folder, GError **error) {
    json_auto_t *file = json_pack("{si sO}", "version", HISTORY_VERSION, "targets", history);
    g_autofree char *text = json_dumps(file, JSON_INDENT(1) | JSON_SORT_KEYS | JSON_REAL_PRECISION(6));
    g_autofree char *whole = g_strconcat(text, "\n", NULL);
    g_autofree char *path = path_in(folder);
    return store_write(folder, path, whole, error);
}

double history_quiet(const json_t *history, const target *tested) {
    g_autofree char *name = store_name(tested);
    const double seconds =
        json_number_value(json_object_get(json_object_get(history, name), "quiet_seconds"));
    return MAX(seconds, 0);
}

void history_set_quiet(json_t *history, const target *tested, double seconds) {
    g_autofree char *name = store_name(tested);
    json_object_set_new(history, name, json_pack("{sf}", "quiet_seconds", seconds));
}
