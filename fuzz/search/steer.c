/* The secant method inside a bracket. Most quantities are linear in each knob, and then it takes two steps.
 */
#include "search/steer.h"

enum {
    MOST_STEPS = 10,
    MOST_KNOBS_TRIED = 3,
    DEEPEST_BOUND = 2 /* as in begin <= end <= length */
};

/* No knob needs more, and sums of a few such numbers cannot overflow. */
static const int64_t FARTHEST = INT64_C(1) << 60;

typedef struct {
    int64_t x, value;
} point;

typedef struct {
    draft *work;
    const goal *aim;
    knob turned;
    int64_t target;
    lean leaning;
    int depth;
} task;

static bool solve(const task *job);

int64_t goal_value(const draft *work, const goal *aim) {
    switch (aim->kind) {
    case GOAL_QUANTITY:
        return MIN(quantity_value(&work->problem, aim->measured), FARTHEST);
    case GOAL_KNOB:
        return MIN(draft_get(work, aim->subject), FARTHEST);
    case GOAL_BOUND:
        return MIN(work->problem.watched_most, FARTHEST);
    default:
        return problem_bytes(&work->problem);
    }
}

static bool settle_watching(draft *work, const goal *aim) {
    if (aim->kind == GOAL_BOUND) {
        work->problem.watched_slot = work->problem.op->fields[aim->subject.field].slot + aim->subject.entry;
    }
    return draft_settle(work);
}

static void raise_bound(const task *job, int64_t needed) {
    draft *work = job->work;
    const goal bound = {.kind = GOAL_BOUND, .subject = job->turned};
    knob knobs[CASE_MAX_VALUES];
    const int count = draft_knobs(work, work->searcher->bounders[job->turned.field], knobs);
    if (count == 0 || !settle_watching(work, &bound)) {
        return;
    }
    /* Lists that go together bound each other entry by entry, so start at the same entry. */
    for (int i = 0; i < MIN(count, MOST_KNOBS_TRIED) && work->valid; i++) {
        const task raising = {work,   &bound,  knobs[(job->turned.entry + i) % count],
                              needed, LEAN_UP, job->depth + 1};
        if (solve(&raising)) {
            return;
        }
    }
}

static bool turn(const task *job, int64_t x) {
    draft *work = job->work;
    const int64_t admitted = draft_set(work, job->turned, x, job->leaning);
    if (settle_watching(work, job->aim) && draft_get(work, job->turned) < admitted &&
        job->depth < DEEPEST_BOUND && work->searcher->bounders[job->turned.field]) {
        raise_bound(job, admitted);
        draft_set(work, job->turned, admitted, job->leaning);
        settle_watching(work, job->aim);
    }
    return work->valid;
}

static bool on_side(const task *job, point at) {
    return job->leaning == LEAN_UP ? at.value >= job->target : at.value <= job->target;
}

/* Of two points that are equally close, the earlier one stays. */
static bool is_closer(const task *job, point a, point b) {
    return on_side(job, a) != on_side(job, b) ? on_side(job, a)
                                              : llabs(a.value - job->target) < llabs(b.value - job->target);
}

/* Rounded toward the wanted side, and never 0 from the other one. */
static int64_t step_from(const task *job, point at, double slope) {
    const double step = fmax(fmin((double)(job->target - at.value) / slope, 0x1p60), -0x1p60);
    const int64_t whole = (int64_t)(job->leaning == LEAN_UP ? ceil(step - 1e-3) : floor(step + 1e-3));
    return whole == 0 && !on_side(job, at) ? job->leaning : whole;
}

static bool solve(const task *job) {
    draft *work = job->work;
    const field_declaration *field = &work->problem.op->fields[job->turned.field];
    const layout_style style = work->styles[MAX(field->tensor, 0)];
    const point start = {MIN(draft_get(work, job->turned), FARTHEST), goal_value(work, job->aim)};
    point at = start;
    point best = start;
    int64_t too_low = MAX(field->least, 0) - 1;
    int64_t too_high = MIN(field->most, FARTHEST) + 1;
    /* Until there are two points, take the goal to be proportional to the knob. */
    double slope = (double)MAX(at.value, 1) / (double)MAX(at.x, 1);
    bool measured = false;
    for (int step = 0; step < MOST_STEPS && at.value != job->target && at.value >= 0; step++) {
        too_low = at.value < job->target ? MAX(too_low, at.x) : too_low;
        too_high = at.value > job->target ? MIN(too_high, at.x) : too_high;
        int64_t x = at.x + step_from(job, at, slope);
        if (too_high - too_low <= 1 || (x == at.x && work->valid)) {
            break;
        }
        x = work->valid ? CLAMP(x, too_low + 1, too_high - 1)
                        : (int64_t)sqrt((double)(too_low + 2) * (double)too_high);
        if (!turn(job, x)) {
            *(x > at.x ? &too_high : &too_low) = x;
            continue;
        }
        const point next = {draft_get(work, job->turned), goal_value(work, job->aim)};
        const double rise = (double)(next.value - at.value) / (double)(next.x - at.x);
        if (next.x == at.x || next.value < 0 || rise < 0 || (rise == 0 && !measured)) {
            break;
        }
        /* On a flat stretch of a staircase, lengthen the step. */
        slope = rise > 0 ? rise : slope / 2;
        measured = true;
        at = next;
        best = is_closer(job, at, best) ? at : best;
    }
    if (!work->valid || draft_get(work, job->turned) != best.x) {
        draft_set(work, job->turned, best.x, LEAN_NEAREST);
        if (best.x == start.x) {
            work->styles[MAX(field->tensor, 0)] = style;
        }
        settle_watching(work, job->aim);
    }
    return work->valid && best.value >= 0 && on_side(job, best);
}

bool steer_knob(draft *work, const goal *aim, knob turned, int64_t target, lean leaning) {
    /* An integer may be negative, and is steered from 0. */
    if (draft_get(work, turned) < 0) {
        draft_set(work, turned, 0, LEAN_UP);
        if (!draft_settle(work) || draft_get(work, turned) < 0) {
            return false;
        }
    }
    const task job = {work, aim, turned, CLAMP(target, 0, FARTHEST), leaning, 0};
    return solve(&job);
}

bool steer_goal(draft *work, random_stream *random, const goal *aim, int64_t target, lean leaning) {
    knob knobs[CASE_MAX_VALUES];
    int count = draft_knobs(work, aim->movers, knobs);
    for (int tried = 0; tried < MOST_KNOBS_TRIED && count > 0 && work->valid; tried++) {
        const int chosen = (int)random_below(random, count);
        if (steer_knob(work, aim, knobs[chosen], target, leaning)) {
            return true;
        }
        knobs[chosen] = knobs[--count];
    }
    return false;
}
