/* Mutates or crosses the case behind a text, and makes a new one where a text is none. */
#include "engine/mutator.h"

#include "case/scanner.h"

enum { CROSS_ONE_IN = 6 };

/* A text may come from an engine's own byte mutations, and what fails must be a file that can be replayed. */
static bool parse(const engine_task *task, const char *text, size_t length, test_case *parsed) {
    if (!length || length > MUTATOR_MAX_TEXT || memchr(text, '\0', length)) {
        return false;
    }
    scanner line = {text, text + length};
    if (scan_ended(&line)) {
        return false;
    }
    const char *line_end = memchr(line.at, '\n', line.end - line.at);
    scanner rest = {line_end ? line_end : line.end, line.end};
    line.end = rest.at;
    return scan_ended(&rest) && case_parse(line.at, line.end - line.at, task->op, parsed, NULL);
}

const test_case *mutator_read(mutator *state, const void *text, size_t length) {
    if (!length || length != state->length || memcmp(text, state->text, length) != 0) {
        state->length = parse(state->task, text, length, &state->last) ? length : 0;
        memcpy(state->text, text, state->length);
    }
    return state->length ? &state->last : NULL;
}

void mutator_next(const engine_task *task, uint64_t seed, const test_case *parent, const void *mate,
                  size_t mate_length, test_case *made) {
    random_stream random = {seed ^ task->seed << 32};
    test_case other;
    if (task->propose && task->propose(&other, task->context)) {
        case_copy(made, &other);
        return;
    }
    if (!parent) {
        search_generate(task->searcher, &random, made);
        return;
    }
    case_copy(made, parent);
    if (mate_length && random_one_in(&random, CROSS_ONE_IN) && parse(task, mate, mate_length, &other)) {
        search_cross(task->searcher, &random, &other, made);
    } else {
        search_mutate(task->searcher, &random, made);
    }
}

size_t mutator_print(const engine_task *task, const test_case *printed, char text[MUTATOR_MAX_TEXT]) {
    char *end = stpcpy(text, task->heading ? task->heading : "");
    end += case_print(printed, end);
    *end++ = '\n';
    return (size_t)(end - text);
}

void mutator_change(mutator *state, uint64_t seed, const void *text, size_t length, const void *mate,
                    size_t mate_length) {
    mutator_next(state->task, seed, mutator_read(state, text, length), mate, mate_length, &state->last);
    state->length = mutator_print(state->task, &state->last, state->text);
}
