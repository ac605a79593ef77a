/* What a boundary holds, for the files of this folder. */
#ifndef BRINK_BOUNDARY_RECORD_H
#define BRINK_BOUNDARY_RECORD_H

#include "boundary/boundary.h"

/* The limits are part of the stored format, so they do not follow those of the search. */
enum { LIMIT_COUNT = 5, ZONE_COUNT = LIMIT_COUNT + 1 };
static const int64_t BOUNDARY_LIMITS[LIMIT_COUNT] = {INT64_C(1) << 16, INT64_C(1) << 24, INT64_C(1) << 30,
                                                     INT64_C(1) << 31, INT64_C(1) << 32};

/* How many limits a value has reached: those whose bit is not above its highest. */
static inline int boundary_zone(int64_t value) {
    uint64_t limits = 0;
    for (int i = 0; i < LIMIT_COUNT; i++) {
        limits |= BOUNDARY_LIMITS[i];
    }
    return __builtin_popcountll(limits << __builtin_clzll(MAX(value, 1)));
}

/* Both ends belong to it. */
typedef struct {
    int64_t least, most;
} interval;
static const interval NO_VALUE = {INT64_MAX, -1}, ANY_VALUE = {0, INT64_MAX};

static inline bool interval_is_empty(interval values) {
    return values.least > values.most;
}

static inline interval interval_common(interval a, interval b) {
    return (interval){MAX(a.least, b.least), MIN(a.most, b.most)};
}

/* An empty one must be NO_VALUE. */
static inline interval interval_around(interval a, interval b) {
    return (interval){MIN(a.least, b.least), MAX(a.most, b.most)};
}

/* From the most telling to the least. Those before SIDE_NEVER_REACHED are ways in which a case ends. */
typedef enum {
    SIDE_FAILED,
    SIDE_PASSED,
    SIDE_DECLINED,
    SIDE_INCONCLUSIVE,
    SIDE_SKIPPED,
    SIDE_NEVER_REACHED,
    SIDE_RULED_OUT
} side_state;
enum { ENDING_COUNT = SIDE_NEVER_REACHED };
extern const char *const SIDE_NAMES[];

/* The extreme values of one quantity between each two limits. Plain data, and no counts, so that the order of
 * merging does not matter, nor whether something is merged twice. */
typedef struct {
    interval seen[ENDING_COUNT][ZONE_COUNT];
} sightings;

void sightings_clear(sightings *cleared);
void sightings_merge(sightings *total, const sightings *part);

typedef struct {
    char *name;
    interval allowed; /* holds every value that the preconditions allow, and maybe more */
    sightings values;
} quantity_record;

typedef struct {
    side_state state;
    int64_t nearest; /* among the cases in that state, or -1 */
} side;

/* What is known of the values from `edge` up, or of those from `edge` down. Whether any was tested is exact
 * for every edge, and so is `nearest` for one that is next to a limit. */
side quantity_side(const quantity_record *measured, int64_t edge, bool upward);

static inline side limit_side(const quantity_record *measured, int limit, bool above) {
    return quantity_side(measured, BOUNDARY_LIMITS[limit] - !above, above);
}

static inline bool side_is_tested(side asked) {
    return asked.state <= SIDE_PASSED;
}

/* A line for which the compiler made code. */
typedef struct {
    int number;
    bool ran;
    const char *function, *text; /* interned; the text is kept only until the line has run */
} line_record;

typedef struct {
    char *path, *digest;
    GArray *lines; /* line_record, in order */
} file_record;

struct boundary {
    char *target;
    char *digest; /* of the target's own source file; empty if that is not at hand */
    bool is_resumed;
    GArray *quantities;  /* quantity_record */
    char *lines_unknown; /* why, or NULL */
    GPtrArray *files;    /* file_record, by path */
    GPtrArray *required; /* the text of each row that applies to this target */
};

boundary *boundary_new(const char *target_name, const char *digest);

/* Each finds its record or adds an empty one. A quantity's lasts until the next is added. */
quantity_record *boundary_add_quantity(boundary *reached, const char *name);
file_record *boundary_add_file(boundary *reached, const char *path, const char *digest);

/* In any case of letters; NULL if there is none. */
quantity_record *boundary_find_quantity(const boundary *reached, const char *name);

void boundary_add_required(boundary *reached, const char *row);

/* A line has run once anything says so. */
void file_add_line(file_record *file, line_record added);

/* The position after the lines from `first` on that are of one function and either all ran or all did not. */
unsigned file_stretch_end(const file_record *file, unsigned first);

/* A new string: "12-15, 40 and 7 more", of the lines among `numbers` that never ran, or of those in
 * `function` unless that is NULL. Empty if there is none. */
char *file_describe_unrun(const file_record *file, interval numbers, const char *function);

/* allowed.c. What follows from the declaration and the preconditions by reasoning on intervals. */
interval allowed_values(const brink_operator *op, const where *conditions, quantity measured);

/* require.c. A new sentence on how the boundary falls short of one row, or NULL if it does not. */
char *require_shortfall(const char *row, const boundary *reached);

#endif
