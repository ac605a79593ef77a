/* A survey of the unchanged target finds the cases in which each computation passes 32 bits. Each mutant runs
 * those, and then a search of its own. It is caught by a finding on a case that the unchanged target passes.
 */
#include "canary/mutants.h"

#include "base/status.h"

enum { SURVEY_CASES_A_MUTANT_CASE = 4 };

void mutants_clear(mutation_test *test) {
    g_clear_pointer(&test->mutants, g_array_unref);
    g_clear_pointer(&test->canaries, g_ptr_array_unref);
}

static void set_all(const mutation_test *test, canary_mode mode) {
    for (unsigned i = 0; i < test->canaries->len; i++) {
        canary_set_mode(test->canaries->pdata[i], mode);
    }
}

/* Whether it stands in a function that brink calls, and the target does not. */
static bool is_declaration(const mutation_test *test, const canary *asked) {
    bool elsewhere = false;
    for (unsigned i = 0; i < test->canaries->len; i++) {
        const canary *other = test->canaries->pdata[i];
        if (g_str_equal(other->site->function, asked->site->function) &&
            g_str_equal(other->site->file, asked->site->file)) {
            if (other->tally->cases) {
                return false;
            }
            elsewhere |= other->tally->elsewhere;
        }
    }
    return elsewhere;
}

/* FATE_MISSED for one that has yet to be tried. */
static fate fate_by_survey(const canary *watched, canary_mode type) {
    const canary_tally *tally = watched->tally;
    const bool overflows = tally->overflows[type].count > 0;
    if (watched->traits & CANARY_ON_VALUES) {
        return FATE_VALUES;
    }
    if ((watched->traits & CANARY_FITS) && !overflows) {
        return FATE_PROVEN;
    }
    if (type == CANARY_AS_UNSIGNED && tally->negative) {
        return FATE_SIGNED;
    }
    return overflows       ? FATE_MISSED
           : !tally->cases ? FATE_NEVER_RAN
           : tally->blind  ? FATE_UNKNOWN
                           : FATE_SMALL;
}

/* The smallest come first: they run whole more often, and are easier to read. */
static GPtrArray *overflowing_cases(canary_overflows *seen) {
    GPtrArray *cases = g_ptr_array_new();
    const int64_t kept = MIN(seen->trusted, CANARY_SMALLEST_KEPT);
    for (int64_t i = 0; i < kept; i++) {
        int place = 0;
        for (int64_t earlier = 0; earlier < i; earlier++) {
            place += seen->elements[earlier] <= seen->elements[i];
        }
        g_ptr_array_insert(cases, place, &seen->smallest[i]);
    }
    for (int64_t i = 0; i < MIN(seen->count, CANARY_DRAWN_KEPT); i++) {
        g_ptr_array_add(cases, &seen->drawn[i]);
    }
    return cases;
}

static const char *explain_miss(const mutant *missed, const hunt_result *hunted) {
    const summary *first = &hunted->first;
    if (!missed->narrowed->tally->overflows[missed->type].trusted) {
        return "it overflows only in blocks that have read what the sample leaves unknown";
    }
    if (first->declined + first->skipped + first->inconclusive == first->cases) {
        return first->declined == first->cases ? "the target then declines each case in which it overflows"
                                               : "no case in which it overflows is then conclusive";
    }
    const bool compared = missed->narrowed->traits & CANARY_ONLY_COMPARED;
    if (hunted->whole_passes) {
        return compared ? "it is only compared, and such cases ran whole and were right, as both paths may be"
                        : "such cases ran whole and were right, so it may have no effect";
    }
    return compared ? "it is only compared, and a sample cannot see work that a wrong bound leaves out"
                    : "such cases are too large to run whole, and the sample sees no effect";
}

/* A failure of the unchanged target, on the case that the mutant failed, is left in the survey. */
static bool try_unchanged(mutation_test *test, test_case *failing, hunt_result *result, GError **error) {
    g_autoptr(GPtrArray) only = g_ptr_array_new();
    g_ptr_array_add(only, failing);
    hunt_orders orders = test->orders;
    orders.first_cases = only;
    orders.cases = 0;
    if (!hunt_run(&orders, result, error)) {
        return false;
    }
    if (result->failure.outcome == OUTCOME_FINDING) {
        test->survey.failure = result->failure;
        test->survey.failing = result->failing;
    }
    return true;
}

static bool try_mutant(mutation_test *test, mutant *tried, GError **error) {
    g_autoptr(GPtrArray) cases = overflowing_cases(&tried->narrowed->tally->overflows[tried->type]);
    hunt_orders orders = test->orders;
    orders.first_cases = cases;
    orders.cases /= SURVEY_CASES_A_MUTANT_CASE;
    orders.is_frugal = true;
    hunt_result hunted;
    canary_set_mode(tried->narrowed, tried->type);
    const bool good = hunt_run(&orders, &hunted, error);
    canary_set_mode(tried->narrowed, CANARY_ASLEEP);
    if (!good) {
        return false;
    }
    if (hunted.failure.outcome == OUTCOME_PASS) {
        const bool harmless = tried->narrowed->traits & CANARY_ONLY_LOW_BITS;
        tried->fate = harmless ? FATE_EQUIVALENT : FATE_MISSED;
        tried->reason = harmless ? NULL : explain_miss(tried, &hunted);
        tried->shown = *(const test_case *)cases->pdata[0];
        return true;
    }
    hunt_result unchanged;
    if (!try_unchanged(test, &hunted.failing, &unchanged, error)) {
        return false;
    }
    const bool proven =
        hunted.failure.outcome == OUTCOME_FINDING && unchanged.failure.outcome == OUTCOME_PASS;
    tried->fate = proven ? FATE_CAUGHT : FATE_SUSPECTED;
    tried->reason = proven ? NULL
                    : unchanged.failure.outcome != OUTCOME_PASS
                        ? "the unchanged target is suspected on the same case"
                    : hunted.out_of_time ? "the time that --confirm gives ran out"
                                         : "no run that the simulator can afford settles it";
    tried->kind = hunted.failure.kind;
    tried->shown = hunted.failing;
    return true;
}

static void list_mutants(mutation_test *test) {
    for (unsigned i = 0; i < test->canaries->len; i++) {
        const canary *watched = test->canaries->pdata[i];
        for (canary_mode type = 0; type < CANARY_TYPES && !is_declaration(test, watched); type++) {
            const mutant made = {.narrowed = watched, .type = type, .fate = fate_by_survey(watched, type)};
            g_array_append_val(test->mutants, made);
        }
    }
}

bool mutants_test(mutation_test *test, GError **error) {
    const int64_t started = g_get_monotonic_time();
    const target *tested = test->orders.tested;
    test->canaries = canaries_of(tested);
    test->mutants = g_array_new(false, false, sizeof(mutant));
    set_all(test, CANARY_WATCHED);
    bool good = hunt_run(&test->orders, &test->survey, error);
    set_all(test, CANARY_ASLEEP);
    list_mutants(test);
    for (unsigned i = 0; good && i < test->mutants->len && test->survey.failure.outcome != OUTCOME_FINDING;
         i++) {
        mutant *next = &g_array_index(test->mutants, mutant, i);
        if (status_due()) {
            status_show("%s: narrowing %u of %u", tested->name, i + 1, test->mutants->len);
        }
        good = next->fate != FATE_MISSED || try_mutant(test, next, error);
        test->counts[next->fate]++;
    }
    status_clear();
    if (test->survey.failure.outcome == OUTCOME_FINDING) {
        g_array_set_size(test->mutants, 0);
        memset(test->counts, 0, sizeof test->counts);
    }
    test->seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    return good;
}
