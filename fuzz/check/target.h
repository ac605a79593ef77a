/* Targets, as a loaded module registered them. They live as long as the process. */
#ifndef BRINK_CHECK_TARGET_H
#define BRINK_CHECK_TARGET_H

#include "case/where.h"
#include "device/device.h"

/* Where a module came from: all that a report or a replay needs to build it again. */
typedef struct {
    const device *device;
    char *source; /* the file that was built; NULL for a module that was given ready */
    GStrv flags;  /* the user's compiler flags; never NULL */
    char *arch;   /* NULL on `cpu` */
    char *module; /* the loadable file */
    bool canary;  /* built so that its 64-bit index computations can be narrowed */
} target_origin;

struct target {
    const char *name;
    const brink_operator *op;
    brink_run_function *run;
    const char *precondition_text;
    where *preconditions;
    GStrv refusals; /* never NULL */
    bool deterministic, draft;
    const target_origin *origin;
    void *handle;             /* the module's, from dlopen */
    const target *against;    /* NULL, or the target whose outputs this one's are compared with */
    const char *against_name; /* as reports call that one */
    GPtrArray *variants;      /* NULL, or targets that share its cases out, each with its own flags */
    bool takes_macros;        /* from the case, so one module does not serve all its cases */
};

/* Loads a module and returns its targets, which may be none. Takes `origin`. Opens no device. */
GPtrArray *target_load(target_origin *origin, GError **error);

/* What runs a problem: the variant whose preconditions it meets, or else the target itself. */
const target *target_variant(const target *tested, const brink_problem *problem);

/* Whether a real GPU runs the target. */
static inline bool target_is_on_card(const target *tested) {
    return tested->origin->device == &hip_device || tested->origin->device == &cuda_device;
}

/* The target of that name among `targets`, or NULL. */
target *target_named(const GPtrArray *targets, const char *name);

#endif
