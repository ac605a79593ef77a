/* Finds an engine by the name that users give it. */
#include "engine/engine.h"

engine_function *engine_find(const char *name, GError **error) {
    if (!name || g_ascii_strcasecmp(name, "libfuzzer") == 0) {
        return libfuzzer_run;
    }
    fail(error, "unknown engine '%s': `brink fuzz --help` lists them", name);
    return NULL;
}
