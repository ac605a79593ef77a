/* What the entry points of a standalone binary ask of brink. It is compiled where the binary is built, so it
 * needs only the C library's headers. */
#ifndef BRINK_ENGINE_ENTRY_STANDALONE_H
#define BRINK_ENGINE_ENTRY_STANDALONE_H

#include <stddef.h>
#include <stdint.h>

/* Loads the target. In the copy that AFL++'s mutator starts, it serves that, and never returns. */
void standalone_start(void);

/* Puts libFuzzer's options that suit cases before the user's, which win. */
void standalone_add_options(int *count, char ***arguments);

/* Returns the length of a new case in `made`, which may be `text`, or 0 if it has no room. */
size_t standalone_mutate(unsigned seed, const uint8_t *text, size_t length, const uint8_t *mate,
                         size_t mate_length, uint8_t *made, size_t room);

typedef enum {
    STANDALONE_DROP,
    STANDALONE_MAY_KEEP,
    STANDALONE_FAILED /* proven, and told on standard error; the feedback is the same for one cause */
} standalone_answer;

/* Runs a case, and fills `feedback`. */
standalone_answer standalone_try(const uint8_t *text, size_t length, uint8_t *feedback);

#endif
