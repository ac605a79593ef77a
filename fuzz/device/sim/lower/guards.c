/* Shows the search where code chooses a path by size. Kernels compare all the time, so there only comparisons
 * with a large constant are watched; in a launcher a limit may also come from a call or a variable. */
#include "guards.h"

enum { LEAST_KERNEL_LIMIT = 1024, LEAST_LAUNCHER_LIMIT = 16 };

static bool is_limit(value operand) {
    return LLVMIsAConstantInt(operand) && LLVMConstIntGetZExtValue(operand) >> 62 == 0 &&
           LLVMConstIntGetZExtValue(operand) >= (lower.device ? LEAST_KERNEL_LIMIT : LEAST_LAUNCHER_LIMIT);
}

static value widen(value operand, bool is_signed) {
    return LLVMBuildIntCast2(lower.builder, operand, lower.i64, is_signed, "");
}

void watch_guard(value comparison) {
    const LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    value a = LLVMGetOperand(comparison, 0);
    value b = LLVMGetOperand(comparison, 1);
    if (predicate < LLVMIntUGT || (width_of(a) != 32 && width_of(a) != 64)) {
        return;
    }
    const bool is_signed = predicate >= LLVMIntSGT;
    /* Either way it tells a <= b - strict from the rest, which is to tell b <= a - !strict from the rest. */
    const bool strict = predicate == LLVMIntULT || predicate == LLVMIntSLT || predicate == LLVMIntUGE ||
                        predicate == LLVMIntSGE;
    const bool both_vary = !LLVMIsAConstant(a) && !LLVMIsAConstant(b);
    for (int turned = 0; turned <= 1; turned++) {
        value size = turned ? b : a;
        value limit = turned ? a : b;
        if (is_limit(limit) ? upper_bound(size) > LLVMConstIntGetZExtValue(limit)
                            : both_vary && !lower.device) {
            insert_before(comparison);
            call_library("brink_inline_guard",
                         VALUES(widen(size, is_signed), widen(limit, is_signed), number(strict != turned),
                                number(both_vary), number(place_hash(comparison))));
        }
    }
}
