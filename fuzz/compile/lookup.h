/* From what a user calls a TARGET to loaded targets. */
#ifndef BRINK_COMPILE_LOOKUP_H
#define BRINK_COMPILE_LOOKUP_H

#include "check/target.h"

/* How to build. Each member may be NULL, for the usual choice. */
typedef struct {
    const device *device;
    const char *arch;
    const char *const *flags;
    const char *against; /* a TARGET to compare each one with */
    bool canary;         /* as in target_origin */
} build_choices;

typedef struct {
    GPtrArray *targets;     /* const target *, each once */
    GPtrArray *unavailable; /* names that were asked for, but that this machine or device cannot run */
} selection;

void selection_init(selection *chosen);
void selection_clear(selection *chosen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(selection, selection_clear)
void selection_add(selection *chosen, void *tested);

/* Builds and loads what `name` stands for, and adds it to `chosen`: a built-in target, all the built-in
 * targets of an operator that the device can run, or a source file or module with an optional
 * `:operator/name`. Says on standard error why something is unavailable. */
bool lookup_targets(const char *name, const build_choices *choices, selection *chosen, GError **error);

/* pairing.c: adds the targets of `alone` to `chosen`, each paired with the one that `choices` is against. */
bool lookup_pair_up(const selection *alone, const build_choices *choices, selection *chosen, GError **error);

/* lookup_targets for each of several names. */
bool lookup_all(GStrv names, const build_choices *choices, selection *chosen, GError **error);

/* The source files of an operator's built-in targets, sorted, and the target's name for one of them. */
GStrv lookup_builtin_sources(const char *operator_name);
char *lookup_builtin_name(const char *source);

/* Whether a device can run a source file; a built-in one may be confined to some. */
bool lookup_runs_on(const char *source, const device *runner);

/* Whether the target's name alone finds it. */
bool lookup_is_builtin(const target *tested);

#endif
