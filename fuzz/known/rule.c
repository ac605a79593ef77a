/* Adds, one at a time, the term that does most to raise the share of failing cases among those allowed. Every
 * term holds for the first case, so a second bug with another trigger falls outside the rule. */
#include "known/rule.h"

#include <inttypes.h>

#define MISSING INT64_MIN

enum { MOST_TERMS = 8, FLOOR_LEAST = 1 << 24, FLOOR_MARGIN_BITS = 8, FLOOR_SAMPLES = 200 };

/* A gain of 8 is as much as shutting out 8 passing cases and no failing one, which chance seldom does. */
static const double CONVINCING_GAIN = 8;

/* Tiles are mostly powers of two, or a small multiple of one. */
static const int64_t moduli[] = {2,    4,    8, 16, 32, 64, 128, 256, 512, 1024, 2048,
                                 4096, 8192, 3, 5,  7,  96, 192, 384, 768, 100,  1000};

struct samples {
    GArray *subjects; /* term: one for each column, with no comparison yet */
    GArray *values;   /* int64_t, a row for each case */
    GArray *fails;    /* bool */
};

static int64_t subject_value(const condition *subject, const brink_problem *problem) {
    int64_t value = MISSING;
    return condition_value(subject, problem, &value) ? value : MISSING;
}

G_GNUC_PRINTF(3, 4)
static void add_subject(samples *seen, const brink_problem *first, const char *format, ...) {
    static char *layouts[] = {"dense", "shifted", "strided", NULL};
    static const field_declaration layout = {.kind = FIELD_CHOICE, .choices = layouts};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const int field = operator_field(first->op, name);
    const field_declaration *spelling = g_str_equal(name, "layout") ? &layout
                                        : field >= 0                ? &first->op->fields[field]
                                                                    : NULL;
    const bool is_choice = spelling && spelling->kind == FIELD_CHOICE;
    g_autofree char *text = g_strconcat(name, "!=", is_choice ? spelling->choices[0] : "0", NULL);
    g_autoptr(where) parsed = where_parse(first->op, text, NULL);
    if (parsed && subject_value(&g_array_index(parsed->all, condition, 0), first) != MISSING) {
        term subject = {.subject = g_intern_string(name),
                        .test = g_array_index(parsed->all, condition, 0),
                        .spelling = is_choice || (spelling && spelling->kind == FIELD_REAL) ? spelling : NULL,
                        .column = (int)seen->subjects->len};
        subject.test.text = NULL;
        g_array_append_val(seen->subjects, subject);
    }
}

/* Of two subjects that do equally well the earlier wins, so those that say most come first. */
static void list_subjects(samples *seen, const brink_problem *first) {
    const brink_operator *op = first->op;
    quantity quantities[QUANTITY_MAX_COUNT];
    for (int i = 0, count = quantity_list(op, quantities); i < count; i++) {
        g_autofree char *name = quantity_name(op, quantities[i]);
        add_subject(seen, first, "%s", name);
    }
    add_subject(seen, first, "rank");
    add_subject(seen, first, "layout");
    for (int i = 0; i < op->tensor_count; i++) {
        add_subject(seen, first, "%s.shape[-1]", op->tensors[i].name);
    }
    for (int i = 0; i < op->field_count; i++) {
        const char *name = op->fields[i].name;
        if (!op->fields[i].is_list && i != op->seed_field) {
            add_subject(seen, first, "%s", name);
        } else if (op->fields[i].is_list) {
            add_subject(seen, first, "%s.length", name);
            for (int entry = -1; entry < first->fields.length[i]; entry++) {
                add_subject(seen, first, "%s[%d]", name, entry);
            }
        }
    }
}

samples *samples_new(const brink_problem *first) {
    samples *seen = g_new(samples, 1);
    *seen = (samples){g_array_new(false, false, sizeof(term)), g_array_new(false, false, sizeof(int64_t)),
                      g_array_new(false, false, sizeof(bool))};
    list_subjects(seen, first);
    samples_add(seen, first, true);
    return seen;
}

void samples_free(samples *seen) {
    g_array_unref(seen->subjects);
    g_array_unref(seen->values);
    g_array_unref(seen->fails);
    g_free(seen);
}

void samples_add(samples *seen, const brink_problem *problem, bool fails) {
    for (unsigned i = 0; i < seen->subjects->len; i++) {
        const int64_t value = subject_value(&g_array_index(seen->subjects, term, i).test, problem);
        g_array_append_val(seen->values, value);
    }
    g_array_append_val(seen->fails, fails);
}

static int64_t value_at(const samples *seen, unsigned row, int column) {
    return g_array_index(seen->values, int64_t, (size_t)row * seen->subjects->len + column);
}

static bool term_allows(const term *tested, int64_t value) {
    return value != MISSING && condition_accepts(&tested->test, value);
}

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

/* One column, in order, of the cases that all terms but `skipped` allow. */
static GArray *list_points(const samples *seen, const GArray *rule, int skipped, int column) {
    GArray *points = g_array_new(false, false, sizeof(point));
    for (unsigned row = 0; row < seen->fails->len; row++) {
        bool allowed = true;
        for (int i = 0; i < (int)rule->len && allowed; i++) {
            const term *tested = &g_array_index(rule, term, i);
            allowed = i == skipped || term_allows(tested, value_at(seen, row, tested->column));
        }
        if (allowed) {
            const point added = {value_at(seen, row, column), g_array_index(seen->fails, bool, row)};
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
    headcount before;
    term best;
    double gain;
} contest;

/* Where the samples cannot tell two bounds apart, one at a power of two is the likelier. */
static void enter(contest *held, const term *entered, headcount after) {
    const int64_t bound = entered->test.values[0];
    const bool is_on_limit =
        entered->test.compare == COMPARE_AT_LEAST && bound >= 1 << 15 &&
        __builtin_clzll(bound - bound / 64) != __builtin_clzll((uint64_t)bound + bound / 64);
    const double gain =
        after.failing * log(failing_share(after) / failing_share(held->before)) * (is_on_limit ? 1.001 : 1);
    if (gain > held->gain) {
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
        if (all[i].value == MISSING) {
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

/* With few failing cases, less evidence will do: a rule that is too narrow hides nothing. */
static bool add_term(const samples *seen, GArray *rule) {
    contest held = {0};
    for (int column = 0; column < (int)seen->subjects->len; column++) {
        g_autoptr(GArray) points = list_points(seen, rule, -1, column);
        held.before = count_points(points, NULL, true);
        if (held.before.passing == 0) {
            return false;
        }
        enter_subject(&held, points, g_array_index(seen->subjects, term, column), value_at(seen, 0, column));
    }
    if (held.gain <= 0 || held.gain < MIN(CONVINCING_GAIN, held.before.failing / CONVINCING_GAIN)) {
        return false;
    }
    g_array_append_val(rule, held.best);
    return true;
}

/* Later terms may leave an earlier one nothing to do, or cases to shut out that fail about as often. */
static bool is_idle(const GArray *points, const term *tested) {
    const headcount inside = count_points(points, tested, true);
    const headcount outside = count_points(points, tested, false);
    return outside.passing == 0 ||
           (failing_share(inside) < 0.95 && failing_share(outside) > failing_share(inside) / 2);
}

/* Moves a bound out over the failing cases beside it, up to the first that passes. */
static void loosen(const GArray *points, term *bound) {
    const int step = bound->test.compare == COMPARE_AT_MOST ? 1 : -1;
    const point *all = (const point *)points->data;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = step > 0 ? 0 : (int)points->len - 1; i >= 0 && i < (int)points->len; i += step) {
            if (all[i].value == MISSING || term_allows(bound, all[i].value)) {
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

GArray *rule_learn(const samples *seen) {
    GArray *rule = g_array_new(false, false, sizeof(term));
    while (rule->len < MOST_TERMS && add_term(seen, rule)) {
    }
    for (int i = 0; i < (int)rule->len; i++) {
        term *tested = &g_array_index(rule, term, i);
        g_autoptr(GArray) points = list_points(seen, rule, i, tested->column);
        if (is_idle(points, tested)) {
            g_array_remove_index(rule, i--);
        } else if (tested->test.compare >= COMPARE_AT_MOST && !tested->spelling) {
            loosen(points, tested);
        }
    }
    return rule;
}

GArray *rule_learn_floor(const samples *seen) {
    GArray *rule = g_array_new(false, false, sizeof(term));
    term best = {0};
    double most_passing = 0;
    for (int column = 0; column < (int)seen->subjects->len; column++) {
        const term *subject = &g_array_index(seen->subjects, term, column);
        g_autoptr(GArray) points = list_points(seen, rule, -1, column);
        const point *least = (const point *)points->data;
        while (!least->fails) {
            least++;
        }
        if (subject->spelling || least->value < FLOOR_LEAST ||
            count_points(points, NULL, true).failing < (double)FLOOR_SAMPLES) {
            continue;
        }
        const int exponent = 63 - __builtin_clzll(least->value) - FLOOR_MARGIN_BITS;
        const term floor = make_term(*subject, COMPARE_AT_LEAST, 0, INT64_C(1) << exponent);
        const double passing = count_points(points, &floor, false).passing;
        if (passing > most_passing) {
            best = floor;
            most_passing = passing;
        }
    }
    return most_passing > 0 ? g_array_append_val(rule, best) : rule;
}

void term_print(const term *printed, bool opposite, GString *text) {
    static const char *const signs[][2] = {[COMPARE_AMONG] = {"=", "!="},
                                           [COMPARE_NOT_AMONG] = {"!=", "="},
                                           [COMPARE_AT_MOST] = {"<=", ">"},
                                           [COMPARE_AT_LEAST] = {">=", "<"}};
    const condition *test = &printed->test;
    const field_declaration *spelling = printed->spelling;
    char number[NUMBER_MAX_TEXT];
    g_string_append_printf(text, " %s", printed->subject);
    if (test->modulus) {
        g_string_append_printf(text, "%%%" PRId64, test->modulus);
    }
    g_string_append(
        text, signs[spelling && test->compare == COMPARE_AT_MOST ? COMPARE_AMONG : test->compare][opposite]);
    g_string_append(text, !spelling           ? number_print(test->values[0], number)
                          : spelling->choices ? spelling->choices[test->values[0]]
                                              : value_print(spelling, test->values[0], number));
}
