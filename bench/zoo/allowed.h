/* What a target's preconditions allow of each field by itself: what an engineer reads off them before writing
 * a generator. Conditions that tie fields together are left to the executor, which turns breaches away. */
#ifndef BRINK_BENCH_ALLOWED_H
#define BRINK_BENCH_ALLOWED_H

#include "check/target.h"

#include <jansson.h>

enum { ALLOWED_MAX_VALUES = 128 };

/* The values of one entry of a field: those listed, or else those in the range that leave the remainder. */
typedef struct {
    int64_t least, most, modulus, remainder;
    int count;
    int64_t values[ALLOWED_MAX_VALUES];
} allowed;

/* For an entry of a field that has `length` of them. Choices and reals are always listed. */
void allowed_values(const target *tested, int field, int entry, int length, allowed *values);

/* An allowed value near `value`, which is an integer or a choice. */
int64_t allowed_near(const allowed *values, int64_t value);

bool allowed_length(const target *tested, int field, int length);
bool allowed_layout(const target *tested, int tensor, layout_class layout);

/* All of that as a new object, with the bounds on each tensor's size, for a generator in another language. */
json_t *allowed_json(const target *tested);

#endif
