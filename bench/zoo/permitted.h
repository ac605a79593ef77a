/* What a target's preconditions allow of each field by itself: what an engineer reads off them before writing
 * a generator. Conditions that tie fields together are left to the executor, which turns breaches away. */
#ifndef BRINK_BENCH_PERMITTED_H
#define BRINK_BENCH_PERMITTED_H

#include "check/target.h"

#include <jansson.h>

enum { PERMITTED_MAX_VALUES = 128 };

/* The values of one entry of a field: those listed, or else those in the range that leave the remainder. */
typedef struct {
    int64_t least, most, modulus, remainder;
    int count;
    int64_t values[PERMITTED_MAX_VALUES];
} permitted;

/* For an entry of a field that has `length` of them. Choices and reals are always listed. */
void permitted_values(const target *tested, int field, int entry, int length, permitted *values);

/* An allowed value near `value`, which is an integer or a choice. */
int64_t permitted_near(const permitted *values, int64_t value);

bool permitted_length(const target *tested, int field, int length);
bool permitted_layout(const target *tested, int tensor, layout_class layout);

/* All of that as a new object, with the bounds on each tensor's size, for a generator in another language. */
json_t *permitted_json(const target *tested);

#endif
