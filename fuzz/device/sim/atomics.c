/* In a whole launch atomics are exact. In a partial one their results are unknown, and are guessed so that a
 * block gets as far as its far tile. What a guess shows is never more than a suspicion. */
#include "device/sim/atomics.h"

#include "device/sim/block.h"
#include "device/sim/memory.h"

enum { POLLS_A_TURN = 4, GALLOP = 4, EXACT_TICKETS = 32, ALIKE_BLOCKS_COUNTED = 4 };

/* The first counter from which a launch takes tickets. Tickets count in units of what a fetch adds. */
static struct {
    uint64_t address, base;
    uint64_t block, blocks_run;       /* the one that is running, and how many came before it */
    const sim_thread *leader;         /* its first thread to fetch */
    uint64_t taken, per_block;        /* what it added to the counter, and what the first block did */
    uint64_t first_unit, handed_over; /* of that block; the bytes stored when it last signalled */
    uint64_t refetches;
    uint64_t bytes, added; /* of the first fetch */
    enum { TICKETS_UNKNOWN, TICKETS_COUNTING, TICKETS_CERTAIN } standing;
    bool persistent; /* a leader came back for more */
    uint64_t issued, good,
        past; /* the leader's ticket, the last known to be work, and the first known not to be */
    uint32_t arrived, generation; /* at the grid's barrier */
} tickets;

/* A compare-and-swap changes memory or not, which shows only afterward. */
static struct {
    const uint8_t *data;
    uint64_t bytes, before;
} latest;

uint64_t atomics_progress(void) {
    if (latest.data && memcmp(latest.data, &latest.before, latest.bytes) != 0) {
        brink_sim_state.stored += latest.bytes;
    }
    latest.data = NULL;
    return brink_sim_state.stored;
}

void atomics_begin_launch(void) {
    memset(&tickets, 0, sizeof tickets);
    latest.data = NULL;
}

void atomics_begin_block(uint64_t number) {
    tickets.block = number;
    tickets.first_unit = run.unit + 1;
    tickets.leader = NULL;
    tickets.taken = 0;
    tickets.refetches = 0;
}

/* Whether the counter holds what so many fetches, and nothing else, would leave. */
static bool has_issued(uint64_t count) {
    const sim_line *line = tickets.address ? line_find(tickets.address) : NULL;
    const uint64_t value = tickets.base + count * tickets.added;
    return line && memcmp(line->data + tickets.address % LINE_BYTES, &value, tickets.bytes) == 0 &&
           !(any_marks(line->marks + tickets.address % LINE_BYTES, (int64_t)tickets.bytes) &
             (MARK_GUESSED | MARK_UNKNOWN));
}

/* Each block's first thread runs as far as its first barrier. If all that it does to memory is to take the
 * next ticket, then block b may well hold ticket b on hardware too, however few blocks come after. Where all
 * blocks are alike, the first few speak for the rest. */
void atomics_count_tickets(void) {
    static _Alignas(16) uint8_t stack[1 << 14];
    if ((~run.kernel->flags & (KERNEL_FIBERS | KERNEL_OBSERVES)) != 0) {
        return;
    }
    const uint64_t stored = atomics_progress();
    brink_sim_state.pending = 0;
    brink_sim_state.scheduler =
        (sim_context){.instruction = (void *)sim_abandon, .stack = stack + sizeof stack - 8};
    tickets.standing = TICKETS_COUNTING;
    bool regular = true;
    const uint64_t count =
        MIN(block_count(), run.kernel->flags & KERNEL_ALIKE ? ALIKE_BLOCKS_COUNTED : UINT64_MAX);
    for (uint64_t block = 0; regular && block < count; block++) {
        block_run_threads(block, 0, 1);
        regular = !run.evidence.over && run.trust == TRUST_EXACT && has_issued(block + 1) &&
                  atomics_progress() - stored == (block + 1) * tickets.bytes;
    }
    tickets.standing = regular ? TICKETS_CERTAIN : TICKETS_UNKNOWN;
    /* Whatever else those threads stored, the sample would store a second time. */
    if (!regular && atomics_progress() != stored && !__builtin_setjmp(run.escape)) {
        sim_give_up(OUTCOME_INCONCLUSIVE, "the blocks do not take one ticket each");
    }
}

void atomics_end_block(bool finished) {
    if (tickets.blocks_run++ == 0) {
        tickets.per_block = tickets.taken;
        /* A block that hands its ticket back, or takes another, changes what later blocks get. */
        if (tickets.standing == TICKETS_CERTAIN && !(finished && has_issued(1))) {
            tickets.standing = TICKETS_UNKNOWN;
        }
    }
    if (tickets.persistent) {
        const bool told = finished && tickets.leader;
        tickets.past = told ? MAX(tickets.issued, tickets.good + 1) : tickets.good + 1;
    }
}

bool atomics_want_block(void) {
    return tickets.persistent && tickets.past > tickets.good + 1;
}

/* A persistent block asks again after a ticket that was work, and ends after one that was not. So the last
 * tile is found by galloping and then bisecting. */
static uint64_t next_probe(uint64_t added, uint64_t bytes) {
    const uint64_t most = (UINT64_MAX >> (64 - 8 * bytes) >> 1) / added;
    const uint64_t probe =
        tickets.past ? tickets.past - (tickets.past - tickets.good) / 2 : tickets.good * GALLOP + 1;
    if (tickets.good >= most) {
        sim_distrust(TRUST_NONE);
        sim_abandon();
    }
    return MIN(probe, most);
}

static void guess_ticket(uint8_t *data, uint64_t bytes, uint64_t added) {
    const bool again = tickets.leader == brink_sim_state.thread;
    if (!tickets.leader || again) {
        tickets.persistent |= again;
        tickets.good = again ? MAX(tickets.good, tickets.issued) : tickets.good;
        tickets.past = tickets.past > tickets.good ? tickets.past : 0;
        tickets.issued =
            tickets.persistent ? next_probe(added, bytes) : tickets.block * tickets.per_block / added;
        const uint64_t value = tickets.base + tickets.issued * added;
        memcpy(data, &value, bytes);
        tickets.leader = brink_sim_state.thread;
    }
    tickets.taken += added;
    run.evidence.guessed = true;
    run.evidence.ticketed = true;
    run.evidence.slow_to_count |= !(run.kernel->flags & KERNEL_ALIKE);
    run.evidence.persistent |= tickets.persistent;
    run.faults_need_blame = true;
    sim_distrust(TRUST_GUESS);
}

/* Whether the ticket was guessed, or is known from the count. A whole launch starts to guess once one block
 * has come back many times. */
static bool take_ticket(uint64_t address, uint8_t *data, uint64_t bytes, uint64_t added) {
    if (!tickets.address) {
        tickets.address = address;
        tickets.bytes = bytes;
        tickets.added = added;
        memcpy(&tickets.base, data, bytes);
    }
    if (tickets.standing == TICKETS_COUNTING) {
        return address == tickets.address;
    }
    if (tickets.standing == TICKETS_CERTAIN && address == tickets.address && !tickets.leader &&
        brink_sim_state.thread->flat == 0) {
        const uint64_t value = tickets.base + tickets.block * added;
        memcpy(data, &value, bytes);
        tickets.leader = brink_sim_state.thread;
        return true;
    }
    if (!run.plan.guesses || address != tickets.address || added >> (8 * bytes - 1)) {
        return false;
    }
    if (!run.launch_partial && (brink_sim_state.thread->flat != 0 || ++tickets.refetches <= EXACT_TICKETS)) {
        return false;
    }
    /* The tiles that were done exactly must not be done again. */
    if (!run.launch_partial) {
        uint64_t counter = 0;
        memcpy(&counter, data, bytes);
        tickets.good = (counter - tickets.base) / added;
        tickets.persistent = true;
    }
    guess_ticket(data, bytes, added);
    return true;
}

/* A block that looks back is shown what the first block published last, which is a finished tile's flag. */
static void guess_flag(const sim_buffer *buffer, uint8_t *data, uint8_t marks, uint64_t bytes) {
    const sim_line *source = buffer->published ? line_find(buffer->published) : NULL;
    if (source && buffer->published % bytes == 0 && !(marks & MARK_FRESH)) {
        memcpy(data, source->data + buffer->published % LINE_BYTES, bytes);
    }
}

/* The running block signals. A skipped one may wait for that, and then change what it has stored so far. */
static void hand_over(void) {
    if (tickets.handed_over == brink_sim_state.stored) {
        return;
    }
    tickets.handed_over = brink_sim_state.stored;
    memory_close_windows();
    EACH_BUFFER(buffer) {
        for (sim_line *line = buffer->lines; line && buffer->fresh; line = line->next_in_buffer) {
            for (int i = 0; line->unit >= tickets.first_unit && i < LINE_BYTES; i++) {
                line->marks[i] |= line->marks[i] & MARK_FRESH ? MARK_SHARED : 0;
            }
        }
    }
}

void *brink_sim_atomic(uint64_t address, uint64_t bytes, sim_atomic kind, uint64_t added, sim_site *site) {
    const uint64_t resolved = memory_resolve(address, bytes, true, site);
    const bool added_to = kind == ATOMIC_TICKET;
    if (!resolved) {
        /* This passed for a ticket, but a shared counter holds whatever the block has read. */
        sim_distrust(added_to ? run.trust : TRUST_EXACT);
        return (void *)address;
    }
    kind = kind == ATOMIC_TICKET && added == 0 ? ATOMIC_OBSERVE : kind;
    block_may_switch();
    atomics_progress();
    sim_buffer *buffer = memory_admit(resolved, bytes, bytes, true, site);
    sim_line *line = memory_open_for_store(buffer, resolved, bytes, site);
    line_fill(buffer, line);
    memory_close_window(resolved);
    uint8_t *data = line->data + resolved % LINE_BYTES;
    uint8_t *marks = line->marks + resolved % LINE_BYTES;
    const uint8_t old = any_marks(marks, (int64_t)bytes);
    if (kind >= ATOMIC_OBSERVE && !(kind == ATOMIC_TICKET && take_ticket(resolved, data, bytes, added))) {
        memory_consume(old | MARK_SHARED);
        /* Steady code may depend on any sum that is fetched. */
        sim_distrust(added_to ? run.trust : TRUST_EXACT);
        if (run.launch_partial && kind == ATOMIC_OBSERVE) {
            guess_flag(buffer, data, old, bytes);
        }
    }
    if (kind <= ATOMIC_PUBLISH && run.launch_partial && (run.kernel->flags & KERNEL_OBSERVES)) {
        hand_over();
        tickets.handed_over += bytes;
    }
    if (kind == ATOMIC_PUBLISH && tickets.blocks_run == 0) {
        buffer->published = resolved;
    }
    if (kind == ATOMIC_OBSERVE && bytes <= sizeof latest.before) {
        latest.data = data;
        latest.bytes = bytes;
        memcpy(&latest.before, data, bytes);
    } else {
        brink_sim_state.stored += bytes;
    }
    const uint8_t inherited = kind == ATOMIC_PUBLISH ? 0 : old & (MARK_GUESSED | MARK_UNKNOWN);
    memset(marks, (uint8_t)brink_sim_state.marks | MARK_SHARED | inherited, bytes);
    return data;
}

void *brink_sim_observe(uint64_t address, uint64_t bytes, sim_site *site) {
    const uint64_t resolved = memory_resolve(address, bytes, false, site);
    if (!resolved) {
        return (void *)address;
    }
    block_may_switch();
    const sim_buffer *buffer = memory_admit(resolved, bytes, bytes, false, site);
    const int tensor = buffer->origin.tensor;
    static _Alignas(16) uint8_t data[16];
    uint8_t marks[sizeof data];
    memory_peek(buffer, offset_at(resolved), (int64_t)bytes, data, marks);
    const uint8_t old = any_marks(marks, (int64_t)bytes);
    if (tensor < 0 || (run.problem->op->tensors[tensor].flags & BRINK_OUT)) {
        memory_consume(old | MARK_SHARED);
        if (run.launch_partial) {
            guess_flag(buffer, data, old, bytes);
        }
    }
    return data;
}

void brink_sim_poll(void) {
    if (++brink_sim_state.thread->polls == POLLS_A_TURN) {
        brink_sim_state.thread->polls = 0;
        sim_wait(WAIT_POLL, 0);
    }
}

void brink_sim_grid_barrier(void) {
    sim_wait(WAIT_BARRIER, 0);
    if (run.launch_partial) {
        sim_distrust_values(TRUST_NONE);
        hand_over();
    } else if (brink_sim_state.thread->flat == 0) {
        const uint32_t generation = tickets.generation;
        const uint32_t *grid = brink_sim_state.grid_size;
        if (++tickets.arrived == (uint64_t)grid[0] * grid[1] * grid[2]) {
            tickets.arrived = 0;
            tickets.generation++;
            brink_sim_state.stored++;
        }
        while (tickets.generation == generation) {
            sim_wait(WAIT_POLL, 0);
        }
    }
    sim_wait(WAIT_BARRIER, 0);
}
