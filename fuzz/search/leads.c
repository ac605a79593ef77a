/* A gauge is taken to be proportional to its cause. Where it is not quite, as with a padded size, each step
 * still leaves a closer case to take the next one from. */
#include "search/leads.h"

#include <math.h>

enum { LEARNT_FROM = 16, TRY_COST = 4, FAR_SHARE = 64, MOST_KEPT_ALIGNMENT = 16 };

static const float SURE = 0.02F, HOPELESS = 0.5F;

static bool is_guard(const gauge *read) {
    return read->kind != GAUGE_WRAP;
}

/* Whether the guard tests for particular sizes, and has no edge to creep up on. */
static bool is_exact(const gauge *read) {
    return read->kind >= GAUGE_EQUAL;
}

static limit_side side_of(const gauge *read) {
    const bool within = read->kind == GAUGE_EQUAL      ? read->value == read->limit
                        : read->kind == GAUGE_MULTIPLE ? read->value % read->limit == 0
                                                       : read->value <= read->limit;
    return within ? SIDE_WITHIN : SIDE_PAST;
}

/* A first reading has only its size to go by: the cause is likely to equal it, or else to be near it. */
static void explain(lead *followed, const trait_table *table, const int64_t *values) {
    for (int size = 0; size < table->first[TRAIT_SIZE + 1]; size++) {
        const float ratio = (float)log2((double)followed->latest.value / (double)MAX(values[size], 1));
        followed->errors[size] += followed->readings ? fminf(fabsf(ratio - followed->ratios[size]), 1)
                                                     : fminf(sqrtf(fabsf(ratio)) / 16, HOPELESS / 2);
        followed->ratios[size] = ratio;
        followed->cause =
            size == 0 || followed->errors[size] < followed->errors[followed->cause] ? size : followed->cause;
    }
    followed->readings++;
    followed->doubt = followed->errors[followed->cause] / (float)followed->readings;
}

static void sight(lead *followed, const brink_problem *problem, const verdict *result) {
    const gauge *read = &followed->latest;
    sighting *closest = &followed->closest[side_of(read)];
    const int64_t distance = llabs(read->value - read->limit);
    const int64_t before = closest->value ? llabs(closest->value - read->limit) : INT64_MAX;
    if (is_exact(read) ? followed->readings >= LEARNT_FROM && closest->value : distance >= before) {
        return;
    }
    /* A lead that gains ground is worth another try. */
    if (!is_guard(read) && distance < before / 2 && followed->tries[SIDE_PAST] > 1) {
        followed->tries[SIDE_PAST]--;
    }
    closest->value = read->value;
    case_copy(&closest->at, &problem->fields);
    closest->guard_count = 0;
    for (int i = 0; i < result->gauge_count && closest->guard_count < SIGHTING_MAX_GUARDS; i++) {
        if (is_guard(&result->gauges[i]) && result->gauges[i].number != read->number) {
            closest->guards[closest->guard_count++] = result->gauges[i];
        }
    }
}

void leads_note(lead_list *leads, const trait_table *table, const brink_problem *problem,
                const verdict *result) {
    int64_t values[MAX_TRAITS];
    bool measured = false;
    for (const gauge *read = result->gauges; read < result->gauges + result->gauge_count; read++) {
        uint8_t *place = &leads->places[read->number];
        if (!*place && leads->count < MAX_LEADS) {
            *place = (uint8_t)++leads->count;
            leads->entries[*place - 1].latest.limit = read->limit;
        }
        lead *followed = *place ? &leads->entries[*place - 1] : NULL;
        if (!followed || followed->latest.limit != read->limit) {
            continue;
        }
        followed->latest = *read;
        if (followed->readings < LEARNT_FROM) {
            if (!measured) {
                traits_measure(table, problem, values);
                measured = true;
            }
            explain(followed, table, values);
        }
        sight(followed, problem, result);
    }
}

/* Narrow code is stressed most at the inner edge of its guard. An operation that has wrapped with no harm
 * done may still do some when it only just wraps. */
static int cost_of_trying(const lead *followed, limit_side side) {
    const gauge *read = &followed->latest;
    if (is_exact(read)) {
        const bool is_new = side == SIDE_WITHIN && !followed->closest[side].value;
        return followed->doubt > SURE || fabsf(followed->ratios[followed->cause]) > SURE
                   ? INT16_MAX
                   : TRY_COST * (2 * followed->tries[side] + (is_new                ? 0
                                                              : side == SIDE_WITHIN ? 2
                                                                                    : INT8_MAX));
    }
    const int handicap = is_guard(read)                       ? (side == SIDE_WITHIN ? 0 : 2 * TRY_COST)
                         : side == SIDE_WITHIN                ? INT16_MAX
                         : followed->closest[SIDE_PAST].value ? 3 * TRY_COST
                                                              : 1;
    const bool is_far = !is_guard(read) && followed->closest[SIDE_WITHIN].value < read->limit / FAR_SHARE;
    return handicap + is_far * TRY_COST +
           TRY_COST * (followed->tries[side] + (followed->doubt > SURE) + 2 * (followed->doubt > HOPELESS));
}

/* The value of a gauge's cause at which it would read `wanted`, given one pair of the two. */
static int64_t cause_for(int64_t wanted, int64_t reading, int64_t cause, lean leaning) {
    const __int128 product = (__int128)wanted * cause + (leaning == LEAN_UP ? reading - 1 : 0);
    return (int64_t)MIN(product / reading, BRINK_MAX_SIZE);
}

/* That a gauge is on a side of its limit, and within 1 / 2^tightness of it. */
static clause clause_for(const gauge *read, int size, int64_t cause, limit_side side, int tightness) {
    if (is_exact(read)) {
        const int64_t wanted = read->limit + side;
        return read->kind == GAUGE_EQUAL ? clause_between(size, wanted, wanted, wanted)
                                         : clause_remainder(size, read->limit, side);
    }
    if (side == SIDE_WITHIN) {
        const int64_t edge = cause_for(read->limit, read->value, cause, LEAN_DOWN);
        return clause_between(size, edge - (edge >> tightness), edge, edge);
    }
    const int64_t edge = cause_for(read->limit + 1, read->value, cause, LEAN_UP);
    return clause_between(size, edge, tightness ? edge + 1 + (edge >> tightness) : INT64_MAX, edge);
}

static void keep_guards(const lead_list *leads, const sighting *from, const int64_t *values, errand *next) {
    for (const gauge *read = from->guards; read < from->guards + from->guard_count; read++) {
        const int place = leads->places[read->number];
        const lead *kept = place ? &leads->entries[place - 1] : NULL;
        if (kept && kept->doubt <= HOPELESS / 2 && values[kept->cause] > 0 &&
            (!is_exact(read) || (side_of(read) == SIDE_WITHIN && values[kept->cause] == read->value))) {
            next->clauses[next->clause_count++] =
                clause_for(read, kept->cause, values[kept->cause], side_of(read), 0);
        }
    }
}

/* A kernel may choose a vectorized path by a guard that no gauge sees. */
static void keep_alignments(const trait_table *table, const int64_t *values, errand *next) {
    for (int size = 0; size < table->field_count && next->clause_count < ERRAND_MAX_CLAUSES; size++) {
        if (values[size] > 0 && values[size] % 2 == 0) {
            next->clauses[next->clause_count++] =
                clause_remainder(size, MIN(values[size] & -values[size], MOST_KEPT_ALIGNMENT), 0);
        }
    }
}

static void plan_errand(const lead_list *leads, const lead *followed, limit_side side,
                        const trait_table *table, random_stream *random, errand *next) {
    const bool guards = is_guard(&followed->latest);
    const int tries = followed->tries[side];
    const bool from_past = !followed->closest[SIDE_WITHIN].value ||
                           (followed->closest[SIDE_PAST].value && random_one_in(random, 2));
    const sighting *from = &followed->closest[from_past ? SIDE_PAST : SIDE_WITHIN];
    gauge read = followed->latest;
    read.value = from->value;
    *next = (errand){.start = &from->at,
                     .is_sure = guards && followed->doubt <= SURE,
                     .is_stale = tries > 1 && random_one_in(random, 2),
                     .factor = (double)(read.limit + side) / (double)read.value};
    brink_problem problem;
    int64_t values[MAX_TRAITS];
    if (!problem_from_case(&from->at, &problem, NULL)) {
        return;
    }
    traits_measure(table, &problem, values);
    if (values[followed->cause] <= 0 || (followed->doubt > SURE && tries % 3 == 2)) {
        return;
    }
    const int tightness = tries == 0 ? 4 : 1 + (int)random_below(random, 30);
    clause *reached = &next->clauses[next->clause_count++];
    *reached = clause_for(&read, followed->cause, values[followed->cause], side, guards ? tightness : 1);
    /* Only the last few elements go wrong at the very edge, and a padded size rises in steps. */
    if (!guards && tries > 0) {
        reached->aim += (int64_t)random_below(random, 1 + (reached->aim >> tightness));
    }
    if (!guards || is_exact(&read) || tries % 2 == 0) {
        keep_guards(leads, from, values, next);
    }
    if (!guards && tries % 2) {
        keep_alignments(table, values, next);
    }
}

bool leads_follow(lead_list *leads, const trait_table *table, int most_tries, random_stream *random,
                  errand *next) {
    lead *best = NULL;
    limit_side best_side = SIDE_PAST;
    int least = MIN(most_tries * TRY_COST + 1, INT16_MAX - 1);
    uint64_t ties = 0;
    for (lead *followed = leads->entries; followed < leads->entries + leads->count; followed++) {
        for (limit_side side = 0; side < SIDE_COUNT; side++) {
            const int cost = cost_of_trying(followed, side);
            ties = cost < least ? 0 : ties;
            if (cost <= least && random_one_in(random, ++ties)) {
                best = followed;
                best_side = side;
                least = cost;
            }
        }
    }
    if (best) {
        plan_errand(leads, best, best_side, table, random, next);
        best->tries[best_side]++;
    }
    return best;
}
