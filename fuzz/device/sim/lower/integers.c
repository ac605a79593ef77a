/* Watches every 32-bit sum, product and narrowing that could lose bits, and every signed 64-bit one. */
#include "line_table.h"
#include "watches.h"

#include <llvm-c/DebugInfo.h>

/* Calls to these have small results; the first entry that the name contains decides. */
static const struct {
    const char *part;
    uint64_t most;
} bounded_calls[] = {{"ockl_get_local_", 1024},
                     {"sreg.tid", 1024},
                     {"sreg.ntid", 1024},
                     {"mbcnt", 1024},
                     {"ockl_get_group_id", INT32_MAX},
                     {"ockl_get_num_groups", INT32_MAX}};

static uint64_t bound_within(value integer, int depth) {
    const uint64_t all = width_of(integer) >= 64 ? UINT64_MAX : (UINT64_C(1) << width_of(integer)) - 1;
    if (LLVMIsAConstantInt(integer) && width_of(integer) <= 64) {
        return LLVMConstIntGetZExtValue(integer);
    }
    for (size_t i = 0; LLVMIsACallInst(integer) && i < G_N_ELEMENTS(bounded_calls); i++) {
        if (strstr(callee_name(integer), bounded_calls[i].part)) {
            return bounded_calls[i].most;
        }
    }
    const LLVMOpcode opcode = opcode_of(integer);
    const bool casts = opcode == LLVMZExt || opcode == LLVMTrunc || opcode == LLVMSExt;
    if (depth == 0 || width_of(integer) > 64 || !(casts || LLVMIsABinaryOperator(integer))) {
        return all;
    }
    value right = casts ? NULL : LLVMGetOperand(integer, 1);
    const unsigned __int128 a = bound_within(LLVMGetOperand(integer, 0), depth - 1);
    const unsigned __int128 b = right ? bound_within(right, depth - 1) : 0;
    const bool by_constant = right && LLVMIsAConstantInt(right) && b > 0;
    const bool positive = opcode == LLVMSExt && a >> (width_of(LLVMGetOperand(integer, 0)) - 1) == 0;
    unsigned __int128 most = all;
    if (opcode == LLVMZExt || opcode == LLVMTrunc || positive) {
        most = a;
    } else if (opcode == LLVMAdd || opcode == LLVMOr || opcode == LLVMXor) {
        most = a + b;
    } else if (opcode == LLVMMul) {
        most = a * b;
    } else if (opcode == LLVMShl && b < 64) {
        most = a << b;
    } else if (opcode == LLVMAnd || opcode == LLVMURem) {
        most = MIN(a, b);
    } else if (opcode == LLVMUDiv || opcode == LLVMLShr) {
        most = !by_constant ? a : opcode == LLVMUDiv ? a / b : a >> MIN(b, 64);
    }
    return (uint64_t)MIN(most, all);
}

uint64_t upper_bound(value integer) {
    return bound_within(integer, 8);
}

static sim_reading reading_by(value user) {
    switch (opcode_of(user)) {
    case LLVMSExt:
    case LLVMSDiv:
    case LLVMSRem:
    case LLVMAShr:
    case LLVMSIToFP:
        return READING_SIGNED;
    case LLVMZExt:
    case LLVMUDiv:
    case LLVMURem:
    case LLVMLShr:
    case LLVMUIToFP:
        return READING_UNSIGNED;
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
        return LLVMGetNSW(user) ? READING_SIGNED : READING_UNSIGNED;
    case LLVMICmp:
        return LLVMGetICmpPredicate(user) >= LLVMIntSGT   ? READING_SIGNED
               : LLVMGetICmpPredicate(user) >= LLVMIntUGT ? READING_UNSIGNED
                                                          : READING_UNKNOWN;
    default:
        return READING_UNKNOWN;
    }
}

/* Bitcode has no signed types, so a value's uses tell how it was declared. */
static sim_reading reading_of(value integer, int depth) {
    sim_reading reading = READING_UNKNOWN;
    for (LLVMUseRef use = LLVMGetFirstUse(integer); use; use = LLVMGetNextUse(use)) {
        value user = LLVMGetUser(use);
        const bool merges = LLVMIsAPHINode(user) || LLVMIsASelectInst(user);
        /* As in `int i = blockIdx.x * blockDim.x + threadIdx.x`, where it is the product that passes 2^31. */
        const bool grows = (opcode_of(user) == LLVMAdd || opcode_of(user) == LLVMMul) && !LLVMGetNSW(user);
        const sim_reading beyond =
            (merges || grows) && depth > 0 ? reading_of(user, depth - 1) : READING_UNKNOWN;
        reading = MIN(reading, MIN(beyond, reading_by(user)));
    }
    return reading;
}

/* Whether the result feeds an exclusive or with more than a mask, or a rotation, as only a hash's does. */
bool is_hashed(value integer, int depth) {
    for (LLVMUseRef use = LLVMGetFirstUse(integer); use; use = LLVMGetNextUse(use)) {
        value user = LLVMGetUser(use);
        const LLVMOpcode opcode = opcode_of(user);
        const bool mixes = opcode == LLVMXor || g_str_has_prefix(callee_name(user), "llvm.fsh");
        const bool passes = opcode == LLVMAdd || opcode == LLVMMul || opcode == LLVMLShr || opcode == LLVMShl;
        if (!mixes && !(passes && depth > 0 && is_hashed(user, depth - 1))) {
            return false;
        }
    }
    return true;
}

/* Whether the result is only widened and compared with where it came from, to see whether that fits. */
static bool tests_fit(value narrowing) {
    value source = LLVMGetOperand(narrowing, 0);
    for (LLVMUseRef use = LLVMGetFirstUse(narrowing); use; use = LLVMGetNextUse(use)) {
        value widening = LLVMGetUser(use);
        for (LLVMUseRef next = LLVMGetFirstUse(widening); next; next = LLVMGetNextUse(next)) {
            value test = LLVMGetUser(next);
            if (LLVMIsAICmpInst(test) &&
                (LLVMGetOperand(test, 0) == source || LLVMGetOperand(test, 1) == source)) {
                return true;
            }
        }
    }
    return false;
}

/* Whether the other half of the source is taken too, so that nothing is lost. */
bool takes_half(value source) {
    if (opcode_of(source) == LLVMLShr && LLVMGetOperand(source, 1) == number(32)) {
        return true;
    }
    for (LLVMUseRef use = LLVMGetFirstUse(source); use; use = LLVMGetNextUse(use)) {
        value user = LLVMGetUser(use);
        if ((opcode_of(user) == LLVMLShr || opcode_of(user) == LLVMAShr) &&
            LLVMGetOperand(user, 1) == number(32)) {
            return true;
        }
    }
    return false;
}

/* Host code is not inlined, so what a library's template loses is laid to the line that called it. */
value blamed_site(value instruction) {
    value function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
    return !lower.device && is_system_code(function)
               ? call_library("brink_inline_caller", VALUES(site_of(instruction)))
               : site_of(instruction);
}

/* Where the result goes straight into memory or a call, only the source tells its type: a line that names
 * no 32-bit type but an unsigned one. */
static bool is_spelt_unsigned(value narrowing) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(narrowing);
    const char *text = location ? place_of(location).text : NULL;
    return text && g_regex_match_simple("\\b(unsigned|uint|uint32_t)\\b", text, G_REGEX_RAW, 0) &&
           !g_regex_match_simple("(?<!unsigned )\\b(int|int32_t)\\b", text, G_REGEX_RAW, 0);
}

static void check_narrowing(value narrowing, sim_reading reading) {
    value source = LLVMGetOperand(narrowing, 0);
    if (width_of(narrowing) == 32 && width_of(source) == 64 && upper_bound(source) > INT32_MAX &&
        !is_hashed(narrowing, 3) && !tests_fit(narrowing) && !takes_half(source)) {
        reading = reading == READING_UNKNOWN && is_spelt_unsigned(narrowing) ? READING_UNSIGNED : reading;
        insert_before(narrowing);
        call_library("brink_inline_narrow",
                     VALUES(number(reading), source, number(place_hash(narrowing)), blamed_site(narrowing)));
    }
}

static void check_arithmetic(value instruction, sim_operation operation, sim_reading reading) {
    value a = LLVMGetOperand(instruction, 0);
    value b = LLVMGetOperand(instruction, 1);
    const unsigned width = width_of(instruction);
    const uint64_t most = width == 32 ? INT32_MAX : INT64_MAX;
    const bool overflows = operation != OPERATION_SHIFT && LLVMGetNSW(instruction);
    const bool fits = operation == OPERATION_SUBTRACT ? upper_bound(a) <= most && upper_bound(b) <= most
                                                      : upper_bound(instruction) <= most;
    if ((width != 32 && width != 64) || fits) {
        return;
    }
    insert_before(instruction);
    if (overflows && width == 64) {
        call_library("brink_inline_arithmetic64", VALUES(number(operation), a, b, blamed_site(instruction)));
    }
    /* An unsigned difference that wraps is a negative number, at any size. */
    const bool subtracts =
        operation == OPERATION_SUBTRACT ||
        (operation == OPERATION_ADD && LLVMIsAConstantInt(b) && LLVMConstIntGetSExtValue(b) < 0);
    if (width == 32 && (overflows || !(subtracts || is_hashed(instruction, 3)))) {
        call_library("brink_inline_arithmetic32",
                     VALUES(number(operation), number(overflows ? READING_OVERFLOWS : reading), a, b,
                            number(place_hash(instruction)), blamed_site(instruction)));
    }
}

static void check_arrival(value arrived, value first_instruction) {
    if (width_of(arrived) == 32 && reading_of(arrived, 3) == READING_SIGNED) {
        if (first_instruction) {
            insert_before(first_instruction);
        } else {
            insert_after(arrived);
        }
        call_library("brink_inline_signed", VALUES(arrived));
    }
}

void check_integers(function_facts *facts) {
    for (value argument = LLVMGetFirstParam(facts->function); argument;
         argument = LLVMGetNextParam(argument)) {
        check_arrival(argument, facts->instructions->pdata[0]);
    }
    /* Forward, so that no check is yet among the uses of the instruction in hand. */
    EACH_INSTRUCTION(facts, instruction) {
        const LLVMOpcode opcode = opcode_of(instruction);
        if ((opcode == LLVMLoad &&
             (!lower.device || root_of(accessed_pointer(instruction)).kind == ROOT_LOCAL)) ||
            (opcode == LLVMCall && !lower.device)) {
            check_arrival(instruction, NULL);
        } else if (opcode == LLVMICmp || opcode == LLVMSwitch) {
            watch_guard(instruction);
        } else if (opcode == LLVMSIToFP || opcode == LLVMUIToFP) {
            watch_conversion(instruction);
        } else if (opcode == LLVMTrunc) {
            check_narrowing(instruction, reading_of(instruction, 3));
        } else if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl) {
            const sim_operation operation = opcode == LLVMAdd   ? OPERATION_ADD
                                            : opcode == LLVMSub ? OPERATION_SUBTRACT
                                            : opcode == LLVMMul ? OPERATION_MULTIPLY
                                                                : OPERATION_SHIFT;
            check_arithmetic(instruction, operation, reading_of(instruction, 3));
            if (opcode == LLVMSub) {
                watch_remainder(instruction);
            }
        }
    }
}
