/* Mutation testing for index width: what becomes of each 64-bit computation of a target when it is done in 32
 * bits. */
#ifndef BRINK_CANARY_MUTANTS_H
#define BRINK_CANARY_MUTANTS_H

#include "canary/hunt.h"
#include "device/sim/canaries.h"

typedef enum {
    FATE_VALUES,  /* no index computation */
    FATE_PROVEN,  /* cannot overflow, by the code's own bounds */
    FATE_SIGNED,  /* is negative at times, so `unsigned` would be wrong at any size */
    FATE_SMALL,   /* did not overflow in any case, which is no proof */
    FATE_UNKNOWN, /* likewise, but it also ran on numbers that the sample does not know */
    FATE_NEVER_RAN,
    FATE_EQUIVALENT, /* overflows, but provably to no effect */
    FATE_CAUGHT,     /* from here on, it overflows and counts */
    FATE_SUSPECTED,
    FATE_MISSED,
    FATE_COUNT
} fate;

/* One expression, narrowed to one type. */
typedef struct {
    const canary *narrowed;
    canary_mode type;
    fate fate;
    test_case shown;    /* from FATE_EQUIVALENT on: the case that failed, or else one that overflows */
    finding_kind kind;  /* if it was caught or suspected */
    const char *reason; /* if it was suspected or missed: why, as far as the runs tell */
} mutant;

typedef struct {
    hunt_orders orders; /* of the survey; each mutant that needs a search gets a share of its cases */
    GPtrArray *canaries;
    GArray *mutants;    /* in the order of the source */
    hunt_result survey; /* its failure may be a finding of the target as it is, and then nothing is judged */
    int64_t counts[FATE_COUNT];
    double seconds;
} mutation_test;

/* Fills all but `orders`. The target must have been built for the canary. */
bool mutants_test(mutation_test *test, GError **error);
void mutants_clear(mutation_test *test);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mutation_test, mutants_clear)

/* How many narrowings were seen to overflow, and may have had an effect. */
static inline int64_t mutants_at_stake(const mutation_test *test) {
    return test->counts[FATE_CAUGHT] + test->counts[FATE_SUSPECTED] + test->counts[FATE_MISSED];
}

/* print.c: each mutant, and then the totals. */
void mutants_print(const mutation_test *test, const reporter *out);

#endif
