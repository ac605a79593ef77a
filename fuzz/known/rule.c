/* A rule grows by the term that does most to raise the share of failing cases among those allowed, and every
 * term holds for one chosen case. So a second bug with another trigger falls outside. But a bug that strikes
 * now and then, as rounding does, would get a rule for each of its cases; it gets one wide rule instead. */
#include "known/rule.h"

enum { MOST_TERMS = 5, MOST_BUGS = 4, LARGE_SIZE = 1 << 15, FLOOR_LEAST = 1 << 24, FLOOR_MARGIN_BITS = 8 };

/* A gain of 8 is as much as shutting out 8 passing cases and no failing one, which chance seldom does. */
static const double CONVINCING_GAIN = 8;

/* Of all failing cases, for a sharp rule to stand for a bug when the rest follow none. */
static const double LARGE_SHARE = 0.2;

/* Failing cases, without which a floor could not be trusted. */
static const double FLOOR_SAMPLES = 200;

/* Tiles are mostly powers of two, or a small multiple of one. */
static const int64_t moduli[] = {2,    4,    8, 16, 32, 64, 128, 256, 512, 1024, 2048,
                                 4096, 8192, 3, 5,  7,  96, 192, 384, 768, 100,  1000};

/* What one rule is learnt from. */
typedef struct {
    const samples *seen;
    const bool *is_explained; /* for each row: a failing case that is another bug's */
    unsigned chosen;          /* the row for which every term holds */
    bool is_wide;             /* no term may shut out a failing case */
} lesson;

typedef struct {
    int64_t value;
    bool fails;
} point;

typedef struct {
    double failing, passing;
} headcount;

static void count_point(headcount *count, const point *counted) {
    count->failing += counted->fails;
    count->passing += !counted->fails;
}

static double failing_share(headcount count) {
    return count.failing / (count.failing + count.passing);
}

static int compare_points(const void *a, const void *b) {
    const int64_t first = ((const point *)a)->value;
    const int64_t second = ((const point *)b)->value;
    return (first > second) - (first < second);
}

/* Whether all terms but `skipped` hold. */
static bool rule_allows(const samples *seen, const GArray *rule, int skipped, unsigned row) {
    for (int i = 0; i < (int)rule->len; i++) {
        const term *tested = &g_array_index(rule, term, i);
        if (i != skipped && !term_allows(tested, sample_value(seen, row, tested->column))) {
            return false;
        }
    }
    return true;
}

/* One column, in order, of the cases that all terms but `skipped` allow. */
static GArray *list_points(const lesson *from, const GArray *rule, int skipped, int column) {
    GArray *points = g_array_new(false, false, sizeof(point));
    for (unsigned row = 0; row < from->seen->fails->len; row++) {
        if (!from->is_explained[row] && rule_allows(from->seen, rule, skipped, row)) {
            const point added = {sample_value(from->seen, row, column), sample_fails(from->seen, row)};
            g_array_append_val(points, added);
        }
    }
    g_array_sort(points, compare_points);
    return points;
}

/* Of the points that a term allows, or with `inside` false of the others. NULL allows all. */
static headcount count_points(const GArray *points, const term *tested, bool inside) {
    headcount count = {0};
    for (unsigned i = 0; i < points->len; i++) {
        const point *next = &g_array_index(points, point, i);
        if (!tested || term_allows(tested, next->value) == inside) {
            count_point(&count, next);
        }
    }
    return count;
}

static term make_term(term subject, comparison compare, int64_t modulus, int64_t value) {
    subject.test.compare = compare;
    subject.test.modulus = modulus;
    subject.test.values[0] = value;
    return subject;
}

typedef struct {
    bool is_wide;
    headcount before;
    term best;
    double gain;
} contest;

/* Where the samples cannot tell two bounds apart, one at a power of two is the likelier. */
static void enter(contest *held, const term *entered, headcount after) {
    const int64_t bound = entered->test.values[0];
    const bool is_on_limit =
        entered->test.compare == COMPARE_AT_LEAST && bound >= LARGE_SIZE &&
        __builtin_clzll(bound - bound / 64) != __builtin_clzll((uint64_t)bound + bound / 64);
    const double gain =
        after.failing * log(failing_share(after) / failing_share(held->before)) * (is_on_limit ? 1.001 : 1);
    if (gain > held->gain && (!held->is_wide || after.failing == held->before.failing)) {
        held->best = *entered;
        held->gain = gain;
    }
}

/* Each bound lies on a failing case, and takes in the first one. */
static void enter_bounds(contest *held, const GArray *points, term subject, int64_t first,
                         comparison compare) {
    const int step = compare == COMPARE_AT_MOST ? 1 : -1;
    const point *all = (const point *)points->data;
    headcount after = {0};
    double failing_before = 0;
    for (int i = step > 0 ? 0 : (int)points->len - 1; i >= 0 && i < (int)points->len; i += step) {
        if (all[i].value == SAMPLE_MISSING) {
            continue;
        }
        count_point(&after, &all[i]);
        const bool is_last = i + step < 0 || i + step == (int)points->len;
        if (!is_last && all[i + step].value == all[i].value) {
            continue;
        }
        term bound = make_term(subject, compare, 0, all[i].value);
        if (after.failing > failing_before && term_allows(&bound, first)) {
            enter(held, &bound, after);
        }
        failing_before = after.failing;
    }
}

static void enter_term(contest *held, const GArray *points, term entered, int64_t first) {
    if (term_allows(&entered, first)) {
        enter(held, &entered, count_points(points, &entered, true));
    }
}

static void enter_subject(contest *held, const GArray *points, term subject, int64_t first) {
    if (subject.spelling) {
        /* A layout takes in the narrower ones. */
        const comparison same = subject.test.subject == SUBJECT_LAYOUT ? COMPARE_AT_MOST : COMPARE_AMONG;
        enter_term(held, points, make_term(subject, same, 0, first), first);
        for (int other = 0; subject.spelling->choices && subject.spelling->choices[other]; other++) {
            enter_term(held, points, make_term(subject, COMPARE_NOT_AMONG, 0, other), first);
        }
        return;
    }
    enter_bounds(held, points, subject, first, COMPARE_AT_LEAST);
    enter_bounds(held, points, subject, first, COMPARE_AT_MOST);
    enter_term(held, points, make_term(subject, COMPARE_AMONG, 0, first), first);
    for (size_t i = 0; i < G_N_ELEMENTS(moduli); i++) {
        const int64_t remainder = (first % moduli[i] + moduli[i]) % moduli[i];
        enter_term(held, points, make_term(subject, COMPARE_AMONG, moduli[i], remainder), first);
        enter_term(held, points, make_term(subject, COMPARE_NOT_AMONG, moduli[i], 0), first);
    }
}

/* With few failing cases, less evidence will do: a rule that is too narrow hides nothing. A term of a wide
 * rule must be worth the risk that a failing case lies beyond it. */
static bool add_term(const lesson *from, GArray *rule) {
    const samples *seen = from->seen;
    contest held = {.is_wide = from->is_wide};
    for (int column = 0; column < (int)seen->subjects->len; column++) {
        g_autoptr(GArray) points = list_points(from, rule, -1, column);
        held.before = count_points(points, NULL, true);
        if (held.before.passing == 0) {
            return false;
        }
        enter_subject(&held, points, g_array_index(seen->subjects, term, column),
                      sample_value(seen, from->chosen, column));
    }
    const double share = held.before.failing / CONVINCING_GAIN;
    if (held.gain <= 0 || held.gain < (from->is_wide ? share : MIN(CONVINCING_GAIN, share))) {
        return false;
    }
    g_array_append_val(rule, held.best);
    return true;
}

/* Moves a bound out over the failing cases beside it, up to the first that passes. */
static void loosen(const GArray *points, term *bound) {
    const int step = bound->test.compare == COMPARE_AT_MOST ? 1 : -1;
    const point *all = (const point *)points->data;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = step > 0 ? 0 : (int)points->len - 1; i >= 0 && i < (int)points->len; i += step) {
            if (all[i].value == SAMPLE_MISSING || term_allows(bound, all[i].value)) {
                continue;
            }
            if (pass == 0 && !all[i].fails && !bound->has_passed) {
                bound->has_passed = true;
                bound->passed = all[i].value;
            } else if (pass == 1 && all[i].value != bound->passed) {
                bound->test.values[0] = all[i].value;
            } else if (pass == 1) {
                return;
            }
        }
    }
}

/* The last failure seen is seldom the last there is, so a wide bound moves out to a power of two: the one
 * that it lies beside, or else the next but one. */
static void widen(term *bound) {
    const int64_t value = bound->test.values[0];
    if (value < 4 || value > INT64_C(1) << 60) {
        return;
    }
    const int64_t below = INT64_C(1) << (63 - __builtin_clzll(value));
    if (bound->test.compare == COMPARE_AT_LEAST) {
        bound->test.values[0] = value - below <= below / 64 ? below : below / 2;
    } else {
        bound->test.values[0] = value == below                    ? below
                                : 2 * below - value <= below / 64 ? 2 * below
                                                                  : 4 * below;
    }
}

/* Later terms may leave an earlier one nothing to do. */
static GArray *grow_rule(const lesson *from) {
    GArray *rule = g_array_new(false, false, sizeof(term));
    while (rule->len < MOST_TERMS && add_term(from, rule)) {
    }
    for (int i = 0; i < (int)rule->len; i++) {
        term *tested = &g_array_index(rule, term, i);
        g_autoptr(GArray) points = list_points(from, rule, i, tested->column);
        const bool is_bound = tested->test.compare >= COMPARE_AT_MOST && !tested->spelling;
        if (count_points(points, tested, false).passing == 0) {
            g_array_remove_index(rule, i--);
        } else if (is_bound && from->is_wide) {
            widen(tested);
        } else if (is_bound) {
            loosen(points, tested);
        }
    }
    return rule;
}

static headcount count_allowed(const lesson *from, const GArray *rule) {
    g_autoptr(GArray) points = list_points(from, rule, -1, 0);
    return count_points(points, NULL, true);
}

/* A rule that names one large size has as many failing cases as were tried there, which says nothing. */
static bool pins_size(const GArray *rule) {
    for (unsigned i = 0; i < rule->len; i++) {
        const term *tested = &g_array_index(rule, term, i);
        if (tested->test.compare == COMPARE_AMONG && !tested->spelling &&
            tested->test.values[0] >= LARGE_SIZE) {
            return true;
        }
    }
    return false;
}

static void mark_explained(const samples *seen, const GArray *rule, bool *is_explained) {
    for (unsigned row = 0; row < seen->fails->len; row++) {
        is_explained[row] |= sample_fails(seen, row) && rule_allows(seen, rule, -1, row);
    }
}

GArray *rule_learn(const samples *seen) {
    const unsigned rows = seen->fails->len;
    g_autofree bool *is_explained = g_new0(bool, rows);
    g_autofree bool *is_other = g_new0(bool, rows);
    g_autoptr(GArray) no_terms = g_array_new(false, false, sizeof(term));
    lesson from = {seen, is_explained, 0, false};
    const double failing = count_allowed(&from, no_terms).failing;
    g_autoptr(GArray) own = NULL;
    bool all_are_sharp = true;
    for (int bug = 0; bug < MOST_BUGS && from.chosen < rows; bug++) {
        g_autoptr(GArray) rule = grow_rule(&from);
        const headcount allowed = count_allowed(&from, rule);
        const bool is_sharp = allowed.passing <= allowed.failing / 100;
        const bool is_large = is_sharp && !pins_size(rule) && rule->len < MOST_TERMS - 1 &&
                              allowed.failing >= LARGE_SHARE * failing;
        if (is_large && bug == 0) {
            return g_steal_pointer(&rule);
        }
        all_are_sharp &= is_sharp;
        mark_explained(seen, rule, is_explained);
        if (is_large) {
            mark_explained(seen, rule, is_other);
        }
        own = own ? own : g_steal_pointer(&rule);
        while (from.chosen < rows && (is_explained[from.chosen] || !sample_fails(seen, from.chosen))) {
            from.chosen++;
        }
    }
    is_other[0] = false;
    return all_are_sharp && from.chosen == rows ? g_steal_pointer(&own)
                                                : grow_rule(&(lesson){seen, is_other, 0, true});
}

GArray *rule_learn_floor(const samples *seen) {
    GArray *rule = g_array_new(false, false, sizeof(term));
    g_autofree bool *is_explained = g_new0(bool, seen->fails->len);
    const lesson from = {.seen = seen, .is_explained = is_explained};
    term best = {0};
    double fewest_passing = INFINITY;
    for (int column = 0; column < (int)seen->subjects->len; column++) {
        const term *subject = &g_array_index(seen->subjects, term, column);
        g_autoptr(GArray) points = list_points(&from, rule, -1, column);
        const point *least = (const point *)points->data;
        while (!least->fails) {
            least++;
        }
        if (subject->spelling || least->value < FLOOR_LEAST ||
            count_points(points, NULL, true).failing < FLOOR_SAMPLES) {
            continue;
        }
        const int exponent = 63 - __builtin_clzll(least->value) - FLOOR_MARGIN_BITS;
        const term floor = make_term(*subject, COMPARE_AT_LEAST, 0, INT64_C(1) << exponent);
        const double passing = count_points(points, &floor, false).passing;
        /* Any floor shuts out the small cases. The loosest is the least likely to shut out a way to fail that
         * the samples lack. */
        if (passing > 0 && passing < fewest_passing) {
            best = floor;
            fewest_passing = passing;
        }
    }
    return isfinite(fewest_passing) ? g_array_append_val(rule, best) : rule;
}
