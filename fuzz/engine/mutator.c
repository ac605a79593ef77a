/* Mutates or crosses the case behind a text, and makes a new one where a text is none. */
#include "engine/mutator.h"

enum { CROSS_ONE_IN = 6 };

static bool parse(const mutator *state, const void *text, size_t length, test_case *parsed) {
    return length && case_parse(text, length, state->task->op, parsed, NULL);
}

const test_case *mutator_read(mutator *state, const void *text, size_t length) {
    if (!length || length != state->length || memcmp(text, state->text, length) != 0) {
        state->length = parse(state, text, length, &state->last) ? length : 0;
        memcpy(state->text, text, state->length);
    }
    return state->length ? &state->last : NULL;
}

void mutator_change(mutator *state, uint64_t seed, const void *text, size_t length, const void *other,
                    size_t other_length) {
    const search *searcher = state->task->searcher;
    random_stream random = {seed ^ state->task->seed << 32};
    test_case mate;
    if (state->task->propose && state->task->propose(&mate, state->task->context)) {
        case_copy(&state->last, &mate);
    } else if (!mutator_read(state, text, length)) {
        search_generate(searcher, &random, &state->last);
    } else if (other && random_one_in(&random, CROSS_ONE_IN) && parse(state, other, other_length, &mate)) {
        search_cross(searcher, &random, &mate, &state->last);
    } else {
        search_mutate(searcher, &random, &state->last);
    }
    state->length = case_print(&state->last, state->text);
    state->text[state->length++] = '\n';
}
