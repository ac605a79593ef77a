/* Works out a record's verdict from its facts alone, so that merged shards get the exit status that one
 * campaign would have had: what one shard left untested, another may have tested. */
#include "boundary/require.h"
#include "report/forms.h"
#include "report/results.h"

#include <inttypes.h>

static int compare_members(const void *left, const void *right, void *keys) {
    for (const char *const *key = keys; *key; key++) {
        const int order =
            strcmp(json_text_at(*(json_t *const *)left, *key), json_text_at(*(json_t *const *)right, *key));
        if (order) {
            return order;
        }
    }
    return 0;
}

static void sort_by(json_t *results, const char *key, const char *const *members) {
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    JSON_EACH(element, results, key) {
        g_ptr_array_add(elements, element);
    }
    g_ptr_array_sort_with_data(elements, compare_members, (void *)members);
    json_t *sorted = json_array();
    for (unsigned i = 0; i < elements->len; i++) {
        json_array_append(sorted, elements->pdata[i]);
    }
    json_object_set_new(results, key, sorted);
}

/* A finding is not fixed while any run still sees it. Its entry is in the known findings, or is its name. */
static void drop_unfixed(json_t *results) {
    json_t *kept = json_array();
    JSON_EACH(fixed, results, "fixed") {
        bool seen = false;
        JSON_EACH(found, results, "findings") {
            seen |= json_is_at(json_object_get(found, "known"), "entry", json_text_at(fixed, "entry")) ||
                    json_is_at(found, "name", json_text_at(fixed, "entry"));
        }
        if (!seen) {
            json_array_append(kept, fixed);
        }
    }
    json_object_set_new(results, "fixed", kept);
}

static exit_status settle_target(const json_t *results, json_t *entry) {
    const char *name = json_text_at(entry, "target");
    summary total = json_to_summary(entry);
    total.findings = total.known = total.fixed = 0;
    JSON_EACH(found, results, "findings") {
        total.findings += json_is_at(found, "target", name);
        total.known += json_is_at(found, "target", name) && json_is_at(found, "status", "known");
    }
    JSON_EACH(fixed, results, "fixed") {
        total.fixed += json_is_at(fixed, "target", name);
    }
    const bool has_new = total.findings > total.known;
    /* The findings became known after the run, which took their cases for a test. */
    if (total.known && !has_new) {
        summary_excuse_failures(&total);
    }
    results_set_counts(entry, &total);
    const char *obstacle = json_text_at(entry, "obstacle");
    if (*obstacle) {
        json_take_text(entry, "untested", g_strconcat("was not tested: ", obstacle, NULL));
    } else {
        const bool judged = *json_text_at(entry, "due") && !has_new;
        json_set_text(entry, "untested",
                      judged ? summary_shortfall(&total, json_is_at(entry, "due", "giant")) : NULL);
    }
    return has_new ? EXIT_FINDINGS : *json_text_at(entry, "untested") ? EXIT_UNTESTED : EXIT_CLEAN;
}

static void add_unmet(json_t *unmet, const char *sentence) {
    json_array_append_new(unmet, json_text(sentence));
}

static void check_requirements(const json_t *results, json_t *unmet) {
    g_autoptr(GPtrArray) boundaries = g_ptr_array_new_with_free_func((GDestroyNotify)boundary_free);
    JSON_EACH(entry, results, "targets") {
        const json_t *stored = json_object_get(entry, "boundary");
        boundary *reached =
            json_array_size(json_object_get(stored, "required")) ? boundary_from_json(stored, NULL) : NULL;
        if (reached) {
            g_ptr_array_add(boundaries, reached);
        }
    }
    g_auto(GStrv) sentences = require_unmet(boundaries);
    for (GStrv sentence = sentences; *sentence; sentence++) {
        add_unmet(unmet, *sentence);
    }
}

/* One shard by itself is a campaign, but a merge stands for them all. */
static void check_shards(const json_t *results, json_t *unmet) {
    if (!json_is_true(json_object_get(results, "merged"))) {
        return;
    }
    g_autoptr(GHashTable) present = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    int64_t count = 0;
    JSON_EACH(run, results, "runs") {
        count = MAX(count, json_count_at(json_object_get(run, "shard"), "count"));
    }
    /* A shard of a smaller array does not stand in for one of this. */
    JSON_EACH(run, results, "runs") {
        const json_t *shard = json_object_get(run, "shard");
        if (count && json_count_at(shard, "count") == count) {
            g_hash_table_add(present, g_strdup_printf("%" PRId64, json_count_at(shard, "index")));
        }
    }
    if (g_hash_table_size(present) < count) {
        g_autofree char *sentence =
            g_strdup_printf("only %u of %" PRId64 " shards are here: merge the folders of all",
                            g_hash_table_size(present), count);
        add_unmet(unmet, sentence);
    }
}

bool results_run_ended(const json_t *run) {
    return json_is_at(run, "state", "finished") || json_is_at(run, "state", "interrupted");
}

static exit_status settle_runs(const json_t *results) {
    exit_status status = EXIT_CLEAN;
    JSON_EACH(run, results, "runs") {
        status = exit_worst(status, results_run_ended(run) ? EXIT_CLEAN : EXIT_UNTESTED);
    }
    JSON_EACH(problem, results, "problems") {
        const int64_t given = json_count_at(problem, "status");
        status = exit_worst(status, given == EXIT_FINDINGS || given == EXIT_UNTESTED ? (exit_status)given
                                                                                     : EXIT_USAGE);
    }
    return status;
}

exit_status results_settle(json_t *results) {
    sort_by(results, "findings", (const char *[]){"target", "site", "name", "status", NULL});
    drop_unfixed(results);
    JSON_EACH(found, results, "findings") {
        results_target(results, json_text_at(found, "target"), json_text_at(found, "on"));
    }
    sort_by(results, "targets", (const char *[]){"target", "on", NULL});
    exit_status status = settle_runs(results);
    bool tested = false;
    JSON_EACH(entry, results, "targets") {
        status = exit_worst(status, settle_target(results, entry));
        const summary total = json_to_summary(entry);
        tested |= summary_is_conclusive(&total);
    }
    json_t *unmet = json_array();
    check_requirements(results, unmet);
    check_shards(results, unmet);
    if (status == EXIT_CLEAN && !tested) {
        add_unmet(unmet, "no case was conclusive");
    }
    status = exit_worst(status, json_array_size(unmet) ? EXIT_UNTESTED : EXIT_CLEAN);
    json_object_set_new(results, "unmet", unmet);
    json_object_set_new(results, "status", json_integer(status));
    return status;
}
