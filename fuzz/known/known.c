/* An entry's case is replayed first. The failure that it gives says where the bug is in today's source, and
 * only failures at that very place are known. So line numbers are never stored, and yet tell bugs apart. */
#include "known/known.h"

#include "base/interrupt.h"
#include "base/status.h"
#include "known/entry.h"
#include "report/json.h"

#include <xxhash.h>

/* A race on a real device may hide for a run or two. */
enum { PASSES_FOR_FIXED = 3 };

typedef enum {
    STATE_STANDS,
    STATE_FIXED,     /* its case passes, or is declined */
    STATE_CHANGED,   /* its case fails for another cause */
    STATE_SPREAD,    /* a case that passed now fails as the entry does */
    STATE_UNSETTLED, /* its case comes to no conclusion */
} entry_state;

/* An entry, as one target shows it. */
typedef struct {
    const known_entry *entry;
    const char *place; /* FILE:LINE, interned */
    const target *tested;
    entry_state state;
    where *conditions; /* NULL for all cases, or for the entry's own only */
    char *own_case;    /* as brink prints it, where the entry covers no other */
    test_case failing;
    verdict failure;
} settled_entry;

typedef struct {
    const target *tested;
    test_case ran;
    verdict result;
} met_failure;

struct known_file {
    char *path;
    GPtrArray *entries;
    GArray *settled; /* settled_entry */
    GArray *met;     /* met_failure: of any entry's cases */
};

static void clear_settled(void *cleared) {
    where_free(((settled_entry *)cleared)->conditions);
    g_free(((settled_entry *)cleared)->own_case);
}

known_file *known_new(const char *path, GPtrArray *entries) {
    known_file *known = g_new(known_file, 1);
    *known = (known_file){g_strdup(path), entries, g_array_new(false, false, sizeof(settled_entry)),
                          g_array_new(false, false, sizeof(met_failure))};
    g_array_set_clear_func(known->settled, clear_settled);
    return known;
}

known_file *known_read(const char *path, GError **error) {
    GPtrArray *entries = entries_read(path, true, NULL, error);
    return entries ? known_new(path, entries) : NULL;
}

void known_free(known_file *known) {
    if (known) {
        g_free(known->path);
        g_ptr_array_unref(known->entries);
        g_array_unref(known->settled);
        g_array_unref(known->met);
        g_free(known);
    }
}

static const char *place_of(const known_file *known, const known_entry *entry) {
    g_autofree char *place = g_strdup_printf("%s:%d", known->path, entry->line);
    return g_intern_string(place);
}

static bool is_failure(const verdict *result) {
    return result->outcome == OUTCOME_FINDING || result->outcome == OUTCOME_SUSPICION;
}

static bool is_for(const known_entry *entry, const char *target_name, const char *device_name,
                   const char *against) {
    return identity_same_name(entry->target, target_name) && identity_same_name(entry->device, device_name) &&
           identity_same_name(entry->against, against);
}

static bool read_case(const brink_operator *op, const char *text, brink_problem *problem, GError **error) {
    test_case parsed;
    return case_parse(text, strlen(text), op, &parsed, error) && problem_from_case(&parsed, problem, error);
}

static bool has_conditions(const known_entry *entry) {
    return entry->where && !identity_same_name(entry->where, KNOWN_ALWAYS);
}

static bool read_extent(settled_entry *settled, GError **error) {
    const known_entry *entry = settled->entry;
    g_autofree brink_problem *problem = g_new(brink_problem, 1);
    if (!read_case(settled->tested->op, entry->failing, problem, error)) {
        return false;
    }
    settled->failing = problem->fields;
    if (!entry->where && !entry->written.blamed) {
        settled->own_case = g_malloc(CASE_MAX_TEXT);
        case_print(&settled->failing, settled->own_case);
    }
    if (!has_conditions(entry)) {
        return true;
    }
    settled->conditions = where_parse(settled->tested->op, entry->where, error);
    const char *broken = settled->conditions ? where_broken(settled->conditions, problem) : NULL;
    return settled->conditions &&
           (!broken ||
            fail(error, "the entry's case does not meet its own `where: %s`; correct one", broken));
}

static bool covers(const settled_entry *settled, const test_case *ran, const verdict *result) {
    static brink_problem problem;
    if (settled->state != STATE_STANDS || !identity_is_shared(&settled->failure, result) ||
        !problem_from_case(ran, &problem, NULL)) {
        return false;
    }
    if (settled->own_case) {
        char text[CASE_MAX_TEXT];
        case_print(&problem.fields, text);
        return g_str_equal(text, settled->own_case);
    }
    return !settled->conditions || !where_broken(settled->conditions, &problem);
}

static const settled_entry *find_cover(const known_file *known, const target *tested, const test_case *ran,
                                       const verdict *result) {
    for (unsigned i = 0; known && is_failure(result) && i < known->settled->len; i++) {
        const settled_entry *settled = &g_array_index(known->settled, settled_entry, i);
        if (settled->tested == tested && covers(settled, ran, result)) {
            return settled;
        }
    }
    return NULL;
}

/* A failure counts only from a process that ran nothing else. A suspicion of the entry's own cause is not
 * confirmed again. */
static bool run_case(worker *runner, const settled_entry *settled, const test_case *ran, verdict *result,
                     GError **error) {
    const bool was_fresh = worker_is_fresh(runner);
    worker_check(runner, settled->tested, ran, EFFORT_SAMPLE, NULL, result);
    const bool is_in_doubt =
        result->outcome == OUTCOME_SUSPICION
            ? ran != &settled->failing || !identity_explains(&settled->entry->written, result)
            : result->outcome == OUTCOME_FINDING && !was_fresh;
    if (is_in_doubt) {
        worker_retire(runner);
        worker_check(runner, settled->tested, ran, EFFORT_CONFIRM, NULL, result);
    }
    if (is_failure(result)) {
        worker_retire(runner);
    }
    return worker_could_run(settled->tested, result, error) &&
           (!interrupted() || fail_untested(error, "interrupted before the end"));
}

static void note_failure(known_file *known, const target *tested, const test_case *ran,
                         const verdict *result) {
    const met_failure met = {tested, *ran, *result};
    g_array_append_val(known->met, met);
}

static bool try_witnesses(known_file *known, worker *runner, settled_entry *settled, GError **error) {
    const GPtrArray *passing = settled->entry->passing;
    g_autofree brink_problem *problem = g_new(brink_problem, 1);
    for (unsigned i = 0; i < passing->len; i++) {
        verdict result;
        if (!read_case(settled->tested->op, passing->pdata[i], problem, error) ||
            !run_case(runner, settled, &problem->fields, &result, error)) {
            return false;
        }
        if (result.outcome == OUTCOME_FINDING) {
            note_failure(known, settled->tested, &problem->fields, &result);
            settled->state = covers(settled, &problem->fields, &result) ? STATE_SPREAD : settled->state;
        }
    }
    return true;
}

static bool settle_entry(known_file *known, worker *runner, settled_entry *settled, GError **error) {
    verdict *result = &settled->failure;
    if (!read_extent(settled, error)) {
        return false;
    }
    for (int i = 0; i < PASSES_FOR_FIXED && result->outcome == OUTCOME_PASS; i++) {
        if (!run_case(runner, settled, &settled->failing, result, error)) {
            return false;
        }
    }
    if (result->outcome == OUTCOME_PASS || result->outcome == OUTCOME_DECLINED) {
        settled->state = STATE_FIXED;
        return true;
    }
    if (is_failure(result)) {
        note_failure(known, settled->tested, &settled->failing, result);
    }
    settled->state = !is_failure(result)                                   ? STATE_UNSETTLED
                     : identity_explains(&settled->entry->written, result) ? STATE_STANDS
                                                                           : STATE_CHANGED;
    return settled->state != STATE_STANDS || try_witnesses(known, runner, settled, error);
}

bool known_settle(known_file *known, const target *tested, const worker_options *running, GError **error) {
    /* Only a card holds a case's tensors, so elsewhere a cap on memory need not keep an entry from settling.
     */
    const worker_options options = {.patience = running->patience,
                                    .memory = target_is_on_card(tested) ? running->memory : 0,
                                    .quiet = true};
    g_autoptr(worker) runner = known ? worker_new(&options) : NULL;
    for (unsigned i = 0; known && i < known->entries->len; i++) {
        const known_entry *entry = known->entries->pdata[i];
        if (!is_for(entry, tested->name, tested->origin->device->name, known_against_name(tested))) {
            continue;
        }
        settled_entry settled = {.entry = entry, .place = place_of(known, entry), .tested = tested};
        g_autoptr(GError) cause = NULL;
        if (!settle_entry(known, runner, &settled, &cause)) {
            clear_settled(&settled);
            /* The run finds out for itself that the device is missing, or that it is interrupted. */
            return cause->code == ERROR_NO_DEVICE || fail(error, "%s: %s", settled.place, cause->message);
        }
        g_array_append_val(known->settled, settled);
    }
    return true;
}

const char *known_against_name(const target *tested) {
    return tested->against ? tested->against->name : NULL;
}

GArray *known_new_failures(const known_file *known, const target *tested) {
    GArray *cases = g_array_new(false, false, sizeof(test_case));
    for (unsigned i = 0; known && i < known->met->len; i++) {
        const met_failure *met = &g_array_index(known->met, met_failure, i);
        if (met->tested == tested && !find_cover(known, tested, &met->ran, &met->result)) {
            g_array_append_val(cases, met->ran);
        }
    }
    return cases;
}

/* It does not depend on where the entry stands in its file, so that shards and later runs agree on it. */
static void mark_known(const settled_entry *settled, verdict *result) {
    char text[CASE_MAX_TEXT];
    const size_t length = case_print(&settled->failing, text);
    result->outcome = OUTCOME_FINDING;
    result->is_known = true;
    result->signature = XXH3_64bits_withSeed(text, length, settled->failure.signature);
}

void known_sort(const known_file *known, const target *tested, const test_case *ran, verdict *result) {
    const settled_entry *settled = find_cover(known, tested, ran, result);
    if (settled) {
        mark_known(settled, result);
    }
}

const char *known_place(const known_file *known, const target *tested, const test_case *ran,
                        const verdict *result) {
    const settled_entry *settled = find_cover(known, tested, ran, result);
    return settled ? settled->place : NULL;
}

static void report_fixed_entry(const settled_entry *settled, const reporter *out) {
    const known_entry *entry = settled->entry;
    record_fixed(out->record, settled->tested->name, settled->place, entry->reason);
    if (out->json) {
        json_print(out->stream, json_pack("{s:s, s:o, s:n, s:o, s:o}", "type", "fixed", "target",
                                          json_text(settled->tested->name), "directory", "entry",
                                          json_text(settled->place), "reason", json_text(entry->reason)));
    }
    status_note("%s: fixed: the case of this known finding in %s %s; delete the entry (%s)", settled->place,
                settled->tested->name, settled->failure.outcome == OUTCOME_PASS ? "passes" : "is declined",
                entry->reason);
}

static void report_entry(const settled_entry *settled, const reporter *out, summary *total) {
    finding found = {.tested = settled->tested,
                     .failing = settled->failing,
                     .failure = settled->failure,
                     .known_entry = settled->place,
                     .known_reason = settled->entry->reason};
    status_clear();
    switch (settled->state) {
    case STATE_STANDS:
        mark_known(settled, &found.failure);
        report_finding(out, &found);
        total->findings++;
        total->known++;
        break;
    case STATE_FIXED:
        report_fixed_entry(settled, out);
        total->fixed++;
        break;
    case STATE_CHANGED:
        status_note(
            "%s: this entry covers nothing, since its case now fails for another cause, or its line was "
            "edited or repeated; if it is the same bug, replace the entry with `brink known`",
            settled->place);
        break;
    case STATE_SPREAD:
        status_note("%s: this entry covers nothing, since a case after `passes:` now fails too; look for a "
                    "second bug, or replace the entry with `brink known`",
                    settled->place);
        break;
    default:
        status_note("%s: this entry covers nothing, and may or may not be fixed, since its case is %s: %s",
                    settled->place, outcome_name(settled->failure.outcome), settled->failure.reason);
    }
}

void known_report(const known_file *known, const target *tested, const reporter *out, summary *total) {
    for (unsigned i = 0; known && i < known->settled->len; i++) {
        const settled_entry *settled = &g_array_index(known->settled, settled_entry, i);
        if (settled->tested == tested) {
            report_entry(settled, out, total);
        }
    }
}

static const char *text_in(const json_t *line, const char *key) {
    return json_string_value(json_object_get(line, key));
}

/* The blamed line of a finding, which must have a site. */
static verdict blame_in(const json_t *line) {
    verdict failure = {0};
    const char *site = text_in(line, "site");
    const char *colon = strrchr(site, ':');
    g_strlcpy(failure.blamed.file, site, MIN(sizeof failure.blamed.file, (size_t)(colon - site) + 1));
    failure.blamed.line = (int)g_ascii_strtoll(colon + 1, NULL, 10);
    g_strlcpy(failure.blamed.function, text_in(line, "function"), sizeof failure.blamed.function);
    g_strlcpy(failure.blamed.text, text_in(line, "source"), sizeof failure.blamed.text);
    return failure;
}

static bool meets_conditions(const known_entry *entry, const char *case_text) {
    g_autofree brink_problem *problem = g_new(brink_problem, 1);
    g_autoptr(where) conditions =
        read_case(NULL, case_text, problem, NULL) ? where_parse(problem->op, entry->where, NULL) : NULL;
    return conditions && !where_broken(conditions, problem);
}

/* A run with no entries took all failures with one signature for one finding. That is one bug only where a
 * line is blamed, and the line holds one expression and has no twin. */
static bool covers_line(const known_entry *entry, const json_t *line) {
    const char *case_text = text_in(line, "case");
    const bool is_own_case = identity_same_text(entry->failing, case_text);
    if (is_own_case && json_is_object(json_object_get(line, "known"))) {
        return true;
    }
    const char *site = text_in(line, "site");
    if (!case_text || !site || !strchr(site, ':') || !text_in(line, "operands") ||
        !text_in(line, "function") || !text_in(line, "source") || !entry->written.blamed ||
        entry->written.twin) {
        return false;
    }
    const verdict failure = blame_in(line);
    return identity_explains(&entry->written, &failure) &&
           (is_own_case || !has_conditions(entry) || meets_conditions(entry, case_text));
}

const char *known_match_line(const known_file *known, const json_t *line, const char **place) {
    for (unsigned i = 0; known && i < known->entries->len; i++) {
        const known_entry *entry = known->entries->pdata[i];
        /* A line names the other target as it was typed, with its file. */
        const char *against = text_in(line, "against");
        against = against && strrchr(against, ':') ? strrchr(against, ':') + 1 : against;
        if (is_for(entry, text_in(line, "target"), text_in(line, "device"), against) &&
            covers_line(entry, line)) {
            *place = place_of(known, entry);
            return entry->reason;
        }
    }
    return NULL;
}
