/* Mutates cases, also in their text form, which is all that an engine holds. Each result is a valid case: the
 * task's proposal if it has one, and otherwise a pure function of the arguments. */
#ifndef BRINK_ENGINE_MUTATOR_H
#define BRINK_ENGINE_MUTATOR_H

#include "engine/engine.h"

enum { MUTATOR_MAX_TEXT = ENGINE_MAX_HEADING + CASE_MAX_TEXT };

/* An engine mostly hands back the text that it was just given, so the case behind that is remembered. */
typedef struct {
    const engine_task *task;
    test_case last;
    size_t length; /* of `text`; 0 when nothing is remembered */
    char text[MUTATOR_MAX_TEXT];
} mutator;

/* The case for a text, good until the next call; NULL if it is not a case file with one case. */
const test_case *mutator_read(mutator *state, const void *text, size_t length);

/* `parent` may be NULL, or `made` itself. `mate`, which may be empty, is a text to cross with. */
void mutator_next(const engine_task *task, uint64_t seed, const test_case *parent, const void *mate,
                  size_t mate_length, test_case *made);

/* Prints the task's heading and the case's line, and returns the length. */
size_t mutator_print(const engine_task *task, const test_case *printed, char text[MUTATOR_MAX_TEXT]);

/* All three: leaves a new case in `state->text`. */
void mutator_change(mutator *state, uint64_t seed, const void *text, size_t length, const void *mate,
                    size_t mate_length);

#endif
