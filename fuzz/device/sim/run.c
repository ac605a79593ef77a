/* Keeps the trust in a run, and turns what goes wrong in it into a finding only where that trust is whole. */
#include "device/sim/run.h"

#include <unistd.h>

#include "check/call.h"
#include "device/sim/events.h"
#include "device/sim/memory.h"

sim_run run;
sim_state brink_sim_state = {.steps = INT64_MAX};
_Alignas(64) uint8_t brink_sim_dynamic_shared[MAX_SHARED_BYTES];

void sim_begin(void) {
    run.active = true;
    run.launcher = NULL;
    run.kernel = NULL;
    run.first_unit = run.unit + 1;
    run.steps_left = run.plan.steps;
    run.coverable = 0;
    run.leap_shift = !run.plan.guesses ? 63 : run.plan.thorough ? 9 : 5;
    run.evidence = (sim_evidence){.farthest = -1};
    run.launch_refused = false;
    run.last_error = 0;
    brink_sim_state.steps = 0;
    brink_sim_state.clock = 0;
    brink_sim_state.site = NULL;
    brink_sim_state.wave_size = run.arch->wave_size;
    events_clear();
    sim_begin_unit();
}

void sim_end(void) {
    run.active = false;
    run.kernel = NULL;
    brink_sim_state.steps = INT64_MAX;
}

void sim_set_trust(trust level) {
    static const uint8_t marks[] = {0, MARK_GUESSED, MARK_GUESSED, MARK_UNKNOWN, MARK_UNKNOWN};
    /* Open windows were judged under the old trust. */
    if (level != run.trust) {
        memory_close_windows();
    }
    run.trust = level;
    /* Once a unit's values are lost, it has only the ends of its loops left to show. */
    brink_sim_state.leap_shift =
        level >= TRUST_ADDRESSES && run.plan.guesses ? LEAST_LEAP_SHIFT : run.leap_shift;
    brink_sim_state.marks = UINT64_MAX / UINT8_MAX * (MARK_WRITTEN | MARK_FRESH | marks[level]);
}

void sim_begin_unit(void) {
    run.unit++;
    run.faults_need_blame = false;
    run.steady_trust = TRUST_EXACT;
    sim_set_trust(TRUST_EXACT);
}

void sim_distrust(trust level) {
    run.steady_trust = MAX(run.steady_trust, level);
    sim_distrust_values(level);
}

void sim_distrust_values(trust level) {
    if (level > run.trust) {
        sim_set_trust(level);
        run.launch_partial = true;
        run.launch_doubted = true;
        run.evidence.blind |= level == TRUST_NONE;
    }
}

sim_actor sim_actor_at(const sim_site *site) {
    sim_actor actor = {.site = site, .unit = run.unit, .has_thread = run.kernel != NULL};
    if (run.kernel) {
        memcpy(actor.block, brink_sim_state.block, sizeof actor.block);
        memcpy(actor.thread, brink_sim_state.thread->index, sizeof actor.thread);
    }
    return actor;
}

void sim_locate(const sim_site *site, source_line *line) {
    static const sim_site nowhere = {.file = "", .function = "", .text = ""};
    site = site && site->line ? site : &nowhere;
    line->line = (int)site->line;
    g_strlcpy(line->file, site->file, sizeof line->file);
    g_strlcpy(line->function, site->function, sizeof line->function);
    g_strlcpy(line->text, site->text, sizeof line->text);
}

_Noreturn void sim_abandon(void) {
    if (run.kernel) {
        __builtin_longjmp(run.escape, 1);
    }
    run.leave_host();
    g_assert_not_reached();
}

/* Host code goes on to its end, so that it frees what it holds; it gets few steps, as it now sees garbage. */
static void stop(void) {
    run.evidence.over = true;
    run.steps_left = 1 << 16;
    brink_sim_state.steps = 0;
    if (run.kernel) {
        sim_abandon();
    }
}

void sim_fault(finding_kind kind, const sim_site *site, int tensor, const char *format, ...) {
    if (run.evidence.over) {
        return;
    }
    const trust trusted = kind == KIND_HANG || kind == KIND_CRASH ? run.trust : sim_trust_at(site);
    if ((trusted == TRUST_NONE || run.faults_need_blame) && !events_in_unit(run.unit)) {
        sim_distrust(TRUST_NONE);
        sim_abandon();
    }
    verdict_find(&run.found, kind, "%s", "");
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(run.found.reason, sizeof run.found.reason, format, arguments);
    va_end(arguments);
    run.found.outcome = trusted <= TRUST_LEAPT ? OUTCOME_FINDING : OUTCOME_SUSPICION;
    run.found.element.tensor = tensor;
    run.evidence.culprit = sim_actor_at(site);
    stop();
}

void sim_give_up(outcome concluded, const char *format, ...) {
    if (!run.evidence.over) {
        run.found.outcome = concluded;
        va_list arguments;
        va_start(arguments, format);
        g_vsnprintf(run.found.reason, sizeof run.found.reason, format, arguments);
        va_end(arguments);
        stop();
    }
}

/* A launcher that gives up after its launch was refused is only reporting that, even if by way of a guard. */
static void end_if_launch_refused(void) {
    if (run.launch_refused && !run.kernel) {
        run.evidence.over = true;
        sim_abandon();
    }
}

static void decline_if_refusal(const char *function) {
    if (run.tested && call_refuses_by(run.tested, function)) {
        end_if_launch_refused();
        const sim_site *site = brink_sim_state.site;
        sim_give_up(OUTCOME_DECLINED, "refused by %s at %s:%d", function, site ? site->file : "",
                    site ? (int)site->line : 0);
        sim_abandon();
    }
}

void brink_sim_no_return(const char *function) {
    static const char *const exits[] = {"exit", "_exit", "_Exit", "quick_exit", NULL};
    if (!run.active) {
        return;
    }
    decline_if_refusal(function);
    const bool asserts = g_str_equal(function, "__assert_fail");
    /* Other such functions throw, or raise a signal, and are dealt with when they have. */
    if (run.kernel || (run.tested && (asserts || g_strv_contains(exits, function)))) {
        end_if_launch_refused();
        sim_fault(KIND_CRASH, brink_sim_state.site, -1, "the %s %s%s", run.kernel ? "kernel" : "launcher",
                  asserts ? "failed an assertion" : "called ", asserts ? "" : function);
        sim_abandon();
    }
}

/* C++'s own library has this, wherever a module that needs it can be loaded. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
__attribute__((weak)) char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

void brink_sim_missing(const char *function) {
    const sim_site *site = brink_sim_state.site;
    g_autofree char *plain = g_str_has_prefix(function, "_Z") && __cxa_demangle
                                 ? __cxa_demangle(function, NULL, NULL, NULL)
                                 : NULL;
    /* What is no symbol is described in words, and the vendors' own code cannot be linked in. */
    const bool linkable =
        !run.kernel && !g_regex_match_simple(" |^(cu|hip|roc)(blas|da)?[A-Z]|^_ZN3cub", function, 0, 0);
    g_autofree char *what = g_strdup_printf("%s:%d: the simulator cannot run %s", site ? site->file : "",
                                            site ? (int)site->line : 0, plain ? plain : function);
    const char *linking = linkable ? "give the source or library that defines it after `--`, or " : "";
    if (!run.active) {
        g_printerr("brink: %s: %skeep it out of static initializers and destructors\n", what, linking);
        _exit(2);
    }
    decline_if_refusal(function);
    const char *gpu = run.tested && !run.tested->origin->arch ? ""
                      : run.arch->nvidia                      ? ", or use a GPU (--device cuda)"
                                                              : ", or use a GPU (--device hip)";
    sim_give_up(OUTCOME_ERROR, "%s: %skeep cases off this line with a precondition%s", what, linking, gpu);
    sim_abandon();
}
