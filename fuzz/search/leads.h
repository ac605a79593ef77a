/* Follows a device's gauges. It learns which trait of a case each one grows with, and so can say what a case
 * must be like to take a 32-bit operation just past its limit, or a guard to its very edge. */
#ifndef BRINK_SEARCH_LEADS_H
#define BRINK_SEARCH_LEADS_H

#include "check/verdict.h"
#include "search/traits.h"

enum { MAX_LEADS = 128, SIGHTING_MAX_GUARDS = 8, ERRAND_MAX_CLAUSES = 16 };

typedef enum { SIDE_WITHIN, SIDE_PAST, SIDE_COUNT } limit_side;

/* A case in which a gauge was read, with the guards on the way to it. */
typedef struct {
    int64_t value; /* 0 if there is no such case yet */
    int guard_count;
    gauge guards[SIGHTING_MAX_GUARDS];
    test_case at;
} sighting;

typedef struct {
    gauge latest;
    int readings;
    int tries[SIDE_COUNT];
    int cause;   /* the size that explains it best */
    float doubt; /* how badly that does, in doublings a reading */
    float ratios[MAX_SIZE_TRAITS], errors[MAX_SIZE_TRAITS];
    sighting closest[SIDE_COUNT];
} lead;

/* Plain data that starts as zeros. */
typedef struct {
    int count;
    uint8_t places[GAUGE_NUMBERS]; /* of each gauge's lead, plus 1 */
    lead entries[MAX_LEADS];
} lead_list;

/* What the next case should be like. */
typedef struct {
    const test_case *start;
    bool is_sure;     /* the clauses say all that matters, so the rest of the case is free */
    bool is_stale;    /* the plain way from `start` has been tried */
    double factor;    /* by which the gauge has to grow */
    int clause_count; /* 0 if no trait explains the gauge */
    clause clauses[ERRAND_MAX_CLAUSES];
} errand;

void leads_note(lead_list *leads, const trait_table *table, const brink_problem *problem,
                const verdict *result);

/* Chooses the most promising lead that has been tried at most that often. False if there is none. */
bool leads_follow(lead_list *leads, const trait_table *table, int most_tries, random_stream *random,
                  errand *next);

#endif
