/* Finds an engine by the name that users give it. */
#include "engine/afl.h"

engine_function *engine_named(const char *name, GError **error) {
    if (!name || g_ascii_strcasecmp(name, "libfuzzer") == 0) {
        return libfuzzer_run;
    }
    if (g_ascii_strcasecmp(name, "afl") == 0 || g_ascii_strcasecmp(name, "afl++") == 0) {
        return afl_run;
    }
    fail(error, "unknown engine '%s': choose libfuzzer or afl", name);
    return NULL;
}

engine_function *engine_find(const char *name, GError **error) {
    engine_function *named = engine_named(name, error);
    g_autofree char *program = named == afl_run ? afl_find(error) : NULL;
    return named != afl_run || program ? named : NULL;
}
