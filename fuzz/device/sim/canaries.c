/* Watching changes no result. It notes where a narrowed computation would part from the exact one, so that
 * those cases can be tried on it first. */
#include "device/sim/canaries.h"

#include "base/random.h"
#include "base/shared.h"
#include "device/sim/run.h"
#include "search/cost.h"

#include <dlfcn.h>

static int by_place(const void *left, const void *right) {
    const sim_canary *a = *(const sim_canary *const *)left;
    const sim_canary *b = *(const sim_canary *const *)right;
    const int files = strcmp(a->site->file, b->site->file);
    return files                                ? files
           : a->site->line != b->site->line     ? (int)a->site->line - (int)b->site->line
           : a->site->column != b->site->column ? (int)a->site->column - (int)b->site->column
                                                : (int)a->operation - (int)b->operation;
}

/* Every source file has a host half. */
static void add_copies(GPtrArray *copies, void *module) {
    static const char *const endings[] = CANARY_TABLE_ENDINGS;
    for (unsigned unit = 0;; unit++) {
        for (size_t half = 0; half < G_N_ELEMENTS(endings); half++) {
            g_autofree char *name = g_strdup_printf(UNIT_SYMBOL "%s", unit, endings[half]);
            sim_canary *const *row = dlsym(module, name);
            if (!row && half == 0) {
                return;
            }
            for (; row && *row; row++) {
                g_ptr_array_add(copies, *row);
            }
        }
    }
}

static void free_canary(void *freed) {
    canary *old = freed;
    canary_set_mode(old, CANARY_ASLEEP);
    g_ptr_array_unref(old->copies);
    shared_free(old->tally, sizeof *old->tally);
    g_free(old);
}

GPtrArray *canaries_of(const target *tested) {
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    for (unsigned i = 0; i < (tested->variants ? tested->variants->len : 1); i++) {
        add_copies(copies, (tested->variants ? (const target *)tested->variants->pdata[i] : tested)->handle);
    }
    g_ptr_array_sort(copies, by_place);
    GPtrArray *canaries = g_ptr_array_new_with_free_func(free_canary);
    canary *last = NULL;
    for (unsigned i = 0; i < copies->len; i++) {
        sim_canary *copy = copies->pdata[i];
        if (!last || by_place(&copies->pdata[i - 1], &copy) != 0) {
            last = g_new(canary, 1);
            *last = (canary){copy->site, (canary_operation)copy->operation, CANARY_ON_VALUES,
                             g_ptr_array_new(), shared_new(sizeof(canary_tally))};
            last->tally->number = canaries->len;
            g_ptr_array_add(canaries, last);
        }
        if (!(copy->traits & CANARY_ON_VALUES)) {
            last->traits = last->copies->len ? last->traits & copy->traits : copy->traits;
            copy->tally = last->tally;
            g_ptr_array_add(last->copies, copy);
        }
    }
    return canaries;
}

void canary_set_mode(const canary *changed, canary_mode mode) {
    for (unsigned i = 0; i < changed->copies->len; i++) {
        ((sim_canary *)changed->copies->pdata[i])->mode = mode;
    }
}

int64_t canary_elements(const brink_problem *problem) {
    int64_t most = 0;
    for (int tensor = 0; tensor < problem->op->tensor_count; tensor++) {
        most = MAX(most, problem->view.tensor[tensor].count);
    }
    return most;
}

static void keep_if_small(canary_overflows *seen) {
    int64_t slot = seen->trusted++;
    const int64_t elements = canary_elements(run.problem);
    if (slot >= CANARY_SMALLEST_KEPT) {
        slot = 0;
        for (int i = 1; i < CANARY_SMALLEST_KEPT; i++) {
            slot = seen->elements[i] > seen->elements[slot] ? i : slot;
        }
        if (seen->elements[slot] <= elements) {
            return;
        }
    }
    seen->elements[slot] = elements;
    case_copy(&seen->smallest[slot], &run.problem->fields);
}

static void note_overflow(canary_overflows *seen, bool blind) {
    if (seen->last_run != run.first_unit) {
        seen->last_run = run.first_unit;
        const uint64_t before = seen->count++;
        seen->least_bytes = MIN(before ? seen->least_bytes : INT64_MAX, problem_bytes(run.problem));
        const uint64_t slot =
            before < CANARY_DRAWN_KEPT ? before : random_below(&(random_stream){before}, before + 1);
        if (slot < CANARY_DRAWN_KEPT) {
            case_copy(&seen->drawn[slot], &run.problem->fields);
        }
    }
    if (seen->last_trusted_run != run.first_unit && !blind) {
        seen->last_trusted_run = run.first_unit;
        keep_if_small(seen);
    }
}

/* The exact result for two operands that have been narrowed, or one that is no 32-bit number. */
static int64_t result_for(canary_operation operation, int64_t a, int64_t b) {
    switch (operation) {
    case CANARY_ADD:
        return a + b;
    case CANARY_SUBTRACT:
        return a - b;
    case CANARY_MULTIPLY:
        return (int64_t)((uint64_t)a * (uint64_t)b);
    case CANARY_SHIFT_LEFT:
        return (int64_t)((uint64_t)a << (b & 31));
    case CANARY_DIVIDE:
        return b ? a / b : INT64_MAX;
    case CANARY_REMAINDER:
        return b ? a % b : INT64_MAX;
    default:
        return a >> (b & 31);
    }
}

/* The search then takes it for a 32-bit operation, and drives it past each limit. A run has room for only so
 * many gauges, so one that has overflowed often enough makes way. */
static void steer_by(const canary_tally *tally, uint64_t size) {
    for (canary_mode type = 0; type < CANARY_TYPES; type++) {
        if (tally->overflows[type].count < CANARY_DRAWN_KEPT) {
            uint64_t *peak = &brink_sim_state.peaks[sim_peak_slot(tally->number, type == CANARY_AS_UNSIGNED)];
            *peak = MAX(*peak, size);
        }
    }
}

static void watch(const sim_canary *copy, int64_t a, int64_t b, int64_t exact) {
    canary_tally *tally = copy->tally;
    const canary_operation operation = (canary_operation)copy->operation;
    const bool reads_high_bits = operation >= CANARY_DIVIDE;
    tally->cases += tally->last_run != run.first_unit;
    tally->last_run = run.first_unit;
    const bool blind = sim_trust_at(copy->site) == TRUST_NONE;
    const uint64_t size =
        MIN(reads_high_bits ? MAX(magnitude(a), magnitude(b)) : magnitude(exact), INT64_MAX);
    tally->blind |= blind;
    steer_by(tally, size);
    tally->largest = MAX(tally->largest, (int64_t)size);
    tally->negative |= !blind && (reads_high_bits ? a | b : exact) < 0;
    if ((uint64_t)(a | b | exact) <= INT32_MAX) {
        return;
    }
    if (result_for(operation, (int32_t)a, (int32_t)b) != exact || exact != (int32_t)exact) {
        note_overflow(&tally->overflows[CANARY_AS_INT], blind);
    }
    /* A negative number that an int holds is lost to its sign, at any size. */
    const bool small_negative = exact < 0 && exact >= INT32_MIN;
    if ((uint32_t)result_for(operation, (uint32_t)a, (uint32_t)b) != exact && !small_negative) {
        note_overflow(&tally->overflows[CANARY_AS_UNSIGNED], blind);
    }
}

int64_t brink_sim_canary(sim_canary *copy, int64_t a, int64_t b, int64_t exact) {
    if (!run.active || (run.pulse && run.pulse->in_other)) {
        ((canary_tally *)copy->tally)->elsewhere = true;
        return exact;
    }
    if (copy->mode != CANARY_WATCHED) {
        return copy->narrowed[copy->mode](a, b);
    }
    if (!run.plan.zeroed) {
        watch(copy, a, b, exact);
    }
    return exact;
}
