/* AFL++: finding it, running it so that nothing of it is left, and serving its custom mutator. */
#ifndef BRINK_ENGINE_AFL_H
#define BRINK_ENGINE_AFL_H

#include "engine/afl/exchange.h"
#include "engine/engine.h"

/* A new string: the path of afl-fuzz. Fails, saying what to install, if there is none. */
char *afl_find(GError **error);

/* Runs afl-fuzz on the exchange, with what it prints in `output`. A keeper process ends it, and removes its
 * folder and its shared memory, as soon as either it or this process ends. */
bool afl_start(const engine_task *task, const exchange_files *files, int output, GError **error);

/* Makes and runs the mutations that afl-fuzz is owed, until one shows a feature that afl-fuzz has not been
 * shown. That one is offered to it; it would drop the others. One process serves one task. */
void afl_take_turn(const engine_task *task, afl_exchange *shared);

#endif
