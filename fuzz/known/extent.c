/* Learns a rule, tries to refute it with cases inside it and just outside each of its terms, and learns
 * again, until the rule holds still. The cases are seeded, so with time to spare an entry comes out the same.
 */
#include "known/extent.h"

#include "base/interrupt.h"
#include "base/status.h"
#include "known/rule.h"
#include "report/describe.h"
#include "search/search.h"

enum {
    MOST_ROUNDS = 12,
    STILL_ROUNDS = 2,
    OPENING_CASES = 4000,
    CASES_A_BATCH = 400,
    CASES_A_HALVING = 6,
    UNLIKE_WITNESSES = 6,
    MOST_WITNESSES = 32
};

/* Of a card. Each costs a new context, and a line in the log of a shared machine. */
enum { MOST_FAULTS = 16 };

typedef struct {
    const extent_task *task;
    samples *seen;
    GArray *failing, *passing, *alike; /* test_case; the last have the signature and another cause */
    random_stream random;
    int64_t deadline;
    int faults, failures;
    brink_problem problem;
} survey;

static bool is_over(const survey *state) {
    return interrupted() || g_get_monotonic_time() > state->deadline || state->faults >= MOST_FAULTS;
}

static void try_case(survey *state, const test_case *tried) {
    const extent_task *task = state->task;
    verdict result;
    worker_check(task->runner, task->tested, tried, EFFORT_SAMPLE, NULL, &result);
    known_sort(task->known, task->tested, tried, &result);
    state->faults += result.worker_spent && target_is_on_card(task->tested);
    const bool is_new =
        (result.outcome == OUTCOME_FINDING || result.outcome == OUTCOME_SUSPICION) && !result.is_known;
    const bool fails = is_new && identity_is_shared(&task->failure, &result);
    if (result.outcome == OUTCOME_FINDING && result.kind == KIND_CRASH) {
        worker_retire(task->runner);
    }
    if ((fails || result.outcome == OUTCOME_PASS) && problem_from_case(tried, &state->problem, NULL)) {
        const bool is_unlike = samples_add(state->seen, &state->problem, fails);
        g_array_append_vals(fails ? state->failing : state->passing, tried, is_unlike);
        state->failures += fails;
    } else if (is_new && result.signature == task->failure.signature) {
        g_array_append_vals(state->alike, tried, 1);
    }
    if (status_due()) {
        status_show("%s: finding which cases fail alike, %u so far", task->tested->name, state->failing->len);
    }
}

/* Half the cases are made from `parents`. */
static void try_cases(survey *state, const char *conditions, const GArray *parents, int count) {
    const target *tested = state->task->tested;
    /* Where cases are slow, no one batch takes all the time. */
    const int64_t deadline = g_get_monotonic_time() + (state->deadline - g_get_monotonic_time()) / 4;
    g_autofree char *text = g_strjoin("\n", tested->precondition_text, conditions, NULL);
    g_autoptr(where) inside = is_over(state) ? NULL : where_parse(tested->op, text, NULL);
    g_autoptr(search) searcher = inside ? search_new(tested->op, inside, state->task->memory, NULL) : NULL;
    for (int i = 0; searcher && i < count && !is_over(state) &&
                    (i < CASES_A_HALVING || g_get_monotonic_time() < deadline);
         i++) {
        test_case tried =
            g_array_index(parents, test_case, i % 4 == 1 ? 0 : random_below(&state->random, parents->len));
        if (i % 2) {
            search_mutate(searcher, &state->random, &tried);
        } else {
            (i % 8 ? search_generate : search_generate_small)(searcher, &state->random, &tried);
        }
        try_case(state, &tried);
    }
}

/* A new array of those cases that are inside the rule, or outside it. */
static GArray *list_cases(survey *state, const GArray *cases, const char *text, bool inside) {
    g_autoptr(where) rule = where_parse(state->task->tested->op, text, NULL);
    g_assert(rule);
    GArray *listed = g_array_new(false, false, sizeof(test_case));
    for (unsigned i = 0; i < cases->len; i++) {
        describe_problem(&g_array_index(cases, test_case, i), &state->problem);
        g_array_append_vals(listed, &state->problem.fields, !where_broken(rule, &state->problem) == inside);
    }
    return listed;
}

/* A new string, in which the term at `opposed` is its opposite. */
static char *rule_text(const GArray *rule, int opposed) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < (int)rule->len; i++) {
        term_print(&g_array_index(rule, term, i), i == opposed, text);
    }
    return g_strstrip(g_string_free(text, false));
}

/* Halves the gap between a bound and the nearest passing case, until it is closed. */
static void close_gap(survey *state, const GArray *rule, int position) {
    const term *bound = &g_array_index(rule, term, position);
    g_autofree char *outside = rule_text(rule, position);
    const bool is_floor = bound->test.compare == COMPARE_AT_LEAST;
    int64_t fails = bound->test.values[0];
    int64_t passes = bound->passed;
    for (int64_t middle = fails / 2 + passes / 2 + (fails & passes & 1);
         bound->has_passed && MIN(fails, passes) < middle && middle < MAX(fails, passes);
         middle = fails / 2 + passes / 2 + (fails & passes & 1)) {
        g_autofree char *text =
            g_strdup_printf("%s %s%s%" G_GINT64_FORMAT " %s%s%" G_GINT64_FORMAT, outside, bound->subject,
                            is_floor ? "<=" : ">=", middle, bound->subject, is_floor ? ">" : "<", passes);
        const int before = state->failures;
        try_cases(state, text, state->failing, CASES_A_HALVING);
        *(state->failures > before ? &fails : &passes) = middle;
    }
}

static void try_to_refute(survey *state, const GArray *rule) {
    g_autofree char *inside = rule_text(rule, -1);
    for (int i = 0; i < (int)rule->len; i++) {
        g_autofree char *beside = rule_text(rule, i);
        close_gap(state, rule, i);
        try_cases(state, beside, state->failing, CASES_A_BATCH);
    }
    try_cases(state, inside, state->failing, CASES_A_BATCH);
    try_cases(state, "", state->failing, CASES_A_BATCH);
}

/* A blamed line says which bug it is by itself, so there the rule need only shut out what is far smaller. */
static char *settle_rule(survey *state) {
    GArray *(*learn)(const samples *) = state->task->failure.blamed.line ? rule_learn_floor : rule_learn;
    char *text = NULL;
    try_cases(state, "", state->failing, OPENING_CASES);
    for (int round = 0, still = 0;; round++) {
        g_autoptr(GArray) rule = learn(state->seen);
        g_autofree char *earlier = text;
        text = rule_text(rule, -1);
        still = g_strcmp0(text, earlier) == 0 ? still + 1 : 0;
        /* Failures outside may be another bug, or show that this one follows no sharp rule. */
        g_autoptr(GArray) outside = list_cases(state, state->failing, text, false);
        if (still >= (outside->len ? 2 : 1) * STILL_ROUNDS || round == MOST_ROUNDS || is_over(state)) {
            return text;
        }
        try_to_refute(state, rule);
        try_cases(state, "", outside, outside->len ? 2 * CASES_A_BATCH : 0);
    }
}

/* The position of the case with the most features that are not `taken` yet, or -1 if none has any. */
static int most_unlike(survey *state, const GArray *cases, const uint8_t *taken) {
    int best = -1;
    int most = 0;
    for (int i = 0; i < (int)cases->len; i++) {
        uint8_t features[FEEDBACK_SEARCH_BYTES] = {0};
        describe_problem(&g_array_index(cases, test_case, i), &state->problem);
        search_features(&state->problem, features);
        int count = 0;
        for (int j = 0; j < FEEDBACK_SEARCH_BYTES; j++) {
            count += features[j] > taken[j];
        }
        best = count > most ? i : best;
        most = MAX(most, count);
    }
    return best;
}

/* Passing cases that the rule takes in, which a second bug there would fail: first those that are most unlike
 * each other, and then any. With no blamed line they are all that would tell of one, so there are more. */
static void choose_witnesses(survey *state, const char *text, GPtrArray *witnesses) {
    g_autoptr(GArray) cases = list_cases(state, state->passing, text, true);
    const unsigned wanted = state->task->failure.blamed.line ? UNLIKE_WITNESSES : MOST_WITNESSES;
    uint8_t taken[FEEDBACK_SEARCH_BYTES] = {0};
    while (witnesses->len < wanted && cases->len) {
        const int unlike = witnesses->len < UNLIKE_WITNESSES ? most_unlike(state, cases, taken) : -1;
        const unsigned chosen =
            unlike >= 0 ? (unsigned)unlike : (unsigned)random_below(&state->random, cases->len);
        describe_problem(&g_array_index(cases, test_case, chosen), &state->problem);
        search_features(&state->problem, taken);
        g_ptr_array_add(witnesses, describe_case(&state->problem.fields));
        g_array_remove_index_fast(cases, chosen);
    }
}

bool extent_measure(const extent_task *task, known_entry *entry, char **beyond) {
    g_autofree survey *state = g_new0(survey, 1);
    const bool valid = problem_from_case(&task->failing, &state->problem, NULL);
    g_assert(valid);
    g_autoptr(samples) seen = samples_new(&state->problem);
    g_autoptr(GArray) failing = g_array_new(false, false, sizeof(test_case));
    g_autoptr(GArray) passing = g_array_new(false, false, sizeof(test_case));
    g_autoptr(GArray) alike = g_array_new(false, false, sizeof(test_case));
    *state =
        (survey){task,
                 seen,
                 g_array_append_val(failing, task->failing),
                 passing,
                 alike,
                 .deadline = g_get_monotonic_time() + (int64_t)(MIN(task->seconds, 3e9) * G_USEC_PER_SEC)};
    g_autofree char *text = settle_rule(state);
    choose_witnesses(state, text, entry->passing);
    g_autoptr(GArray) outside = list_cases(state, state->failing, text, false);
    g_array_append_vals(alike, outside->data, outside->len);
    *beyond = alike->len ? describe_case(&g_array_index(alike, test_case, 0)) : NULL;
    /* With no rule and no line to go by, only a bug that nearly every case shows may claim them all. */
    const bool is_everywhere = failing->len >= CASES_A_BATCH && failing->len >= 10 * passing->len;
    entry->where = *text                                         ? g_steal_pointer(&text)
                   : !task->failure.blamed.line && is_everywhere ? g_strdup(KNOWN_ALWAYS)
                                                                 : NULL;
    if (!entry->where && !task->failure.blamed.line) {
        g_ptr_array_set_size(entry->passing, 0);
        *beyond =
            *beyond || failing->len == 1 ? *beyond : describe_case(&g_array_index(failing, test_case, 1));
    }
    return !is_over(state);
}
