/* Keeps the record of the run in this process. */
#include "report/record.h"

#include "base/folder.h"
#include "base/interrupt.h"
#include "report/results.h"

#include <errno.h>

struct record {
    char *folder;
    json_t *results;
    json_t *run; /* the only one in `results` */
    int64_t started;
};

static void record_free(record *kept) {
    json_decref(kept->results);
    g_free(kept->folder);
    g_free(kept);
}

static json_t *describe_run(const char *command, const char *device_name) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    json_t *run = json_object();
    json_take_text(run, "id", g_uuid_string_random());
    json_set_text(run, "brink", BRINK_VERSION);
    json_set_text(run, "command", command);
    json_set_text(run, "on", device_name);
    json_take_text(run, "started", g_date_time_format(now, "%FT%TZ"));
    json_set_text(run, "state", "unfinished");
    return run;
}

record *record_begin(const char *folder, const char *command, const char *device_name, GError **error) {
    results_set_aside(folder);
    if (!folder_make(folder)) {
        fail(error, "cannot write the folder %s (%s): choose another with --out", folder, g_strerror(errno));
        return NULL;
    }
    record *kept = g_new(record, 1);
    *kept =
        (record){g_strdup(folder), results_new(), describe_run(command, device_name), g_get_monotonic_time()};
    json_array_append_new(json_object_get(kept->results, "runs"), kept->run);
    if (!results_publish(kept->results, folder, error)) {
        record_free(kept);
        return NULL;
    }
    return kept;
}

/* The boundaries say so themselves, and another shard may yet reach the row. */
static bool misses_required_row(const json_t *results) {
    JSON_EACH(entry, results, "targets") {
        JSON_EACH(row, json_object_get(entry, "boundary"), "required") {
            if (*json_text_at(row, "unmet")) {
                return true;
            }
        }
    }
    return false;
}

/* The reports may never look better than the exit status, even where the record does not show its cause. */
static void explain_status(const record *kept, exit_status status, const GError *failure) {
    const bool untested = g_error_matches(failure, error_domain(), ERROR_NO_DEVICE);
    if (failure && !(untested && misses_required_row(kept->results))) {
        results_add_problem(kept->results, untested ? EXIT_UNTESTED : EXIT_USAGE, failure->message);
    }
    const exit_status shown = results_settle(kept->results);
    if (exit_worst(shown, status) != shown) {
        results_add_problem(kept->results, status,
                            status == EXIT_UNTESTED
                                ? "something that was asked for was not tested: the run's log says what"
                                : "the run failed: its log says why");
    }
}

bool record_end(record *kept, exit_status status, const GError *failure, GError **error) {
    if (!kept) {
        return true;
    }
    json_set_text(kept->run, "state",
                  status == EXIT_USAGE ? "failed"
                  : interrupted()      ? "interrupted"
                                       : "finished");
    json_object_set_new(kept->run, "seconds",
                        json_real((double)(g_get_monotonic_time() - kept->started) / G_USEC_PER_SEC));
    explain_status(kept, status, failure);
    const bool written = results_publish(kept->results, kept->folder, error);
    record_free(kept);
    return written;
}

static json_t *target_entry(const record *kept, const char *target_name) {
    return results_target(kept->results, target_name, json_text_at(kept->run, "on"));
}

void record_finding(record *kept, json_t *line) {
    if (kept) {
        json_set_text(line, "on", json_text_at(kept->run, "on"));
        results_add_finding(kept->results, line);
        /* If the disk is full, the run says so when it ends. */
        results_publish(kept->results, kept->folder, NULL);
    }
    json_decref(line);
}

void record_summary(record *kept, json_t *line) {
    if (kept) {
        results_add_to_target(target_entry(kept, json_text_at(line, "target")), line);
    }
    json_decref(line);
}

void record_note(record *kept, const char *target_name, const char *key, json_t *value) {
    json_auto_t *more = json_pack("{s:o}", key, value);
    if (kept) {
        results_add_to_target(target_entry(kept, target_name), more);
    }
}

void record_untested(record *kept, const char *target_name, const char *reason) {
    record_note(kept, target_name, "obstacle", json_text(reason));
}

void record_fixed(record *kept, const char *target_name, const char *entry, const char *reason) {
    if (kept) {
        json_array_append_new(json_object_get(kept->results, "fixed"),
                              json_pack("{s:o, s:o, s:o}", "target", json_text(target_name), "entry",
                                        json_text(entry), "reason", json_text(reason)));
    }
}

void record_shard(record *kept, int index, int count) {
    if (kept) {
        json_object_set_new(kept->run, "shard", json_pack("{s:i, s:i}", "index", index, "count", count));
        /* A shard that is killed must still be known by its number. */
        results_publish(kept->results, kept->folder, NULL);
    }
}

void record_gap(record *kept, const char *text) {
    if (kept) {
        results_add_problem(kept->results, EXIT_UNTESTED, text);
    }
}
