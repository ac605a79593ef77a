/* The numbers by which cases differ in ways that code may care about, and how to give a case a wanted one. */
#ifndef BRINK_SEARCH_TRAITS_H
#define BRINK_SEARCH_TRAITS_H

#include "search/draft.h"

typedef enum {
    TRAIT_SIZE, /* a quantity, or an entry of a field */
    TRAIT_SIGN, /* 1 where an integer is negative, which is all that a clause may ask */
    TRAIT_CHOICE,
    TRAIT_LENGTH, /* of a list */
    TRAIT_LAYOUT, /* the most general one among the tensors */
    TRAIT_KINDS
} trait_kind;

typedef struct {
    trait_kind kind;
    goal aim; /* the entry of its subject counts from the end when negative */
} trait;

enum { MAX_SIZE_TRAITS = 64, MAX_TRAITS = 128 };

/* Those of one kind lie together, from `first[kind]` up to `first[kind + 1]`. Sizes come first. */
typedef struct {
    int first[TRAIT_KINDS + 1];
    int field_count; /* the first sizes are entries of size fields */
    int usual_count; /* quantities follow, up to here; then come integers and strides */
    trait entries[MAX_TRAITS];
} trait_table;

/* That a trait lies from `least` to `most`, or else is set to `aim`. Where `modulus` is not 0, it is rather
 * that the trait is a multiple of it, plus `aim`. */
typedef struct {
    int trait;
    int64_t least, most, aim, modulus;
} clause;

/* Leaves out the traits that never vary inside the preconditions, or always equal another. */
void traits_list(const search *searcher, trait_table *table);

/* Negative where the case has no such thing. */
void traits_measure(const trait_table *table, const brink_problem *problem, int64_t values[MAX_TRAITS]);

static inline clause clause_between(int of, int64_t least, int64_t most, int64_t aim) {
    return (clause){of, least, most, aim, 0};
}

static inline clause clause_remainder(int of, int64_t modulus, int64_t remainder) {
    return (clause){of, 1, INT64_MAX, remainder, modulus};
}

static inline bool clause_allows(const clause *tested, int64_t value) {
    if (tested->modulus) {
        return value > 0 && value % tested->modulus == tested->aim;
    }
    return (value >= tested->least) & (value <= tested->most);
}

/* Changes a valid draft, and settles it, so that it may meet all the clauses. */
void clauses_establish(const trait_table *table, const clause *clauses, int count, draft *work,
                       random_stream *random);

#endif
