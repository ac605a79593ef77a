/* The slow path of a kernel's loads and stores: checks each against its buffer, and opens a window on its
 * line. */
#include "device/sim/block.h"
#include "device/sim/memory.h"
#include "device/sim/units.h"

#include <inttypes.h>

/* A sampled thread or a wide stride uses little of a line, so one is computed whole only after some reads in
 * a row that lie close together. */
enum { MISSES_BEFORE_WINDOW = 3 };

static _Alignas(64) uint64_t read_lines[WINDOW_COUNT][LINE_WORDS];
static _Alignas(64) uint64_t scratch[LINE_WORDS + 1];
static struct {
    uint64_t address, count;
} misses[WINDOW_COUNT];
static uint64_t opened[WINDOW_COUNT / 64];

void memory_close_windows(void) {
    for (unsigned word = 0; word < G_N_ELEMENTS(opened); word++) {
        for (; opened[word]; opened[word] &= opened[word] - 1) {
            const unsigned index = 64 * word + __builtin_ctzll(opened[word]);
            brink_sim_state.reads.line[index] = UINT64_MAX;
            brink_sim_state.writes.line[index] = UINT64_MAX;
        }
    }
}

/* A window of zeros would be open on a null pointer. */
__attribute__((constructor)) static void close_all_windows(void) {
    memset(opened, 0xff, sizeof opened);
    memory_close_windows();
}

void memory_close_window(uint64_t address) {
    brink_sim_state.reads.line[sim_window_of(address)] = UINT64_MAX;
}

static void open_window(sim_windows *windows, uint64_t address, const uint8_t *data) {
    const unsigned index = sim_window_of(address);
    const uint64_t line = address - address % LINE_BYTES;
    windows->line[index] = line;
    windows->delta[index] = (uint64_t)data - line;
    opened[index / 64] |= UINT64_C(1) << index % 64;
}

static bool line_is_inside(const sim_buffer *buffer, uint64_t address) {
    return offset_at(address - address % LINE_BYTES) + LINE_BYTES <= buffer->bytes;
}

static bool is_inside(uint64_t address, uint64_t bytes) {
    const sim_buffer *buffer = buffer_at(address);
    const uint64_t offset = offset_at(address);
    return buffer->state == BUFFER_LIVE && offset <= (uint64_t)buffer->bytes &&
           bytes <= buffer->bytes - offset;
}

SIM_COLD __attribute__((noinline)) static void reject(uint64_t address, uint64_t bytes, uint64_t alignment,
                                                      bool store, const sim_site *site) {
    const sim_buffer *buffer = buffer_at(address);
    const char *verb = store ? "write" : "read";
    if (buffer->state != BUFFER_LIVE) {
        sim_fault(KIND_OUT_OF_BOUNDS, site, -1, "a %" PRIu64 "-byte %s of memory that %s", bytes, verb,
                  buffer->state == BUFFER_FREED ? "was freed" : "is in no buffer");
    } else if (!is_inside(address, bytes)) {
        sim_fault(KIND_OUT_OF_BOUNDS, site, buffer->origin.tensor,
                  "a %" PRIu64 "-byte %s at byte %" PRId64 " of %s, which has %" PRId64 " bytes", bytes, verb,
                  offset_at(address), buffer->name, buffer->bytes);
    } else {
        sim_fault(KIND_MISALIGNED, site, buffer->origin.tensor,
                  "a %s at byte %" PRId64 " of %s must be aligned to %" PRIu64 " bytes", verb,
                  offset_at(address), buffer->name, alignment);
    }
}

sim_buffer *memory_admit(uint64_t address, uint64_t bytes, uint64_t alignment, bool store,
                         const sim_site *site) {
    if (!is_inside(address, bytes) || (address & (alignment - 1))) {
        reject(address, bytes, alignment, store, site);
        return NULL;
    }
    sim_buffer *buffer = buffer_at(address);
    if (run.trust != TRUST_EXACT && !store) {
        buffer_doubt_read(buffer);
    }
    if (run.trust < TRUST_NONE) {
        run.evidence.farthest = MAX(run.evidence.farthest, offset_at(address) + (int64_t)bytes - 1);
    }
    if (buffer->touched_in != run.unit) {
        buffer->touched_in = run.unit;
        buffer->first_touch = offset_at(address);
    }
    return buffer;
}

__attribute__((noinline)) static uint64_t resolve_host(uint64_t address, uint64_t bytes, bool store,
                                                       const sim_site *site) {
    const uint64_t translated = units_translate(address);
    if (translated != address) {
        return translated;
    }
    const int64_t shared_offset = (int64_t)(address - (uint64_t)brink_sim_dynamic_shared);
    if (!store && shared_offset >= brink_sim_state.dynamic_shared_bytes &&
        shared_offset <= MAX_SHARED_BYTES - (int64_t)bytes) {
        memset((void *)address, 0, bytes); /* as brink_sim_outside has it */
    } else if (!block_owns(address, bytes) && !units_own(address, bytes)) {
        if (shared_offset >= -LINE_BYTES && shared_offset < MAX_SHARED_BYTES) {
            sim_fault(KIND_OUT_OF_BOUNDS, site, -1,
                      "a %" PRIu64 "-byte %s at byte %" PRId64
                      " of dynamic shared memory, which has %u bytes",
                      bytes, store ? "write" : "read", shared_offset, brink_sim_state.dynamic_shared_bytes);
        }
        sim_fault(KIND_OUT_OF_BOUNDS, site, -1, "a %" PRIu64 "-byte %s %s", bytes, store ? "write" : "read",
                  address < HALF_SLOT >> 12 ? "through a null pointer"
                                            : "of memory that is not the device's");
    }
    return 0;
}

uint64_t memory_resolve(uint64_t address, uint64_t bytes, bool store, const sim_site *site) {
    return G_LIKELY(sim_is_device(address)) ? address : resolve_host(address, bytes, store, site);
}

static uint8_t doubtful_marks(void) {
    return MARK_GUESSED | MARK_UNKNOWN | (run.launch_partial ? MARK_SHARED : 0);
}

void memory_consume(uint8_t marks) {
    marks &= doubtful_marks();
    if (marks) {
        sim_distrust_values(marks == MARK_GUESSED ? TRUST_GUESS : TRUST_NONE);
    }
}

static inline bool is_in_demand(const sim_buffer *buffer, uint64_t address, uint64_t bytes) {
    const unsigned index = sim_window_of(address);
    const bool close = address - misses[index].address + 2 * bytes <= 4 * bytes;
    misses[index].count = close ? misses[index].count + 1 : 1;
    misses[index].address = address;
    const bool continues = address % LINE_BYTES == 0 &&
                           misses[sim_window_of(address - 1)].count >= MISSES_BEFORE_WINDOW &&
                           brink_sim_state.reads.line[sim_window_of(address - 1)] == address - LINE_BYTES;
    misses[index].count = continues ? MISSES_BEFORE_WINDOW : misses[index].count;
    return misses[index].count >= MISSES_BEFORE_WINDOW && line_is_inside(buffer, address);
}

/* A window hides marks, so one opens only where they cannot lower the trust any more. */
static bool hides_nothing(const uint8_t *marks) {
    const uint8_t any = any_marks(marks, LINE_BYTES) & doubtful_marks();
    return !any || run.trust == TRUST_NONE || (any == MARK_GUESSED && run.trust >= TRUST_GUESS);
}

__attribute__((noinline)) static void *read_written(const sim_buffer *buffer, uint64_t address,
                                                    uint64_t bytes) {
    const int64_t within = (int64_t)(address % LINE_BYTES);
    sim_line *line = line_find(address);
    uint8_t marks[LINE_BYTES];
    if (line) {
        line_fill(buffer, line);
        memory_consume(any_marks(line->marks + within, (int64_t)bytes));
        if (line_is_inside(buffer, address) && hides_nothing(line->marks)) {
            open_window(&brink_sim_state.reads, address, line->data);
        }
        return line->data + within;
    }
    if (!is_in_demand(buffer, address, bytes)) {
        memory_peek(buffer, offset_at(address), (int64_t)bytes, (uint8_t *)scratch, marks);
        memory_consume(any_marks(marks, (int64_t)bytes));
        return scratch;
    }
    uint8_t *data = (uint8_t *)read_lines[sim_window_of(address)];
    memory_close_window(address);
    memory_peek(buffer, offset_at(address) - within, LINE_BYTES, data, marks);
    memory_consume(any_marks(marks + within, (int64_t)bytes));
    if (hides_nothing(marks)) {
        open_window(&brink_sim_state.reads, address, data);
    }
    return data + within;
}

void *brink_sim_read_line(uint64_t address, uint64_t bytes, uint64_t alignment, sim_site *site) {
    const uint64_t resolved = memory_resolve(address, bytes, false, site);
    if (!resolved) {
        return (void *)address;
    }
    const sim_buffer *buffer = memory_admit(resolved, bytes, alignment, false, site);
    if (!is_pristine(buffer)) {
        return read_written(buffer, resolved, bytes);
    }
    if (!is_in_demand(buffer, resolved, bytes)) {
        origin_load(buffer->origin, offset_at(resolved), (int64_t)bytes, scratch);
        return scratch;
    }
    uint8_t *data = (uint8_t *)read_lines[sim_window_of(resolved)];
    origin_load(buffer->origin, offset_at(resolved - resolved % LINE_BYTES), LINE_BYTES, (uint64_t *)data);
    open_window(&brink_sim_state.reads, resolved, data);
    return data + resolved % LINE_BYTES;
}

sim_line *memory_open_for_store(sim_buffer *buffer, uint64_t address, uint64_t bytes, const sim_site *site) {
    sim_line *line = line_make(buffer, address);
    buffer->fresh |= run.kernel != NULL;
    line->site = site;
    line->unit = run.unit;
    if (run.plan.watch - address < bytes) {
        run.evidence.watched = sim_actor_at(site);
    }
    return line;
}

static sim_line *store_to(sim_buffer *buffer, uint64_t address, uint64_t bytes, const sim_site *site) {
    sim_line *line = memory_open_for_store(buffer, address, bytes, site);
    memset(line->marks + address % LINE_BYTES, (uint8_t)brink_sim_state.marks, bytes);
    brink_sim_state.stored += bytes;
    return line;
}

void *brink_sim_write_line(uint64_t address, uint64_t bytes, uint64_t alignment, sim_site *site) {
    const uint64_t resolved = memory_resolve(address, bytes, true, site);
    if (!resolved) {
        return (void *)address;
    }
    sim_buffer *buffer = memory_admit(resolved, bytes, alignment, true, site);
    sim_line *line = store_to(buffer, resolved, bytes, site);
    if (line_is_inside(buffer, resolved) && run.plan.watch - line->address >= LINE_BYTES) {
        open_window(&brink_sim_state.writes, resolved, line->data);
    }
    return line->data + resolved % LINE_BYTES;
}

static uint64_t room_in_line(uint64_t address) {
    return LINE_BYTES - address % LINE_BYTES;
}

static void count_step(void) {
    if (--brink_sim_state.steps < 0) {
        brink_sim_tick(false);
    }
}

void brink_sim_copy(uint64_t to, uint64_t from, uint64_t bytes, uint64_t alignment, sim_site *site) {
    /* Backward, where a move would otherwise overwrite what it has yet to read. */
    const bool backward = to - from < bytes;
    for (uint64_t done = 0; done < bytes;) {
        const uint64_t at = backward ? bytes - done - 1 : done;
        const uint64_t taken =
            backward ? 1 : MIN(bytes - done, MIN(room_in_line(to + at), room_in_line(from + at)));
        uint8_t piece[LINE_BYTES];
        memcpy(piece, brink_sim_read_line(from + at, taken, at ? 1 : alignment, site), taken);
        memcpy(brink_sim_write_line(to + at, taken, at ? 1 : alignment, site), piece, taken);
        done += taken;
        count_step();
    }
}

void brink_sim_set(uint64_t to, uint8_t value, uint64_t bytes, sim_site *site) {
    for (uint64_t done = 0; done < bytes;) {
        const uint64_t taken = MIN(bytes - done, room_in_line(to + done));
        memset(brink_sim_write_line(to + done, taken, 1, site), value, taken);
        done += taken;
        count_step();
    }
}

/* Libraries read past shared and local arrays in lanes whose result they discard, and no hardware objects. */
void *brink_sim_outside(int64_t offset, uint64_t size, uint64_t bytes, bool store, sim_site *site) {
    static _Alignas(64) const uint8_t zeros[LINE_BYTES];
    if (store || bytes > sizeof zeros) {
        sim_fault(KIND_OUT_OF_BOUNDS, site, -1,
                  "a %" PRIu64 "-byte %s at byte %" PRId64 " of a shared or local array of %" PRIu64 " bytes",
                  bytes, store ? "write" : "read", offset, size);
    }
    return (void *)zeros;
}

/* A launcher can put the bits that a cast drops into the pointer only if they are the same in a whole launch.
 * They are not if the launch reached the buffer before it dropped any. */
static bool spans_pages(sim_buffer *buffer) {
    if (buffer->cast_in < run.first_launch_unit) {
        buffer->cast_in = run.unit;
        buffer->cast_late = buffer->touched_in >= run.first_launch_unit;
    }
    return buffer->cast_late;
}

/* Where the exact address is outside the buffer, the wrap may be what brings a hash into range. The bits that
 * a cast drops may come back by another road, such as the pointer, unless the access lies nearer to the start
 * of its buffer than they are worth. */
void brink_sim_wrapped(uint64_t address, uint64_t exact, bool narrowed, uint64_t bytes, sim_site *site) {
    if (!sim_is_device(address) || (narrowed && !spans_pages(buffer_at(address))) || !sim_is_device(exact) ||
        buffer_at(exact) != buffer_at(address) || !is_inside(address, bytes) || !is_inside(exact, bytes) ||
        (narrowed && offset_at(address) >= offset_at(exact) - offset_at(address))) {
        return;
    }
    if (narrowed && !run.plan.faults_casts && (!run.problem || run.problem->op->definition.expect)) {
        run.evidence.cast_wrapped = true;
        return;
    }
    sim_fault(KIND_WRAPPED_INDEX, site, buffer_at(address)->origin.tensor,
              "the access is at byte %" PRId64 " of %s, where exact arithmetic gives byte %" PRId64,
              offset_at(address), buffer_at(address)->name, offset_at(exact));
}

void brink_sim_host_touched(uint64_t address, sim_site *site) {
    if (run.active) {
        const sim_buffer *buffer = buffer_at(address);
        sim_fault(KIND_CRASH, site, -1, "host code dereferences a device pointer into %s",
                  buffer->state == BUFFER_LIVE ? buffer->name : "no buffer");
        sim_abandon();
    }
}
