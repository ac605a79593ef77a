/* Tells which cases an engine would keep: those that show a feature that no earlier one did. */
#ifndef BRINK_ENGINE_NOVELTY_H
#define BRINK_ENGINE_NOVELTY_H

#include "engine/engine.h"

/* Adds the features of `feedback` to `seen`, which starts as zeros, and returns whether any was new. */
static inline bool novelty_add(uint8_t seen[restrict FEEDBACK_BYTES],
                               const uint8_t feedback[restrict FEEDBACK_BYTES]) {
    uint8_t unseen = 0;
    for (size_t i = 0; i < FEEDBACK_BYTES; i++) {
        unseen |= feedback[i] & ~seen[i];
    }
    for (size_t i = 0; unseen && i < FEEDBACK_BYTES; i++) {
        seen[i] |= feedback[i];
    }
    return unseen;
}

#endif
