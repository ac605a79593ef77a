/* Shows the search where code chooses a path by size. Kernels compare all the time, so there only comparisons
 * with a large constant are watched. In a launcher a limit may also come from a call or a variable, and a
 * size may have to equal a constant or be a multiple of one. */
#include "watches.h"

#include <llvm/Config/llvm-config.h>

enum { LEAST_KERNEL_LIMIT = 1024, LEAST_LAUNCHER_LIMIT = 16 };

/* 0 unless it is a positive constant that a size could be. */
static uint64_t constant_of(value operand) {
    const uint64_t constant =
        LLVMIsAConstantInt(operand) && width_of(operand) <= 64 ? LLVMConstIntGetZExtValue(operand) : 0;
    return constant >> SLOT_SHIFT ? 0 : constant;
}

static bool is_size(value operand) {
    return (width_of(operand) == 32 || width_of(operand) == 64) && !LLVMIsAConstant(operand);
}

static void watch(value test, gauge_kind kind, value size, value limit, bool strict, uint32_t salt) {
    const bool is_signed = LLVMIsAICmpInst(test) && LLVMGetICmpPredicate(test) >= LLVMIntSGT;
    /* A gauge's limit is positive. */
    if (is_signed && LLVMIsAConstantInt(limit) && LLVMConstIntGetSExtValue(limit) < 0) {
        return;
    }
    insert_before(test);
    call_library("brink_inline_guard",
                 VALUES(number(kind), LLVMBuildIntCast2(lower.builder, size, lower.i64, is_signed, ""),
                        LLVMBuildIntCast2(lower.builder, limit, lower.i64, is_signed, ""), number(strict),
                        number(!LLVMIsAConstant(limit)), number(place_hash(test) + salt)));
}

static void watch_order(value test, value size, value limit, bool strict) {
    /* This is how a launcher bounds a product without working it out. */
    if (!lower.device && is_size(size) && (opcode_of(limit) == LLVMSDiv || opcode_of(limit) == LLVMUDiv)) {
        insert_before(test);
        value product = LLVMBuildMul(lower.builder, convert(size, lower.i64),
                                     convert(LLVMGetOperand(limit, 1), lower.i64), "");
        watch_order(test, product, LLVMGetOperand(limit, 0), strict);
        return;
    }
    const uint64_t constant = constant_of(limit);
    if (is_size(size) && (constant >= (lower.device ? LEAST_KERNEL_LIMIT : LEAST_LAUNCHER_LIMIT)
                              ? upper_bound(size) > constant
                              : is_size(limit) && !lower.device)) {
        watch(test, GAUGE_AT_MOST, size, limit, strict, 0);
    }
}

static void watch_equality(value test, value size, value constant, uint32_t salt) {
    if (lower.device || !is_size(size) || !LLVMIsAConstantInt(constant)) {
        return;
    }
    const LLVMOpcode opcode = opcode_of(size);
    const bool divides = opcode == LLVMURem || opcode == LLVMSRem;
    const uint64_t right = divides || opcode == LLVMAnd ? constant_of(LLVMGetOperand(size, 1)) : 0;
    if (constant_of(constant)) {
        watch(test, GAUGE_EQUAL, size, constant, false, salt);
    } else if (LLVMIsNull(constant) && right && (divides || (right & (right + 1)) == 0)) {
        watch(test, GAUGE_MULTIPLE, LLVMGetOperand(size, 0), number(right + !divides), false, salt);
    }
}

static value switch_case(value test, unsigned successor) {
#if LLVM_VERSION_MAJOR >= 22
    return LLVMGetSwitchCaseValue(test, successor);
#else
    return LLVMGetOperand(test, 2 * successor);
#endif
}

void watch_guard(value test) {
    value a = LLVMGetOperand(test, 0);
    if (LLVMIsASwitchInst(test)) {
        for (unsigned i = 1; i < LLVMGetNumSuccessors(test); i++) {
            watch_equality(test, a, switch_case(test, i), i);
        }
        return;
    }
    value b = LLVMGetOperand(test, 1);
    const LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    if (predicate < LLVMIntUGT) {
        watch_equality(test, a, b, 0);
        watch_equality(test, b, a, 0);
        return;
    }
    /* To tell a <= b - strict from the rest is to tell b <= a - !strict from the rest. */
    const bool strict = predicate == LLVMIntULT || predicate == LLVMIntSLT || predicate == LLVMIntUGE ||
                        predicate == LLVMIntSGE;
    watch_order(test, a, b, strict);
    watch_order(test, b, a, !strict);
}
