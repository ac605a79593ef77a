/* At the end of each round of a loop: counts a step, looks for proof that the loop cannot end, and lets a
 * sampled run leap over most of a long loop to reach its far end. */
#include "shape.h"

/* A new value that is carried round the loop, and is zero on entry. Its value from the latch is set by
 * `carry`. */
static value carried(const loop *cycle, type held) {
    insert_before(LLVMGetFirstInstruction(cycle->header));
    value phi = LLVMBuildPhi(lower.builder, held, "");
    value zero = LLVMConstNull(held);
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(cycle->header)); use;
         use = LLVMGetNextUse(use)) {
        block from = LLVMGetInstructionParent(LLVMGetUser(use));
        LLVMAddIncoming(phi, &zero, &from, 1);
    }
    insert_before(LLVMGetBasicBlockTerminator(cycle->latch));
    return phi;
}

static void carry(const loop *cycle, value phi, value next) {
    LLVMSetOperand(phi, latch_edge(cycle, phi), next);
}

static bool is_rising(LLVMIntPredicate predicate) {
    return predicate == LLVMIntULT || predicate == LLVMIntULE || predicate == LLVMIntSLT ||
           predicate == LLVMIntSLE;
}

static value is_unchanged(const loop *cycle, value phi) {
    return LLVMBuildICmp(lower.builder, LLVMIntEQ, phi, next_of(cycle, phi), "");
}

/* The number that must stay below `bound` for the loop to go on. The test may ask how much is left, but not
 * in 32 bits, where both numbers may run freely past the wrap. */
static value rising_side(const loop_shape *shape, value *bound) {
    const bool left = is_rising(shape->going_on);
    value rising = LLVMGetOperand(shape->test, !left);
    *bound = LLVMGetOperand(shape->test, left);
    if (opcode_of(*bound) == LLVMSub && width_of(*bound) == 64 &&
        is_invariant(shape->cycle, rising, false, 8)) {
        rising = LLVMGetOperand(*bound, 1);
        *bound = LLVMGetOperand(*bound, 0);
    }
    return rising;
}

/* The loop goes on while `counter` is below a bound: it cannot end once that wraps, or if it stands still. */
static void watch_counter(loop_shape *shape, value counter, value site) {
    const loop *cycle = shape->cycle;
    value bound = NULL;
    value rising = rising_side(shape, &bound);
    if (shape->going_on <= LLVMIntNE || !advances(cycle, rising, counter, false, 4) ||
        !is_invariant(cycle, bound, true, 8)) {
        return;
    }
    if (width_of(counter) == 32) {
        /* What must not wrap is the 32-bit number that the test compares or widens, as the test reads it. */
        bool is_signed = shape->going_on >= LLVMIntSGT;
        value wide = rising;
        while (width_of(rising) != 32) {
            is_signed = opcode_of(rising) == LLVMSExt;
            rising = LLVMGetOperand(rising, moving_operand(cycle, rising, false));
        }
        value rounds = carried(cycle, lower.i32);
        value step = LLVMBuildSub(lower.builder, next_of(cycle, counter), counter, "");
        value next = LLVMBuildAdd(lower.builder, rising, step, "");
        /* An unsigned difference from a bound that lies behind the counter runs out only after the wrap. */
        if (shape->going_on < LLVMIntSGT &&
            bound != LLVMGetOperand(shape->test, is_rising(shape->going_on))) {
            value ahead = LLVMBuildICmp(lower.builder, LLVMIntULE, wide, bound, "");
            next = LLVMBuildSelect(lower.builder, ahead, next, rising, "");
        }
        shape->wrapped =
            call_library("brink_inline_counter", VALUES(rounds, rising, next, number(is_signed), site));
        carry(cycle, rounds, shape->wrapped);
    } else if (rising == counter && canary_of(next_of(cycle, counter))) {
        value rounds = carried(cycle, lower.i32);
        value next = next_of(cycle, counter);
        shape->wrapped =
            call_library("brink_inline_canary_counter", VALUES(canary_of(next), rounds, counter, next, site));
        carry(cycle, rounds, shape->wrapped);
    }
    if (shape->exits == 1 && LLVMCountIncoming(counter) == 2 && is_counter(cycle, counter, false) &&
        is_invariant(cycle, bound, false, 8)) {
        call_library("brink_inline_unchanged", VALUES(is_unchanged(cycle, counter), site));
    }
}

/* A round that changes nothing repeats for ever. */
static void watch_state(const loop *cycle, GPtrArray *phis, value site) {
    value unchanged = LLVMConstAllOnes(lower.i1);
    for (unsigned i = 0; i < phis->len; i++) {
        value phi = phis->pdata[i];
        if (!is_comparable(phi)) {
            return;
        }
        unchanged = LLVMBuildAnd(lower.builder, unchanged, is_unchanged(cycle, phi), "");
    }
    call_library("brink_inline_unchanged", VALUES(unchanged, site));
}

static value as_64_bits(value any, bool is_signed) {
    return width_of(any) ? LLVMBuildIntCast2(lower.builder, any, lower.i64, is_signed, "")
                         : convert(any, lower.i64);
}

static value step_of(const loop *cycle, value counter) {
    value next = next_of(cycle, counter);
    return width_of(counter)
               ? LLVMBuildSub(lower.builder, next, counter, "")
               : LLVMBuildSub(lower.builder, as_64_bits(next, false), as_64_bits(counter, false), "");
}

/* A leap is exact if only the test can end the loop, it holds one counter against a fixed bound, and every
 * counter moves by the same amount in each round. */
static sim_leap leap_kind(const loop_shape *shape, GPtrArray *counters) {
    const loop *cycle = shape->cycle;
    bool regular = !shape->opaque && !shape->polls && shape->exits == 1;
    bool bounded = false;
    value bound = NULL;
    value rising = rising_side(shape, &bound);
    for (unsigned i = 0; i < counters->len; i++) {
        value counter = counters->pdata[i];
        const LLVMOpcode last = opcode_of(next_of(cycle, counter));
        regular &= LLVMCountIncoming(counter) == 2 && last != LLVMZExt && last != LLVMSExt;
        bounded |= advances(cycle, rising, counter, true, 4) && is_invariant(cycle, bound, true, 8);
        for (int side = 0; side < 2; side++) {
            bounded |= advances(cycle, LLVMGetOperand(shape->test, side), counter, true, 4) &&
                       is_invariant(cycle, LLVMGetOperand(shape->test, !side), true, 8);
        }
    }
    if (shape->carries) {
        return regular && bounded && !shape->carries_steady ? LEAP_CARRIES_VALUES : LEAP_CARRIES;
    }
    return regular && bounded ? LEAP_EXACT : LEAP_GUESSED;
}

static void add_leap(const loop_shape *shape, GPtrArray *counters) {
    const loop *cycle = shape->cycle;
    const bool left = is_rising(shape->going_on) || shape->going_on == LLVMIntNE;
    const bool is_signed = shape->going_on >= LLVMIntSGT;
    const sim_leap kind = leap_kind(shape, counters);
    value previous = carried(cycle, lower.i64);
    value gap = LLVMBuildSub(lower.builder, as_64_bits(LLVMGetOperand(shape->test, left), is_signed),
                             as_64_bits(LLVMGetOperand(shape->test, !left), is_signed), "");
    carry(cycle, previous, gap);
    value skipped = call_library("brink_inline_leap", VALUES(gap, previous, number(kind),
                                                             shape->wrapped ? shape->wrapped : number(0)));
    for (unsigned i = 0; i < counters->len; i++) {
        value counter = counters->pdata[i];
        value next = next_of(cycle, counter);
        if (width_of(counter) == 32) {
            const bool overflows = opcode_of(next) == LLVMAdd && LLVMGetNSW(next);
            /* A signed test may read an unsigned counter that has been widened. */
            for (int reading = overflows; reading <= (overflows || is_signed); reading++) {
                skipped = call_library("brink_inline_leap_within",
                                       VALUES(skipped, next, step_of(cycle, counter), number(reading)));
            }
        } else if (canary_of(next)) {
            skipped = call_library("brink_inline_canary_leap",
                                   VALUES(canary_of(next), skipped, next, step_of(cycle, counter)));
        }
    }
    for (unsigned i = 0; i < counters->len; i++) {
        value counter = counters->pdata[i];
        value step = step_of(cycle, counter);
        value distance = LLVMBuildMul(lower.builder, convert(skipped, LLVMTypeOf(step)), step, "");
        value next = next_of(cycle, counter);
        carry(cycle, counter,
              width_of(counter) ? LLVMBuildAdd(lower.builder, next, distance, "")
                                : LLVMBuildGEP2(lower.builder, lower.i8, next, &distance, 1, ""));
    }
}

/* Lanes that skip a meeting must not run ahead into the next round's. */
static void reconverge(const function_facts *facts, const loop *cycle) {
    GHashTableIter each;
    block member = NULL;
    g_hash_table_iter_init(&each, facts->wave_blocks);
    bool diverges = false;
    while (!diverges && g_hash_table_iter_next(&each, (void **)&member, NULL)) {
        diverges = g_hash_table_contains(cycle->blocks, member) && !runs_every_round(cycle, member);
    }
    if (diverges) {
        unsigned last = 0;
        for (unsigned position = 0; position < facts->instructions->len; position++) {
            last = in_loop(cycle, facts->instructions->pdata[position]) ? position : last;
        }
        value branch = LLVMGetBasicBlockTerminator(cycle->latch);
        insert_before(branch);
        call_library("brink_inline_at", VALUES(site_of(branch), number(last)));
        call_library("brink_inline_meet", NULL, 0);
    }
}

void reconverge_loops(function_facts *facts) {
    for (unsigned i = 0; i < facts->loops->len; i++) {
        reconverge(facts, &g_array_index(facts->loops, loop, i));
    }
}

static void check_loop(const function_facts *facts, const loop *cycle) {
    loop_shape shape = {.cycle = cycle};
    g_autoptr(GPtrArray) phis = g_ptr_array_new();
    g_autoptr(GPtrArray) counters = g_ptr_array_new();
    EACH_INSTRUCTION(facts, instruction) {
        if (in_loop(cycle, instruction)) {
            read_instruction(&shape, instruction);
        }
        if (LLVMIsAPHINode(instruction) && LLVMGetInstructionParent(instruction) == cycle->header) {
            g_ptr_array_add(phis, instruction);
        }
        if (is_counter(cycle, instruction, true)) {
            g_ptr_array_add(counters, instruction);
        }
    }
    if (is_short(&shape)) {
        return;
    }
    value branch = LLVMGetBasicBlockTerminator(cycle->latch);
    value site = site_of(shape.test ? shape.test : branch);
    insert_before(branch);
    call_library("brink_inline_step", VALUES(number(lower.device)));
    for (unsigned i = 0; shape.test && i < counters->len; i++) {
        watch_counter(&shape, counters->pdata[i], site);
    }
    if (!shape.writes && !shape.polls && counters->len == 0) {
        watch_state(cycle, phis, site);
    }
    if (lower.device && shape.test && shape.global && shape.going_on != LLVMIntEQ) {
        add_leap(&shape, counters);
    }
}

/* The optimizer may turn a function that calls itself into a loop. One that does nothing else, and passes on
 * the very numbers that it was given, never returns. */
static void check_recursion(const function_facts *facts, value call) {
    bool pure = true;
    EACH_INSTRUCTION(facts, instruction) {
        pure &= instruction == call || !(accessed_pointer(instruction) || LLVMIsACallInst(instruction) ||
                                         LLVMIsAInvokeInst(instruction));
    }
    insert_before(call);
    call_library("brink_inline_step", VALUES(number(lower.device)));
    value unchanged = LLVMConstInt(lower.i1, pure, false);
    for (unsigned i = 0; i < LLVMCountParams(facts->function); i++) {
        value given = LLVMGetParam(facts->function, i);
        value same = width_of(given)
                         ? LLVMBuildICmp(lower.builder, LLVMIntEQ, given, LLVMGetOperand(call, i), "")
                         : LLVMConstNull(lower.i1);
        unchanged = LLVMBuildAnd(lower.builder, unchanged, same, "");
    }
    call_library("brink_inline_unchanged", VALUES(unchanged, site_of(call)));
}

void check_loops(function_facts *facts) {
    EACH_INSTRUCTION(facts, instruction) {
        if (LLVMIsACallInst(instruction) && LLVMGetCalledValue(instruction) == facts->function) {
            check_recursion(facts, instruction);
        }
    }
    for (unsigned i = 0; i < facts->loops->len; i++) {
        check_loop(facts, &g_array_index(facts->loops, loop, i));
    }
}

void count_rounds(value function) {
    const GArray *loops = find_loops(function);
    for (unsigned i = 0; i < loops->len; i++) {
        insert_before(LLVMGetBasicBlockTerminator(g_array_index(loops, loop, i).latch));
        call_library("brink_sim_reference_round", NULL, 0);
    }
}
