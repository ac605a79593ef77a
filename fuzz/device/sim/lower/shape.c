/* Reads a loop's counters, test and effects, and changes nothing. */
#include "shape.h"
#include "steady.h"

static bool is_call_without_effect(value instruction) {
    const char *name = callee_name(instruction);
    return g_str_has_prefix(name, "__ockl_get_") || g_str_has_prefix(name, "llvm.nvvm.read.ptx.sreg");
}

/* A value that is the same in every round. With `loosely`, a load from the module's own memory passes for
 * one, which is good enough for a guess. */
bool is_invariant(const loop *cycle, value any, bool loosely, int depth) {
    if (!in_loop(cycle, any) || is_call_without_effect(any)) {
        return true;
    }
    const bool loads = loosely && LLVMIsALoadInst(any) && is_object(root_of(LLVMGetOperand(any, 0)));
    bool invariant = depth > 0 && (loads || LLVMIsABinaryOperator(any) || LLVMIsACastInst(any) ||
                                   LLVMIsAGetElementPtrInst(any));
    for (int i = 0; invariant && i < LLVMGetNumOperands(any); i++) {
        invariant = is_invariant(cycle, LLVMGetOperand(any, i), loosely, depth - 1);
    }
    return invariant;
}

unsigned latch_edge(const loop *cycle, value phi) {
    unsigned edge = 0;
    while (LLVMGetIncomingBlock(phi, edge) != cycle->latch) {
        edge++;
    }
    return edge;
}

value next_of(const loop *cycle, value phi) {
    return LLVMGetIncomingValue(phi, latch_edge(cycle, phi));
}

int moving_operand(const loop *cycle, value any, bool loosely) {
    return opcode_of(any) == LLVMAdd && is_invariant(cycle, LLVMGetOperand(any, 0), loosely, 8);
}

/* Whether `any` is `phi` moved by invariant amounts. */
bool advances(const loop *cycle, value any, value phi, bool loosely, int depth) {
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(any);
    if (any == phi || depth == 0) {
        return any == phi;
    }
    if (opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt) {
        return advances(cycle, LLVMGetOperand(any, 0), phi, loosely, depth - 1);
    }
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMGetElementPtr) {
        return false;
    }
    const int moved = moving_operand(cycle, any, loosely);
    bool found = advances(cycle, LLVMGetOperand(any, moved), phi, loosely, depth - 1);
    for (int i = 0; found && i < LLVMGetNumOperands(any); i++) {
        found = i == moved || is_invariant(cycle, LLVMGetOperand(any, i), loosely, 8);
    }
    return found;
}

bool is_comparable(value any) {
    return width_of(any) || LLVMGetTypeKind(LLVMTypeOf(any)) == LLVMPointerTypeKind;
}

bool is_counter(const loop *cycle, value any, bool loosely) {
    return LLVMIsAPHINode(any) && LLVMGetInstructionParent(any) == cycle->header && is_comparable(any) &&
           width_of(any) <= 64 && advances(cycle, next_of(cycle, any), any, loosely, 4);
}

/* Whether a value follows from counters and invariants by adding, scaling and casting. */
static bool is_linear(const loop *cycle, value any, int depth) {
    if (is_invariant(cycle, any, true, 8) || is_counter(cycle, any, true)) {
        return true;
    }
    const LLVMOpcode opcode = opcode_of(any);
    bool linear = depth > 0 && (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
                                opcode == LLVMShl || opcode == LLVMGetElementPtr || LLVMIsACastInst(any));
    for (int i = 0; linear && i < LLVMGetNumOperands(any); i++) {
        linear = is_linear(cycle, LLVMGetOperand(any, i), depth - 1);
    }
    return linear;
}

static LLVMIntPredicate negated(LLVMIntPredicate predicate) {
    static const LLVMIntPredicate opposites[] = {LLVMIntNE,  LLVMIntEQ,  LLVMIntULE, LLVMIntULT, LLVMIntUGE,
                                                 LLVMIntUGT, LLVMIntSLE, LLVMIntSLT, LLVMIntSGE, LLVMIntSGT};
    return opposites[predicate - LLVMIntEQ];
}

/* Whether that way out of a branch leaves the loop: at once, or as the failed first half of `a && b` does,
 * through a block that only passes its constant on. */
static bool leads_out(const loop *cycle, value branch, unsigned way) {
    block next = LLVMGetSuccessor(branch, way);
    if (!g_hash_table_contains(cycle->blocks, next)) {
        return true;
    }
    value onward = LLVMGetBasicBlockTerminator(next);
    if (LLVMIsABranchInst(onward) && !LLVMIsConditional(onward) && LLVMGetFirstInstruction(next) == onward) {
        return LLVMGetSuccessor(onward, 0) != cycle->header && LLVMGetSuccessor(onward, 0) != next &&
               leads_out(cycle, onward, 0);
    }
    value merged = LLVMIsABranchInst(onward) && LLVMIsConditional(onward) ? LLVMGetCondition(onward) : NULL;
    for (unsigned i = 0; merged && LLVMIsAPHINode(merged) && LLVMGetInstructionParent(merged) == next &&
                         i < LLVMCountIncoming(merged);
         i++) {
        value brought = LLVMGetIncomingValue(merged, i);
        if (LLVMGetIncomingBlock(merged, i) == LLVMGetInstructionParent(branch) &&
            LLVMIsAConstantInt(brought)) {
            return !g_hash_table_contains(cycle->blocks, LLVMGetSuccessor(onward, LLVMIsNull(brought)));
        }
    }
    return false;
}

static void read_exit(loop_shape *shape, value branch) {
    const loop *cycle = shape->cycle;
    unsigned leaving = 0;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        leaving += leads_out(cycle, branch, i);
    }
    shape->exits += leaving;
    value test =
        leaving && LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
    if (!shape->test && test && LLVMIsAICmpInst(test) && width_of(LLVMGetOperand(test, 0)) <= 64 &&
        is_linear(cycle, LLVMGetOperand(test, 0), 6) && is_linear(cycle, LLVMGetOperand(test, 1), 6) &&
        runs_every_round(cycle, LLVMGetInstructionParent(branch))) {
        const bool stays = !leads_out(cycle, branch, 0);
        shape->test = test;
        shape->going_on = stays ? LLVMGetICmpPredicate(test) : negated(LLVMGetICmpPredicate(test));
    }
}

void read_instruction(loop_shape *shape, value instruction) {
    const bool copies = LLVMIsAMemIntrinsic(instruction) != NULL;
    value pointer = copies ? LLVMGetOperand(instruction, 0) : accessed_pointer(instruction);
    if (pointer) {
        const bool loads = LLVMIsALoadInst(instruction) != NULL;
        const bool own = is_object(root_of(pointer));
        shape->writes |= !loads;
        shape->polls |= loads && (LLVMGetVolatile(instruction) ||
                                  LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic);
        shape->global |=
            !own || (LLVMIsAMemCpyInst(instruction) && !is_object(root_of(LLVMGetOperand(instruction, 1))));
        shape->carries |= own && !loads;
        shape->carries_steady |= stores_steadily(instruction);
        const root_kind kind = root_of(pointer).kind;
        shape->opaque |= kind == ROOT_SHARED || (kind == ROOT_UNKNOWN && !loads);
    } else if (LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction)) {
        shape->writes |= !is_call_without_effect(instruction);
        shape->opaque |= !is_call_without_effect(instruction);
    } else if (LLVMIsAPHINode(instruction) && LLVMGetInstructionParent(instruction) == shape->cycle->header) {
        const bool carried = !is_counter(shape->cycle, instruction, true);
        shape->carries |= carried;
        shape->carries_steady |= carried && is_steady(instruction);
    }
    if (LLVMIsATerminatorInst(instruction)) {
        read_exit(shape, instruction);
    }
}

/* A loop from one small constant to another needs no watching, and the optimizer can then unroll it. */
bool is_short(const loop_shape *shape) {
    value counter = shape->test ? LLVMGetOperand(shape->test, 0) : NULL;
    if (counter && LLVMIsACastInst(counter)) {
        counter = LLVMGetOperand(counter, 0);
    }
    if (!counter || !is_counter(shape->cycle, counter, false) || LLVMCountIncoming(counter) != 2 ||
        (shape->going_on != LLVMIntULT && shape->going_on != LLVMIntSLT)) {
        return false;
    }
    value next = next_of(shape->cycle, counter);
    value bound = LLVMGetOperand(shape->test, 1);
    value step = opcode_of(next) == LLVMAdd ? LLVMGetOperand(next, 1) : NULL;
    return step && LLVMIsAConstantInt(step) && LLVMConstIntGetSExtValue(step) > 0 &&
           LLVMIsAConstantInt(bound) && LLVMConstIntGetZExtValue(bound) <= 64 &&
           LLVMIsAConstantInt(LLVMGetIncomingValue(counter, 1 - latch_edge(shape->cycle, counter)));
}
