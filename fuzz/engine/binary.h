/* Standalone binaries, as ClusterFuzzLite and OSS-Fuzz want them: one file with a target and brink in it,
 * which needs nothing but the C library. $CC, $CXX, $CFLAGS, $CXXFLAGS and $LIB_FUZZING_ENGINE are honoured.
 */
#ifndef BRINK_ENGINE_BINARY_H
#define BRINK_ENGINE_BINARY_H

#include "check/target.h"
#include "engine/engine.h"

/* New flags: the user's, which may be NULL, and then those with which a binary's target must be built. */
GStrv binary_flags(const char *const *flags);

/* Refuses at once a toolchain with which no binary could work. */
bool binary_check_tools(engine_function *engine, GError **error);

/* Refuses a target that no binary can hold. */
bool binary_check_target(const target *tested, GError **error);

/* A new string: the name of the target's binary. */
char *binary_name(const target *tested);

/* Writes the binary at `path`, whose folder exists, and beside it its options, its seeds and what else the
 * engine needs. Each file appears whole, and the binary last. */
bool binary_write(const target *tested, engine_function *engine, const char *path, GError **error);

#endif
