/* How each device turns a source file into a loadable module. A recipe only lists commands: running them,
 * showing their errors and caching the result are done for it. */
#ifndef BRINK_COMPILE_RECIPE_H
#define BRINK_COMPILE_RECIPE_H

#include "base/error.h"

typedef struct {
    const char *source;       /* absolute */
    const char *const *flags; /* brink's include paths, then the user's flags; ends with NULL */
    const char *arch;
    const char *scratch; /* an empty folder for intermediate files */
    const char *module;  /* the file to make */
    bool canary;         /* as in target_origin */
} build_request;

/* `commands` holds one GStrv a command. Those of one stage do not depend on each other, and run at once. */
typedef struct {
    GPtrArray *commands;
    GArray *stages;    /* int, one a command, never falling */
    GPtrArray *inputs; /* files, beside the programs run and those named in the *.d files that the commands
                          leave in the scratch folder, whose change must cause a new build */
    bool (*admit)(const char *path, GError **error); /* NULL, or asked of each file that the build read */
} recipe;

void recipe_init(recipe *steps);
void recipe_clear(recipe *steps);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(recipe, recipe_clear)

/* Runs the commands. `source` names the work in the status line and in an error. */
bool recipe_run(const recipe *steps, const char *source, GError **error);

/* Appends a command, and takes the builder's words, which leaves the builder empty and the caller's. */
void recipe_add(recipe *steps, int stage, GStrvBuilder *words);

/* Each fails, saying what to install, when a tool is missing. */
typedef bool recipe_function(const build_request *request, recipe *steps, GError **error);
recipe_function sim_recipe, hip_recipe, cuda_recipe, cpu_recipe, python_recipe;

#endif
