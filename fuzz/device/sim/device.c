/* The `sim` device: runs a case, as often as it takes to tell a proof from a suspicion and a cause from a
 * symptom. */
#include "check/call.h"
#include "device/sim/events.h"
#include "device/sim/gauges.h"
#include "device/sim/judge.h"
#include "device/sim/line_table.h"
#include "device/sim/plan.h"
#include "device/sim/transfer.h"
#include "device/sim/units.h"
#include "search/search.h"

enum { CALIBRATION_CASES = 32, CALIBRATION_BYTES = 1 << 20 };
G_STATIC_ASSERT(COVERAGE_BYTES + GAUGE_FEEDBACK_BYTES <= FEEDBACK_DEVICE_BYTES);

static void *give_workspace(size_t bytes) {
    void *memory = transfer_allocate("the workspace", bytes, false);
    if (!memory) {
        call_leave();
    }
    return memory;
}

static void open_tensors(const brink_problem *problem, call_memory *memory) {
    memory->device_type = run.arch->nvidia ? kDLCUDA : kDLROCM;
    memory->stream = NULL;
    memory->pulse = run.pulse;
    for (int tensor = 0; tensor < problem->op->tensor_count; tensor++) {
        const brink_array *array = &problem->view.tensor[tensor];
        if (!(problem->op->tensors[tensor].flags & BRINK_HOST)) {
            const int64_t first = array->shift * brink_element_bytes(array->dtype);
            memory->data[tensor] = (void *)address_in(buffer_open_tensor(tensor), first);
        }
    }
    units_begin_case();
}

static void adopt_found(verdict *result) {
    result->outcome = run.found.outcome;
    memcpy(result->reason, run.found.reason, sizeof *result - offsetof(verdict, reason));
}

/* A refused launch that the target noticed and got around is no finding. */
static void conclude_call(bool done, bool digest, verdict *result) {
    const bool threw =
        result->outcome == OUTCOME_DECLINED && g_str_has_prefix(result->reason, CALL_THREW_REFUSAL);
    const bool failed = threw || (result->outcome == OUTCOME_FINDING && result->kind != KIND_BAD_PLAN);
    if (run.evidence.over || (run.launch_refused && (failed || (done && run.last_error)))) {
        adopt_found(result);
    } else if (result->outcome == OUTCOME_FINDING && run.trust != TRUST_EXACT) {
        verdict_conclude(result, OUTCOME_INCONCLUSIVE,
                         "a block crashed on what the sample left unknown; --full settles it");
    } else if (result->outcome == OUTCOME_FINDING) {
        run.evidence.culprit = (sim_actor){.site = result->kind == KIND_CRASH ? brink_sim_state.site : NULL};
    } else if (done && !run.plan.zeroed) {
        result->whole = !run.evidence.partial;
        judge_tensors(result, digest);
        if (run.known && result->outcome == OUTCOME_PASS) {
            judge_note_outputs(result);
        }
    }
    if (result->outcome == OUTCOME_PASS && run.evidence.partial && !run.plan.samples) {
        verdict_conclude(result, OUTCOME_INCONCLUSIVE,
                         "a kernel reads back more than the simulator can hold");
    } else if (result->outcome == OUTCOME_PASS && run.evidence.partial && run.evidence.farthest < 0) {
        verdict_conclude(result, OUTCOME_INCONCLUSIVE,
                         "no sampled block made an access that could be checked");
    }
    result->giant |= run.evidence.farthest >= GIANT_BYTES;
    result->giant_values_checked = result->giant ? result->values_checked : 0;
}

static void attempt(const target *tested, const brink_problem *problem, const run_options *options,
                    sim_plan plan, verdict *result) {
    run.tested = tested;
    run.problem = problem;
    run.arch = arch_named(tested->origin->arch ? tested->origin->arch : "gfx90a");
    run.seed = problem->seed;
    run.schedule = options->schedule;
    run.pulse = options->pulse;
    run.known = options->known;
    run.plan = plan;
    run.leave_host = call_leave;
    verdict_reset(result);
    gauges_clear();
    sim_begin();
    call_memory memory;
    open_tensors(problem, &memory);
    const bool done = call_target(tested, problem, &memory, result);
    sim_end();
    if (done && !run.evidence.over) {
        units_keep_variables();
    }
    conclude_call(done, options->digest, result);
    result->is_costly = run.evidence.partial && run.steps_left < plan.steps - plan.steps / 8;
    buffers_end_case();
}

/* Learns which sites wrap on purpose, from small cases that are the same for a target wherever it runs.
 * False if that is known already. */
static bool calibrate(const target *tested, heartbeat *pulse) {
    static GHashTable *calibrated;
    calibrated = calibrated ? calibrated : g_hash_table_new(NULL, NULL);
    if (!g_hash_table_add(calibrated, (void *)tested)) {
        return false;
    }
    g_autoptr(search) searcher = search_new(tested->op, tested->preconditions, 0, NULL);
    g_autofree brink_problem *problem = g_new(brink_problem, 1);
    random_stream random = {0};
    line_tables_pause();
    for (int i = 0; searcher && i < CALIBRATION_CASES; i++) {
        test_case small;
        verdict result;
        search_generate_small(searcher, &random, &small);
        if (problem_from_case(&small, problem, NULL) && problem_bytes(problem) <= CALIBRATION_BYTES) {
            attempt(tested, problem, &(run_options){.pulse = pulse}, plan_sample(problem, 0), &result);
            if (result.outcome == OUTCOME_PASS && !result.giant) {
                events_note_pass();
            }
        }
    }
    line_tables_resume();
    events_excuse();
    return true;
}

static void describe_culprit(const sim_actor *culprit, const sim_event *cause, verdict *result) {
    sim_locate(culprit->site, &result->symptom);
    sim_locate(run.launcher, &result->launcher);
    result->has_thread = culprit->has_thread;
    memcpy(result->block, culprit->block, sizeof result->block);
    memcpy(result->thread, culprit->thread, sizeof result->thread);
    if (cause) {
        event_describe(cause, result);
    }
}

/* A signed overflow that comes again with the same operands when all values are zero is one of sizes, not of
 * data. */
static void look_for_overflow(const target *tested, const brink_problem *problem, const run_options *options,
                              sim_plan plan, verdict *result) {
    sim_event overflows[16];
    size_t count = 0;
    for (int i = 0; i < events.count && count < G_N_ELEMENTS(overflows); i++) {
        const sim_event *event = &events.entries[i];
        if (event->reading == READING_OVERFLOWS && event->trust <= TRUST_GUESS) {
            overflows[count++] = *event;
        }
    }
    if (count == 0) {
        return;
    }
    verdict again;
    plan.zeroed = true;
    attempt(tested, problem, options, plan, &again);
    for (const sim_event *event = overflows; event < overflows + count; event++) {
        if (events_hold(event) && (result->outcome != OUTCOME_SUSPICION || event->trust <= TRUST_LEAPT)) {
            verdict_find(result, KIND_OVERFLOW, "signed arithmetic on sizes overflows, which is undefined");
            result->outcome = event->trust <= TRUST_LEAPT ? OUTCOME_FINDING : OUTCOME_SUSPICION;
            describe_culprit(&event->actor, event, result);
            if (result->outcome == OUTCOME_FINDING) {
                return;
            }
        }
    }
}

/* Values say more than an address does, so an index that a cast has wrapped counts only where they settle
 * nothing. */
static void look_at_casts(const target *tested, const brink_problem *problem, const run_options *options,
                          sim_plan plan, verdict *result) {
    if (!run.evidence.cast_wrapped || plan.streams || result->outcome == OUTCOME_FINDING ||
        result->outcome > OUTCOME_INCONCLUSIVE || (result->outcome == OUTCOME_PASS && result->whole)) {
        return;
    }
    plan.faults_casts = true;
    attempt(tested, problem, options, plan, result);
}

/* Returns the evidence for the verdict. */
static sim_evidence examine(const target *tested, const brink_problem *problem, const run_options *options,
                            sim_plan plan, verdict *result) {
    /* A full run is too dear to repeat. */
    if (plan.streams) {
        calibrate(tested, options->pulse);
    }
    attempt(tested, problem, options, plan, result);
    if (events.count > 0 && calibrate(tested, options->pulse)) {
        attempt(tested, problem, options, plan, result);
    }
    look_at_casts(tested, problem, options, plan, result);
    const sim_evidence evidence = run.evidence;
    if (result->outcome == OUTCOME_FINDING || result->outcome == OUTCOME_SUSPICION) {
        /* Noting who made each store would slow every case, so a wrong value's writer is found by running
         * again. */
        if (run.evidence.accused && plan.steps <= INT32_MAX) {
            plan.watch = run.evidence.accused;
            attempt(tested, problem, options, plan, result);
            run.evidence.culprit = run.evidence.watched;
        }
        describe_culprit(&run.evidence.culprit, events_blame(run.evidence.culprit.unit), result);
    }
    if (result->outcome == OUTCOME_PASS || result->outcome == OUTCOME_SUSPICION ||
        result->outcome == OUTCOME_INCONCLUSIVE) {
        look_for_overflow(tested, problem, options, plan, result);
    }
    return evidence;
}

static void give_feedback(uint8_t *feedback, verdict *result) {
    for (int i = 0; i < COVERAGE_BYTES; i++) {
        feedback[i] |= brink_sim_state.coverage[i];
    }
    gauges_read(feedback + COVERAGE_BYTES, result);
}

static sim_plan plan_to_confirm(sim_plan sampled, const sim_evidence *evidence, const verdict *suspected) {
    sim_plan unguessed = plan_unguessed(sampled);
    unguessed.counts = evidence->ticketed;
    memcpy(unguessed.suspect, suspected->block, suspected->has_thread ? sizeof unguessed.suspect : 0);
    return unguessed;
}

static void sim_run_case(const target *tested, const brink_problem *problem, const run_options *options,
                         verdict *result) {
    if (options->feedback) {
        memset(brink_sim_state.coverage, 0, sizeof brink_sim_state.coverage);
    }
    sim_plan sampled = plan_sample(problem, problem->seed);
    if (options->known && options->known->unguessed) {
        sampled = plan_unguessed(sampled);
    }
    const sim_evidence evidence = examine(
        tested, problem, options, options->effort == EFFORT_FULL ? plan_whole(false) : sampled, result);
    if (options->feedback) {
        give_feedback(options->feedback, result);
    }
    /* Where tickets cost nothing to count, a suspicion is settled at once. */
    if (options->effort == EFFORT_SAMPLE && result->outcome == OUTCOME_SUSPICION && evidence.ticketed &&
        !evidence.persistent && !evidence.slow_to_count) {
        verdict counted;
        sim_plan brief = plan_to_confirm(sampled, &evidence, result);
        brief.steps = sampled.steps;
        examine(tested, problem, options, brief, &counted);
        *result = counted.outcome == OUTCOME_FINDING ? counted : *result;
    }
    if (options->effort != EFFORT_CONFIRM || result->outcome != OUTCOME_SUSPICION) {
        return;
    }
    /* The thread that ends a grid-stride loop's output may be any. With leaps, all of them cost little. */
    if (result->kind == KIND_UNWRITTEN && evidence.guessed && !evidence.ticketed) {
        verdict widened;
        examine(tested, problem, options, plan_widened(sampled), &widened);
        if (widened.outcome == OUTCOME_PASS || widened.outcome == OUTCOME_FINDING) {
            *result = widened;
            return;
        }
    }
    /* One persistent block would do every tile, and know none of its tickets. */
    if (evidence.guessed && !evidence.persistent) {
        examine(tested, problem, options, plan_to_confirm(sampled, &evidence, result), result);
    }
    if (result->outcome != OUTCOME_FINDING) {
        examine(tested, problem, options, plan_whole(true), result);
    }
}

const device sim_device = {.name = "sim", .run = sim_run_case, .workspace = give_workspace};
