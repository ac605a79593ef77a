/* A case is expected to take at least as long, for each unit of any of its quantities, as the quickest so
 * far. */
#include "campaign/pace.h"

enum {
    LEAST_TIMED = 1 << 22,  /* below this, fixed costs hide what a quantity costs */
    MOST_UNTIMED = 1 << 27, /* a larger quantity waits until a smaller one has been timed */
    MOST_REFUSALS = 2000    /* preconditions may allow slow cases only */
};

static const double slow_case_seconds = 0.3;

/* `untimed` stands for the seconds of a large quantity of which nothing is known. */
static double expected_seconds(const pace *learnt, const brink_problem *problem, double untimed) {
    quantity listed[QUANTITY_MAX_COUNT];
    const int count = quantity_list(problem->op, listed);
    double expected = 0;
    for (int i = 0; i < count; i++) {
        const int64_t value = quantity_value(problem, listed[i]);
        if (value > MOST_UNTIMED) {
            expected = MAX(expected,
                           learnt->least_seconds[i] > 0 ? learnt->least_seconds[i] * (double)value : untimed);
        }
    }
    return expected;
}

bool pace_is_slow(const pace *learnt, const brink_problem *problem) {
    return expected_seconds(learnt, problem, 0) >= slow_case_seconds;
}

bool pace_allows(pace *learnt, const brink_problem *problem) {
    const double expected = expected_seconds(learnt, problem, INFINITY);
    const bool allowed = expected < slow_case_seconds ||
                         learnt->slow_seconds + expected < learnt->quick_seconds / 2 ||
                         learnt->refusals == MOST_REFUSALS;
    learnt->refusals = allowed ? 0 : learnt->refusals + 1;
    return allowed;
}

void pace_note(pace *learnt, const brink_problem *problem, double seconds) {
    quantity listed[QUANTITY_MAX_COUNT];
    const int count = quantity_list(problem->op, listed);
    bool is_large = false;
    for (int i = 0; i < count; i++) {
        const int64_t value = quantity_value(problem, listed[i]);
        double *least = &learnt->least_seconds[i];
        if (value >= LEAST_TIMED && (*least == 0 || seconds / (double)value < *least)) {
            *least = seconds / (double)value;
        }
        is_large |= value > MOST_UNTIMED;
    }
    /* A small case that was slow has paid for a new worker. */
    *(is_large && seconds >= slow_case_seconds ? &learnt->slow_seconds : &learnt->quick_seconds) += seconds;
}
