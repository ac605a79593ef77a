/* Preconditions: the syntax of --where and of a target's last argument. */
#ifndef BRINK_CASE_WHERE_H
#define BRINK_CASE_WHERE_H

#include "case/quantity.h"

typedef enum {
    SUBJECT_FIELD,  /* an entry of `field`, or each of them */
    SUBJECT_LENGTH, /* of the list `field` */
    SUBJECT_RANK,   /* of `tensor` */
    SUBJECT_LAYOUT, /* of `tensor`, or of all when that is -1 */
    SUBJECT_QUANTITY
} subject_kind;

typedef enum { COMPARE_AMONG, COMPARE_NOT_AMONG, COMPARE_AT_MOST, COMPARE_AT_LEAST } comparison;

enum { CONDITION_MAX_VALUES = 32 };

/* A condition on an entry or axis that the case lacks is broken, since the target may well read it. */
typedef struct {
    char *text;
    subject_kind subject;
    int field, tensor;
    int entry; /* from the end when negative, or WHOLE_LIST */
    quantity measured;
    bool is_real;    /* the values are the bits of doubles */
    int64_t modulus; /* when not 0, what is compared is the remainder, from 0 up */
    comparison compare;
    int value_count;
    int64_t values[CONDITION_MAX_VALUES];
} condition;

typedef struct where {
    GArray *all; /* of condition */
} where;

/* An empty text allows every case. */
where *where_parse(const brink_operator *op, const char *text, GError **error);
void where_free(where *conditions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(where, where_free)

/* The text of the first precondition that the problem breaks, or NULL. */
const char *where_broken(const where *conditions, const brink_problem *problem);

/* That precondition itself. */
const condition *where_first_broken(const where *conditions, const brink_problem *problem);

/* The value of the condition's subject. False if the case lacks it, or if it is a whole list. */
bool condition_value(const condition *tested, const brink_problem *problem, int64_t *value);

/* Whether one value of the condition's subject meets it. */
bool condition_accepts(const condition *tested, int64_t value);

#endif
