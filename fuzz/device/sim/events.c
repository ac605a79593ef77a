/* Logs integer operations that lose bits. Most are deliberate, so the log blames and never accuses. */
#include "device/sim/events.h"

#include <inttypes.h>

event_log events;

void events_clear(void) {
    events.count = 0;
    brink_sim_state.doubts = false;
}

void events_add(const sim_event *event) {
    if (events.count < MAX_EVENTS) {
        events.entries[events.count++] = *event;
    }
}

/* A number from 2^31 to 2^32 that leaves its function in 32 bits may be unsigned there, and whole. It is
 * certain to be lost only once something reads those bits as negative. */
static bool is_certain(const sim_event *event) {
    const bool may_fit = event->operation == OPERATION_NARROW && event->a >= 0 && event->a <= UINT32_MAX;
    return !(may_fit && event->reading == READING_UNKNOWN);
}

void brink_sim_event(sim_site *site, sim_operation operation, sim_reading reading, int bits, int64_t a,
                     int64_t b) {
    if (site->seen >= run.unit || !run.active || run.evidence.over) {
        return;
    }
    if (site->seen < run.first_unit || events.count < MAX_EVENTS / 2) {
        events_add(&(sim_event){sim_actor_at(site), operation, reading, bits, sim_trust_at(site), a, b});
    }
    site->seen = run.unit;
    brink_sim_state.doubts |= reading == READING_UNKNOWN && operation == OPERATION_NARROW;
}

/* A negative number that the case itself holds, such as an axis of -1, need not have come from a narrowing.
 */
static bool is_in_case(int32_t value) {
    for (int field = 0; run.problem && field < run.problem->op->field_count; field++) {
        const int64_t *entries = &run.problem->fields.values[run.problem->op->fields[field].slot];
        for (int i = 0; i < run.problem->fields.length[field]; i++) {
            if (entries[i] == value) {
                return true;
            }
        }
    }
    return false;
}

void brink_sim_read_negative(int32_t value) {
    for (sim_event *event = events.entries; event < events.entries + events.count; event++) {
        if (!is_certain(event) && (int32_t)event->a == value && !is_in_case(value)) {
            event->reading = READING_SIGNED;
        }
    }
}

static bool is_hint(const sim_event *event) {
    return event->operation >= OPERATION_FLOAT;
}

static bool belongs_to(const sim_event *event, uint64_t unit) {
    return unit == 0 || !event->actor.has_thread || event->actor.unit == unit ||
           event->actor.site->seen == unit;
}

bool events_in_unit(uint64_t unit) {
    for (int i = 0; i < events.count; i++) {
        const sim_event *event = &events.entries[i];
        if (is_certain(event) && !is_hint(event) && belongs_to(event, unit)) {
            return true;
        }
    }
    return false;
}

const sim_event *events_blame(uint64_t unit) {
    const sim_event *best = NULL;
    int best_rank = 0;
    for (int i = 0; i < events.count; i++) {
        const sim_event *event = &events.entries[i];
        const bool own = belongs_to(event, unit);
        const bool irrelevant = (!own && event->trust == TRUST_NONE) || !is_certain(event);
        /* Any -1 may pass for the narrowed 2^32 - 1, so that explains only what nothing else does. */
        const bool ambiguous = event->operation == OPERATION_NARROW && event->a == UINT32_MAX;
        /* A hint counts only in its own unit, unless the log has had to leave units out. */
        const bool hints = own || events.count >= MAX_EVENTS / 2;
        const int rank = irrelevant ? 0 : is_hint(event) ? hints : ambiguous ? 2 : 3 + own;
        if (rank > best_rank) {
            best = event;
            best_rank = rank;
        }
    }
    return best;
}

bool events_hold(const sim_event *event) {
    for (int i = 0; i < events.count; i++) {
        const sim_event *other = &events.entries[i];
        if (other->actor.site == event->actor.site && other->a == event->a && other->b == event->b) {
            return true;
        }
    }
    return false;
}

/* How many of the small cases that passed had each of the launcher's narrowings. */
static GHashTable *narrowings;
static unsigned passes;

/* A site that loses bits in a small case that passes does so on purpose. But a launcher that narrows an
 * argument is wrong at any size and often goes unpunished, so that is excused only if it is the rule, as for
 * a seed. */
void events_note_pass(void) {
    narrowings = narrowings ? narrowings : g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    passes++;
    for (const sim_event *event = events.entries; event < events.entries + events.count; event++) {
        sim_site *site = (sim_site *)event->actor.site;
        if (event->actor.has_thread || event->operation != OPERATION_NARROW) {
            site->seen = SITE_HARMLESS;
        } else if (g_hash_table_add(counted, site)) {
            const unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(narrowings, site));
            g_hash_table_insert(narrowings, site, GUINT_TO_POINTER(count + 1));
        }
    }
}

static gboolean excuse_if_usual(void *site, void *count, void *unused) {
    (void)unused;
    if (4 * GPOINTER_TO_UINT(count) > 3 * passes) {
        ((sim_site *)site)->seen = SITE_HARMLESS;
    }
    return true;
}

void events_excuse(void) {
    if (narrowings) {
        g_hash_table_foreach_remove(narrowings, excuse_if_usual, NULL);
    }
    passes = 0;
}

void event_describe(const sim_event *event, verdict *result) {
    static const char *const signs[] = {"+", "-", "*", "<<"};
    const uint64_t a = event->a;
    const uint64_t b = event->b;
    const uint64_t whole = event->operation == OPERATION_ADD        ? a + b
                           : event->operation == OPERATION_SUBTRACT ? a - b
                           : event->operation == OPERATION_MULTIPLY ? a * b
                           : event->operation == OPERATION_SHIFT    ? a << (b & 31)
                                                                    : a;
    const bool is_signed = event->reading <= READING_SIGNED;
    const int64_t got = event->bits == 64 ? (int64_t)whole
                        : is_signed       ? (int64_t)(int32_t)whole
                                          : (uint32_t)whole;
    sim_locate(event->actor.site, &result->blamed);
    result->blamed_column = result->blamed.line ? (int)event->actor.site->column : 0;
    if (is_hint(event)) {
        g_snprintf(result->operands, sizeof result->operands,
                   event->operation == OPERATION_FLOAT ? "%" PRId64 " held in a %" PRId64 "-bit float"
                                                       : "%" PRId64 " / %" PRId64 " came out wrong",
                   event->a, event->b);
    } else if (event->operation == OPERATION_NARROW) {
        g_snprintf(result->operands, sizeof result->operands, "%" PRId64 " narrowed to %" PRId64, event->a,
                   got);
    } else {
        g_snprintf(result->operands, sizeof result->operands, "%" PRId64 " %s %" PRId64 " %s to %" PRId64,
                   event->a, signs[event->operation], event->b,
                   event->reading == READING_OVERFLOWS ? "overflowed" : "wrapped", got);
    }
}
