/* What the parts of the search share: all that is worked out once for an operator and its preconditions. */
#ifndef BRINK_SEARCH_SEARCHER_H
#define BRINK_SEARCH_SEARCHER_H

#include "search/domain.h"
#include "search/search.h"

/* One number of a case that can be turned: an entry of a field, or the stride of an axis. */
typedef struct {
    int field, entry;
} knob;

typedef enum {
    GOAL_QUANTITY,
    GOAL_KNOB,  /* the value of `subject` */
    GOAL_BOUND, /* the most that the describe function lets `subject` be */
    GOAL_MEMORY /* the bytes of all tensors */
} goal_kind;

/* Something to put on a limit. */
typedef struct {
    goal_kind kind;
    quantity measured;
    knob subject;
    uint64_t movers; /* a bit for each field that may move it */
} goal;

struct search {
    const brink_operator *op;
    const where *conditions;
    domain allowed;
    int64_t memory;
    uint64_t fields_of_kind[FIELD_SEED + 1]; /* a bit for each */
    uint64_t lists;                          /* the operator's own lists */
    uint64_t variants;                       /* choices and reals that the preconditions leave free */
    uint64_t solved;                         /* sizes, and the strides of tensors that may be strided */
    uint64_t wide_integers; /* those with more than a few values, which may move an own quantity */
    uint64_t bounders[BRINK_MAX_FIELDS]; /* the fields that may raise the bound on each one */
    int own_goal_count, goal_count;      /* the operator's own quantities come first */
    goal goals[QUANTITY_MAX_COUNT];
    bool layouts_vary, allows_giant;
    test_case example; /* valid, and inside the preconditions */
};

/* The limits on which bugs sit, as powers of two. */
static const int LIMIT_EXPONENTS[] = {16, 24, 30, 31, 32};

#endif
