/* The fast paths of every check in a module. Most arguments are constants, so little of each remains. */
#include "inline.h"

/* Keeping the address's low bits in the comparison sends a misaligned access down the slow path. */
static uint64_t line_of(uint64_t address, uint64_t alignment) {
    return address & ~(LINE_BYTES - alignment);
}

void *brink_inline_readable(uint64_t address, uint64_t bytes, uint64_t alignment, sim_site *site) {
    const uint64_t window = sim_window_of_line(line_of(address, alignment));
    if (RARELY(STATE.reads.line[window] != line_of(address, alignment))) {
        return brink_sim_read_line(address, bytes, alignment, site);
    }
    return (void *)(address + STATE.reads.delta[window]);
}

void *brink_inline_writable(uint64_t address, uint64_t bytes, uint64_t alignment, sim_site *site) {
    const uint64_t window = sim_window_of_line(line_of(address, alignment));
    if (RARELY(STATE.writes.line[window] != line_of(address, alignment))) {
        return brink_sim_write_line(address, bytes, alignment, site);
    }
    uint8_t *data = (uint8_t *)(address + STATE.writes.delta[window]);
    STATE.stored += bytes;
    const uint64_t marks[] = {STATE.marks, STATE.marks};
    __builtin_memcpy(data + LINE_BYTES, marks, bytes);
    return data;
}

/* An access to a local, shared or constant object of `size` bytes. */
void *brink_inline_within(char *pointer, const char *object, uint64_t size, uint64_t bytes, bool store,
                          sim_site *site) {
    const uint64_t offset = (uint64_t)pointer - (uint64_t)object;
    if (RARELY(bytes > size || offset > size - bytes)) {
        return brink_sim_outside((int64_t)offset, size, bytes, store, site);
    }
    return pointer;
}

uint64_t brink_inline_dynamic_shared_bytes(void) {
    return STATE.dynamic_shared_bytes;
}

/* The top bit of `doubt` is set when an operand may have been meant as negative, which leaves `exact` in
 * doubt. */
void brink_inline_exact(uint64_t address, uint64_t exact, int32_t doubt, uint64_t bytes, sim_site *site) {
    if (RARELY(address != exact) && doubt >= 0) {
        brink_sim_wrapped(address, exact, doubt & DOUBT_NARROWED, bytes, site);
    }
}

int32_t brink_inline_narrowed_doubt(int32_t doubt, int64_t exact) {
    return doubt | (exact < 0 ? DOUBT_NEGATIVE : exact > INT32_MAX ? DOUBT_NARROWED : 0);
}

void brink_inline_host_access(uint64_t address, sim_site *site) {
    STATE.site = site;
    if (RARELY(sim_is_device(address))) {
        brink_sim_host_touched(address, site);
    }
}

void brink_inline_at(sim_site *site, uint32_t position) {
    STATE.site = site;
    STATE.position = position;
}

void brink_inline_cover(uint32_t feature) {
    STATE.coverage[feature] = 1;
}

void brink_inline_meet(void) {
    meet(0);
}

void brink_inline_require(const void *function, const char *name) {
    if (RARELY(!function)) {
        brink_sim_missing(name);
    }
}

sim_thread *brink_inline_thread_after(uint32_t count) {
    return STATE.thread + count;
}

/* Returns the next. */
sim_thread *brink_inline_enter_thread(sim_thread *thread) {
    STATE.thread = thread;
    return thread + 1;
}

static void note_peak(uint32_t place, sim_reading reading, int64_t value) {
    uint64_t *peak = &STATE.peaks[sim_peak_slot(place, reading == READING_UNSIGNED)];
    *peak = __builtin_elementwise_max(*peak, (uint64_t)(value ^ value >> 63));
}

/* Of two variables, one is taken for a limit if it is where 16 or 32 bits end. */
void brink_inline_guard(gauge_kind kind, int64_t size, int64_t limit, bool strict, bool limit_varies,
                        uint32_t place) {
    const uint64_t power = (uint64_t)limit + (limit & 1);
    if (size <= 0 || size >> SLOT_SHIFT ||
        (limit_varies && power != 1U << 16 && power != 1U << 31 && power != UINT64_C(1) << 32)) {
        return;
    }
    const unsigned number = (place + __builtin_clzll(limit)) % GUARD_NUMBERS;
    gauge *guard = &STATE.guards[number % GUARD_COUNT];
    if (!(STATE.guards_read >> number % GUARD_COUNT & 1) || size > guard->value) {
        STATE.guards_read |= UINT64_C(1) << number % GUARD_COUNT;
        *guard = (gauge){PEAK_COUNT + (int)number, kind, size, limit - strict};
    }
}

void brink_inline_arithmetic32(sim_operation operation, sim_reading reading, int32_t a, int32_t b,
                               uint32_t place, sim_site *site) {
    const int64_t x = reading == READING_OVERFLOWS ? (int64_t)a : (int64_t)(uint32_t)a;
    const int64_t y = reading == READING_OVERFLOWS ? (int64_t)b : (int64_t)(uint32_t)b;
    const int64_t exact = (int64_t)(operation == OPERATION_ADD        ? (uint64_t)x + y
                                    : operation == OPERATION_SUBTRACT ? (uint64_t)x - y
                                    : operation == OPERATION_MULTIPLY ? (uint64_t)x * y
                                                                      : (uint64_t)x << (y & 31));
    note_peak(place, reading <= READING_SIGNED ? READING_SIGNED : READING_UNSIGNED, exact);
    const bool fits = reading <= READING_SIGNED ? exact == (int32_t)exact : exact == (uint32_t)exact;
    /* A signed result from an operand with its top bit set is ordinary arithmetic on a negative number. */
    if (RARELY(!fits) && (reading != READING_SIGNED || (a | b) >= 0)) {
        brink_sim_event(site, operation, reading, 32, x, y);
    }
}

void brink_inline_arithmetic64(sim_operation operation, int64_t a, int64_t b, sim_site *site) {
    int64_t result = 0;
    if (RARELY(operation == OPERATION_ADD        ? __builtin_add_overflow(a, b, &result)
               : operation == OPERATION_SUBTRACT ? __builtin_sub_overflow(a, b, &result)
                                                 : __builtin_mul_overflow(a, b, &result))) {
        brink_sim_event(site, operation, READING_OVERFLOWS, 64, a, b);
    }
}

void brink_inline_narrow(sim_reading reading, int64_t value, uint32_t place, sim_site *site) {
    note_peak(place, reading, value);
    if (RARELY(value < INT32_MIN || value > (reading == READING_UNSIGNED ? UINT32_MAX : INT32_MAX))) {
        brink_sim_event(site, OPERATION_NARROW, reading, 32, value, 0);
    }
}

/* 16 bits may be a bfloat's, with 8 digits. */
void brink_inline_float(int64_t value, int bits, sim_site *site) {
    const uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    if (RARELY(magnitude >> (bits == 16 ? 8 : 24) >= (magnitude & (0 - magnitude)) && magnitude)) {
        brink_sim_event(site, OPERATION_FLOAT, READING_UNSIGNED, 64, value, bits);
    }
}

void brink_inline_quotient(uint64_t dividend, uint64_t product, uint64_t divisor, sim_site *site) {
    if (RARELY(dividend - product >= divisor)) {
        brink_sim_event(site, OPERATION_DIVIDE, READING_UNSIGNED, 64, (int64_t)dividend, (int64_t)divisor);
    }
}

sim_site *brink_inline_caller(sim_site *own) {
    return STATE.site ? STATE.site : own;
}

/* A number that came from elsewhere is about to be used as a signed one. */
void brink_inline_signed(int32_t value) {
    if (RARELY(STATE.doubts) && value < 0) {
        brink_sim_read_negative(value);
    }
}

void brink_inline_step(bool in_thread) {
    if (RARELY(--STATE.steps < 0)) {
        brink_sim_tick(in_thread);
    }
}

void brink_inline_unchanged(bool unchanged, sim_site *site) {
    if (RARELY(unchanged)) {
        brink_sim_stuck(site, false);
    }
}

/* Counts the rounds since a loop's rising 32-bit counter wrapped. A loop that guards against the wrap ends at
 * once. */
uint32_t brink_inline_counter(uint32_t rounds, uint32_t before, uint32_t after, bool is_signed,
                              sim_site *site) {
    const bool fell = is_signed ? (int32_t)after < (int32_t)before : after < before;
    if (RARELY(rounds > 16)) {
        brink_sim_stuck(site, true);
    }
    return rounds + (rounds || (fell && (int32_t)(after - before) > 0));
}

/* How many rounds of a loop to skip, given the distance to its bound now and one round ago. A leap after its
 * counter has wrapped would hide that the loop started over. */
uint64_t brink_inline_leap(int64_t gap, int64_t previous, sim_leap kind, uint32_t wrapped) {
    if (RARELY(gap > 0 && previous > gap && gap >> STATE.leap_shift > previous - gap) && !wrapped) {
        return brink_sim_leap((uint64_t)(gap / (previous - gap)), kind);
    }
    return 0;
}

/* Shortens a leap so that a 32-bit counter takes its last steps toward a wrap by itself. */
uint64_t brink_inline_leap_within(uint64_t skipped, uint32_t counter, int32_t step, bool is_signed) {
    if (RARELY(skipped) && step > 0) {
        const int64_t room =
            is_signed ? (int64_t)INT32_MAX - (int32_t)counter : (int64_t)UINT32_MAX - counter;
        const uint64_t rounds = (uint64_t)(room / step);
        const uint64_t most = rounds > 1 ? rounds - 1 : 0;
        return skipped < most ? skipped : most;
    }
    return skipped;
}

/* brink-lower takes the types of the slow paths that it calls directly from their declarations here. */
const void *const brink_inline_slow_paths[] = {
    brink_sim_copy, brink_sim_set,       brink_sim_atomic,  brink_sim_observe,
    brink_sim_poll, brink_sim_no_return, brink_sim_missing, brink_sim_reference_round};
