/* All cases share one worker, and a finding is seen again in a fresh one, so that a case has the same verdict
 * here as it has alone. */
#include "cli/session.h"

#include "base/interrupt.h"
#include "base/status.h"
#include "campaign/proof.h"
#include "report/describe.h"

/* How many more cases are named when they fail as one already did, or reach no conclusion. */
enum { MOST_NOTES = 20 };

enum { GUARD_TRIES = 32 };

typedef struct {
    summary total;
    GHashTable *signatures;
    bool lacks_device;
    int notes;
    test_case declined; /* the last one that was */
} target_record;

struct session {
    const invocation *given;
    bool talkative;
    const known_file *known;
    worker *runner;
    GHashTable *records;
};

static void free_record(void *freed) {
    g_hash_table_unref(((target_record *)freed)->signatures);
    g_free(freed);
}

session *session_new(const invocation *given, const GPtrArray *targets, bool talkative) {
    worker_options running = given->running;
    running.quiet = !talkative;
    session *checks = g_new(session, 1);
    *checks = (session){given, talkative, NULL, worker_new(&running),
                        g_hash_table_new_full(NULL, NULL, NULL, free_record)};
    for (unsigned i = 0; i < targets->len; i++) {
        target_record *record = g_new0(target_record, 1);
        record->total.target = ((const target *)targets->pdata[i])->name;
        record->signatures = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
        g_hash_table_insert(checks->records, targets->pdata[i], record);
    }
    return checks;
}

void session_free(session *checks) {
    worker_free(checks->runner);
    g_hash_table_unref(checks->records);
    g_free(checks);
}

const summary *session_summary(const session *checks, const target *tested) {
    return &((const target_record *)g_hash_table_lookup(checks->records, tested))->total;
}

bool session_lacks_device(const session *checks, const target *tested) {
    return ((const target_record *)g_hash_table_lookup(checks->records, tested))->lacks_device;
}

static bool is_repeated(const target_record *record, const verdict *result) {
    return result->outcome == OUTCOME_FINDING &&
           g_hash_table_contains(record->signatures, &result->signature);
}

static void settle(const session *checks, const target_record *record, const target *tested,
                   const test_case *ran, verdict *result) {
    const bool fresh = worker_is_fresh(checks->runner);
    worker_check(checks->runner, tested, ran, checks->given->effort, NULL, result);
    known_sort(checks->known, tested, ran, result);
    if (result->outcome == OUTCOME_SUSPICION ||
        (result->outcome == OUTCOME_FINDING && !fresh && !result->is_known && !is_repeated(record, result))) {
        proof_see_again(checks->runner, tested, ran, checks->given->effort, result);
        known_sort(checks->known, tested, ran, result);
    }
    if (result->outcome == OUTCOME_FINDING && result->kind == KIND_CRASH) {
        worker_retire(checks->runner);
    }
}

static void tell(const session *checks, target_record *record, const target *tested, const test_case *ran,
                 const verdict *result, const char *label) {
    const bool repeated = is_repeated(record, result);
    if (result->outcome == OUTCOME_FINDING && !repeated) {
        g_hash_table_add(record->signatures, g_memdup2(&result->signature, sizeof result->signature));
        record->total.findings++;
    } else if (!checks->talkative) {
        const bool notable = result->outcome != OUTCOME_PASS && result->outcome != OUTCOME_DECLINED;
        if (notable && record->notes < MOST_NOTES) {
            status_note("%s: %s on %s: %s%s", label,
                        repeated ? "a finding again" : outcome_name(result->outcome), tested->name,
                        result->reason, ++record->notes == MOST_NOTES ? " (no more are named)" : "");
        }
        return;
    }
    status_clear();
    report_verdict(&checks->given->out, tested, ran, result, label);
}

bool session_check(session *checks, const target *tested, const test_case *ran, const char *label,
                   GError **error) {
    target_record *record = g_hash_table_lookup(checks->records, tested);
    if (record->lacks_device) {
        return true;
    }
    const int64_t started = g_get_monotonic_time();
    verdict result;
    settle(checks, record, tested, ran, &result);
    record->total.seconds += (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    if (result.outcome == OUTCOME_NO_DEVICE) {
        status_note("%s: %s", tested->name, result.reason);
        record->lacks_device = true;
        return true;
    }
    if (!worker_could_run(tested, &result, error)) {
        return false;
    }
    if (result.outcome == OUTCOME_DECLINED) {
        case_copy(&record->declined, ran);
    }
    if (!result.is_known) {
        tell(checks, record, tested, ran, &result, label);
    }
    /* Just this case was asked for, so it has been tested even if what it shows is known. */
    result.is_known = false;
    summary_count(&record->total, &result);
    return !interrupted() || fail_untested(error, "interrupted before the end");
}

bool session_use_known(session *checks, known_file *known, const target *tested, GError **error) {
    target_record *record = g_hash_table_lookup(checks->records, tested);
    checks->known = known;
    /* The worker lets go of the device. */
    worker_retire(checks->runner);
    if (!known_settle(known, tested, &checks->given->running, error)) {
        return false;
    }
    known_report(known, tested, &checks->given->out, &record->total);
    g_autoptr(GArray) failures = known_new_failures(known, tested);
    for (unsigned i = 0; i < failures->len; i++) {
        if (!session_check(checks, tested, &g_array_index(failures, test_case, i), checks->given->known,
                           error)) {
            return false;
        }
    }
    return true;
}

/* A new string: the target's preconditions, and those that keep a case's choices, rank and layout. */
static char *conditions_like(const target *tested, const test_case *model) {
    brink_problem problem;
    describe_problem(model, &problem);
    GString *text = g_string_new(tested->precondition_text);
    g_string_append_printf(text, "\nrank=%d layout%s=dense",
                           array_axes(&problem.view.tensor[tested->op->main_tensor]),
                           problem_layout(&problem) == LAYOUT_DENSE ? "" : "!");
    for (int i = 0; i < tested->op->field_count; i++) {
        const field_declaration *field = &tested->op->fields[i];
        if (field->kind == FIELD_CHOICE) {
            g_string_append_printf(text, " %s=%s", field->name, field->choices[case_entry(model, i, 0)]);
        }
    }
    return g_string_free(text, false);
}

void session_try_guard(session *checks, const target *tested) {
    target_record *record = g_hash_table_lookup(checks->records, tested);
    if (!record->total.cases || record->total.declined < record->total.cases) {
        return;
    }
    g_autofree char *text = conditions_like(tested, &record->declined);
    g_autoptr(where) conditions = where_parse(tested->op, text, NULL);
    g_autoptr(search) searcher = conditions ? search_new(tested->op, conditions, 0, NULL) : NULL;
    random_stream random = {0};
    for (int i = 0; searcher && i < GUARD_TRIES && !interrupted(); i++) {
        test_case small;
        verdict result;
        search_generate_small(searcher, &random, &small);
        worker_check(checks->runner, tested, &small, EFFORT_SAMPLE, NULL, &result);
        if (result.outcome == OUTCOME_PASS && (result.values_checked || !tested->op->definition.expect)) {
            g_autofree char *passing = describe_case(&small);
            status_note(
                "%s declines every case, and passes a small one of the same sort, so it has a guard: %s",
                tested->name, passing);
            summary_count(&record->total, &result);
            return;
        }
    }
}
