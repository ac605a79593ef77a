/* Finds out, by running cases around a failing one, which cases fail for its cause. */
#ifndef BRINK_KNOWN_EXTENT_H
#define BRINK_KNOWN_EXTENT_H

#include "known/entry.h"
#include "known/known.h"

typedef struct {
    const target *tested;
    const known_file *known; /* failures that it covers say nothing of this one */
    worker *runner;
    int64_t memory;
    double seconds;
    test_case failing;
    verdict failure;
} extent_task;

/* Sets the entry's `where` and `passing`. `*beyond` becomes a new string with a case that the entry does not
 * cover, although it fails with the same signature, or NULL. Returns false if the search was cut short. */
bool extent_measure(const extent_task *task, known_entry *entry, char **beyond);

#endif
