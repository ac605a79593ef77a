/* Reads what the checks in a module noted. Places in the source share a gauge by chance, which costs the
 * search a lead and never changes a verdict. */
#include "device/sim/gauges.h"

#include "device/sim/abi.h"

/* A smaller result says little of what it grows with. */
enum { LEAST_PEAK_BITS = 10, BUCKETS = 8, FIRST_BUCKET_BIT = 24, SCANNED_TOGETHER = 16 };
enum { FIRST_LAUNCH_NUMBER = PEAK_COUNT + GUARD_NUMBERS, AXES = 3 };
G_STATIC_ASSERT(FIRST_LAUNCH_NUMBER + AXES <= GAUGE_NUMBERS);

/* Along each axis, the grid that came closest to being refused. */
static gauge grids[AXES];

void gauges_note_grid(int axis, int64_t blocks, int64_t most) {
    gauge *closest = &grids[axis];
    if (blocks > 1 &&
        (!closest->value || (__int128)blocks * closest->limit > (__int128)closest->value * most)) {
        *closest = (gauge){FIRST_LAUNCH_NUMBER + axis, GAUGE_WRAP, blocks, most};
    }
}

void gauges_clear(void) {
    memset(brink_sim_state.peaks, 0, sizeof brink_sim_state.peaks);
    memset(grids, 0, sizeof grids);
    brink_sim_state.guards_read = 0;
}

static void add(verdict *result, gauge read) {
    if (result->gauge_count < VERDICT_MAX_GAUGES) {
        result->gauges[result->gauge_count++] = read;
    }
}

static void read_peak(int slot, uint8_t *feedback, verdict *result) {
    const uint64_t peak = brink_sim_state.peaks[slot];
    if (peak >> LEAST_PEAK_BITS) {
        add(result,
            (gauge){slot, GAUGE_WRAP, (int64_t)peak, sim_peak_is_unsigned(slot) ? UINT32_MAX : INT32_MAX});
    }
    if (peak >> FIRST_BUCKET_BIT) {
        const int bucket = MIN(63 - __builtin_clzll(peak) - FIRST_BUCKET_BIT, BUCKETS - 1);
        feedback[(slot * BUCKETS + bucket) % GAUGE_FEEDBACK_BYTES] = 1;
    }
}

void gauges_read(uint8_t feedback[GAUGE_FEEDBACK_BYTES], verdict *result) {
    result->gauge_count = 0;
    for (uint64_t rest = brink_sim_state.guards_read; rest; rest &= rest - 1) {
        add(result, brink_sim_state.guards[__builtin_ctzll(rest)]);
    }
    for (int axis = 0; axis < AXES; axis++) {
        if (grids[axis].value) {
            add(result, grids[axis]);
        }
    }
    for (int first = 0; first < PEAK_COUNT; first += SCANNED_TOGETHER) {
        uint64_t any = 0;
        for (int slot = first; slot < first + SCANNED_TOGETHER; slot++) {
            any |= brink_sim_state.peaks[slot];
        }
        for (int slot = first; any >> LEAST_PEAK_BITS && slot < first + SCANNED_TOGETHER; slot++) {
            read_peak(slot, feedback, result);
        }
    }
}
