/* Hands the jobs out one at a time, each to the target with the best claim. */
#include "campaign/budget.h"

#include <glib.h>
#include <math.h>

/* A GPU's next holder must load its libraries and open the device, which can take many seconds. */
static const double shortest_slice = 0.01, longest_slice = 2, gpu_slice = 30;

void budget_begin(budget *time, double seconds) {
    time->slice = INFINITY;
    double slice_with_gpu = 0;
    for (account *one = time->accounts; one < time->accounts + time->count; one++) {
        const double even = seconds * MIN(1, (one->on_gpu ? 1.0 : time->jobs) / time->count);
        one->first_share = one->on_gpu ? CLAMP(gpu_slice, even / 2, even) : even / 2;
        one->quiet = MIN(one->quiet, even);
        if (isfinite(seconds)) {
            time->slice = CLAMP(one->first_share / 4, shortest_slice, longest_slice);
            slice_with_gpu = one->on_gpu ? MIN(one->first_share, gpu_slice) : slice_with_gpu;
        }
    }
    time->slice = slice_with_gpu > 0 ? slice_with_gpu : time->slice;
}

void budget_note(account *noted, double spent, int64_t gains, int64_t findings) {
    const double quiet = noted->quiet + spent - noted->spent;
    noted->quiet = findings > noted->findings ? 0 : ldexp(quiet, -(int)(gains - noted->gains));
    noted->spent = spent;
    noted->gains = gains;
    noted->findings = findings;
}

/* A share that is short by less than half a slice has been had. */
static bool is_owed(const budget *time, const account *one) {
    return !one->jobs &&
           (isinf(one->first_share) || one->spent == 0 || one->spent + time->slice / 2 < one->first_share);
}

/* The lower, the better. With no limit on time, targets run to their ends in order. */
static double rank(const budget *time, const account *one) {
    if (isinf(one->first_share)) {
        return one->jobs;
    }
    return is_owed(time, one) ? one->spent : (one->quiet + time->slice) * (1 + one->jobs);
}

static bool goes_before(const budget *time, const account *one, const account *other) {
    if (is_owed(time, one) != is_owed(time, other)) {
        return is_owed(time, one);
    }
    return rank(time, one) < rank(time, other);
}

void budget_decide(budget *time, bool time_is_up) {
    account *const end = time->accounts + time->count;
    int open = 0;
    for (account *one = time->accounts; one < end; one++) {
        one->jobs = 0;
        open += one->is_open && !one->on_gpu;
    }
    /* A paused job keeps its process, so this bounds their number. */
    const int most_each = 2 * ((time->jobs + open - 1) / MAX(open, 1));
    bool gpu_is_taken = false;
    for (int given = 0; given < time->jobs; given++) {
        account *best = NULL;
        for (account *one = time->accounts; one < end; one++) {
            const bool has_room = one->on_gpu ? !gpu_is_taken : one->jobs < most_each;
            if (one->is_open && has_room && (!time_is_up || is_owed(time, one)) &&
                (!best || goes_before(time, one, best))) {
                best = one;
            }
        }
        if (!best) {
            return;
        }
        best->jobs++;
        gpu_is_taken |= best->on_gpu;
    }
}
