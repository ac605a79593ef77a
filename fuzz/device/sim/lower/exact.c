/* Computes, beside an address that is made only by adding, multiplying and widening, the one that exact
 * arithmetic gives. A mask, a narrowing, a load, a division or a test for a carry ends the chain, so a
 * deliberate wrap is never followed. The one division that is followed is that of a thread's number, and the
 * one narrowing that of a position. */
#include "steady.h"

/* `doubt` holds DOUBT_* bits. */
typedef struct {
    value exact, doubt;
} twin;

static bool is_arithmetic(value any) {
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(any);
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
           (opcode == LLVMShl && LLVMIsAConstantInt(LLVMGetOperand(any, 1)));
}

enum { PART_SHAPE = 1, PART_BLOCK = 2, PART_THREAD = 4, PART_OTHER = 8, DEEPEST_PART = 6 };

/* What a number is worked out from. To multiply a thread's number in the grid again may be to hash it. */
static unsigned parts_of(value any, int depth) {
    static const struct {
        const char *name;
        unsigned parts;
    } getters[] = {{"ockl_get_local_id", PART_THREAD},
                   {"ockl_get_group_id", PART_BLOCK},
                   {"ockl_get_global_id", PART_BLOCK | PART_THREAD},
                   {"ockl_get_", PART_SHAPE},
                   {"sreg.tid", PART_THREAD},
                   {"sreg.ctaid", PART_BLOCK},
                   {"sreg.ntid", PART_SHAPE},
                   {"sreg.nctaid", PART_SHAPE}};
    for (size_t i = 0; i < G_N_ELEMENTS(getters); i++) {
        if (strstr(callee_name(any), getters[i].name)) {
            return getters[i].parts;
        }
    }
    const LLVMOpcode opcode = opcode_of(any);
    if (depth == 0 || (opcode != LLVMAdd && opcode != LLVMMul && opcode != LLVMTrunc)) {
        return LLVMIsAConstantInt(any) && upper_bound(any) <= 1024 ? PART_SHAPE : PART_OTHER;
    }
    unsigned parts = 0;
    for (int i = 0; i < LLVMGetNumOperands(any); i++) {
        parts |= parts_of(LLVMGetOperand(any, i), depth - 1);
    }
    return opcode == LLVMMul && parts & PART_BLOCK && parts & PART_THREAD ? PART_OTHER : parts;
}

bool is_thread_number(value any) {
    return (parts_of(any, DEEPEST_PART) & (PART_THREAD | PART_OTHER)) == PART_THREAD;
}

/* As in `a - a / b * b`, which ends the chain as `a % b` does. */
static bool makes_remainder(value division) {
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMGetOperand(division, 0)); use; use = LLVMGetNextUse(use)) {
        value product = opcode_of(LLVMGetUser(use)) == LLVMSub ? LLVMGetOperand(LLVMGetUser(use), 1) : NULL;
        if (product && opcode_of(product) == LLVMMul &&
            (LLVMGetOperand(product, 0) == division || LLVMGetOperand(product, 1) == division)) {
            return true;
        }
    }
    return false;
}

static bool divides_thread_number(value any) {
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(any);
    return (opcode == LLVMUDiv || opcode == LLVMLShr) && is_thread_number(LLVMGetOperand(any, 0)) &&
           !makes_remainder(any);
}

/* The high half of a product is a quotient or a hash, and no page or row. */
static bool keeps_only_high_half(value any) {
    if (!LLVMIsABinaryOperator(any) || width_of(any) != 64 || !LLVMIsAConstantInt(LLVMGetOperand(any, 1)) ||
        opcode_of(LLVMGetOperand(any, 0)) == LLVMMul) {
        return false;
    }
    const LLVMOpcode opcode = opcode_of(any);
    const uint64_t constant = LLVMConstIntGetZExtValue(LLVMGetOperand(any, 1));
    if (opcode == LLVMLShr || opcode == LLVMAShr) {
        return constant == 32;
    }
    return (opcode == LLVMAnd || opcode == LLVMUDiv || opcode == LLVMSDiv) && constant >> 32 & 1 &&
           (uint32_t)constant == 0;
}

/* Code that splits one position into halves may mean any cast for the low half of that one. */
static bool splits_positions(value function) {
    static value asked;
    static bool splits;
    if (function != asked) {
        g_autoptr(GPtrArray) instructions = instructions_of(function);
        asked = function;
        splits = false;
        for (unsigned i = 0; !splits && i < instructions->len; i++) {
            value any = instructions->pdata[i];
            splits = keeps_only_high_half(any) && is_steady(any) && is_users_instruction(any);
        }
    }
    return splits;
}

/* A number that was worked out from the launch and its arguments is neither data nor two packed halves. */
bool is_position(value wide) {
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(wide);
    return (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMSDiv ||
            opcode == LLVMUDiv || opcode == LLVMPHI) &&
           width_of(wide) == 64 && is_steady(wide) && upper_bound(wide) > INT32_MAX && !takes_half(wide) &&
           !splits_positions(LLVMGetBasicBlockParent(LLVMGetInstructionParent(wide)));
}

/* Whether the code asks if a sum has wrapped: by holding it against a term, or after a step of 1 against 0.
 */
static bool tests_carry(value sum) {
    for (LLVMUseRef use = opcode_of(sum) == LLVMAdd ? LLVMGetFirstUse(sum) : NULL; use;
         use = LLVMGetNextUse(use)) {
        value test = LLVMGetUser(use);
        if (!LLVMIsAICmpInst(test) || LLVMGetICmpPredicate(test) >= LLVMIntSGT) {
            continue;
        }
        value other = LLVMGetOperand(test, LLVMGetOperand(test, 0) == sum);
        if (LLVMGetICmpPredicate(test) >= LLVMIntUGT
                ? other == LLVMGetOperand(sum, 0) || other == LLVMGetOperand(sum, 1)
                : LLVMIsNull(other) && LLVMGetOperand(sum, 1) == LLVMConstInt(lower.i32, 1, false)) {
            return true;
        }
    }
    return false;
}

static bool narrows_position(value any) {
    return LLVMIsATruncInst(any) && width_of(any) == 32 && is_position(LLVMGetOperand(any, 0));
}

static bool continues_chain(value any) {
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(any);
    if (width_of(any) == 32) {
        return (is_arithmetic(any) && !tests_carry(any)) || opcode == LLVMPHI || divides_thread_number(any) ||
               narrows_position(any);
    }
    if (width_of(any) == 64) {
        return is_arithmetic(any) || opcode == LLVMPHI ||
               ((opcode == LLVMZExt || opcode == LLVMSExt) && width_of(LLVMGetOperand(any, 0)) == 32);
    }
    return opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast ||
           (opcode == LLVMPHI && LLVMTypeOf(any) == lower.pointer);
}

/* Signed overflow is a finding by itself, so only a chain with unsigned arithmetic needs a twin. */
static bool may_wrap(value any, GHashTable *visited) {
    if (!continues_chain(any) || !g_hash_table_add(visited, any)) {
        return false;
    }
    bool wraps = width_of(any) == 32 && is_arithmetic(any) && opcode_of(any) != LLVMSub && !LLVMGetNSW(any) &&
                 upper_bound(any) > INT32_MAX;
    wraps |= narrows_position(any) || canary_of(any);
    const int followed = divides_thread_number(any) ? 1 : LLVMGetNumOperands(any);
    for (int i = 0; !wraps && i < followed; i++) {
        wraps = may_wrap(LLVMGetOperand(any, i), visited);
    }
    return wraps;
}

static bool needs_twin(value any) {
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    return may_wrap(any, visited);
}

static twin twin_of(function_facts *facts, value any);

/* An operand's twin, for use just before `user`. Where the chain ends, the operand stands for itself. */
static twin operand_twin(function_facts *facts, value operand, value user) {
    value certain = LLVMConstNull(lower.i32);
    if (width_of(operand) == 32 ? continues_chain(operand) : needs_twin(operand)) {
        return twin_of(facts, operand);
    }
    insert_before(user);
    if (width_of(operand) != 32) {
        /* A constant as large as a wrap may be there to make up for one. */
        const bool carries = LLVMIsAConstantInt(operand) && width_of(operand) == 64 &&
                             LLVMConstIntGetSExtValue(operand) >> 32 > 0;
        return (twin){operand, carries ? LLVMConstAllOnes(lower.i32) : certain};
    }
    value exact = LLVMBuildSExt(lower.builder, operand, lower.i64, "");
    value negative = LLVMConstInt(lower.i32, (uint32_t)DOUBT_NEGATIVE, false);
    value doubt = LLVMIsAConstant(operand) ? certain : LLVMBuildAnd(lower.builder, operand, negative, "");
    /* The low half of a larger number is no exact input: it may be there to cancel a wrap. */
    if (LLVMIsATruncInst(operand) && width_of(LLVMGetOperand(operand, 0)) == 64) {
        value lost = LLVMBuildICmp(lower.builder, LLVMIntNE, exact, LLVMGetOperand(operand, 0), "");
        doubt = LLVMBuildOr(lower.builder, doubt, LLVMBuildSExt(lower.builder, lost, lower.i32, ""), "");
    }
    return (twin){exact, doubt};
}

static twin remember(function_facts *facts, value original, twin made) {
    g_hash_table_insert(facts->exact, original, g_memdup2(&made, sizeof made));
    return made;
}

static twin merged_twin(function_facts *facts, value phi) {
    insert_before(phi);
    type held = width_of(phi) ? lower.i64 : lower.pointer;
    const twin made =
        remember(facts, phi,
                 (twin){LLVMBuildPhi(lower.builder, held, ""), LLVMBuildPhi(lower.builder, lower.i32, "")});
    g_autoptr(GHashTable) by_block = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        block from = LLVMGetIncomingBlock(phi, i);
        /* A switch can have several edges to one block, and they must all bring the same value. */
        if (!g_hash_table_contains(by_block, from)) {
            twin first = operand_twin(facts, LLVMGetIncomingValue(phi, i), LLVMGetBasicBlockTerminator(from));
            insert_before(LLVMGetBasicBlockTerminator(from));
            first.exact = convert(first.exact, held);
            g_hash_table_insert(by_block, from, g_memdup2(&first, sizeof first));
        }
        twin *incoming = g_hash_table_lookup(by_block, from);
        LLVMAddIncoming(made.exact, &incoming->exact, &from, 1);
        LLVMAddIncoming(made.doubt, &incoming->doubt, &from, 1);
    }
    return made;
}

/* The divisor stands for itself. One for which the source leaves the result open puts the twin in doubt. */
static twin divided_twin(function_facts *facts, value division) {
    const twin dividend = operand_twin(facts, LLVMGetOperand(division, 0), division);
    insert_before(division);
    value divisor = convert(LLVMGetOperand(division, 1), lower.i64);
    value open = opcode_of(division) == LLVMUDiv
                     ? LLVMBuildIsNull(lower.builder, divisor, "")
                     : LLVMBuildICmp(lower.builder, LLVMIntUGE, divisor, number(32), "");
    divisor = LLVMBuildSelect(lower.builder, open, number(1), divisor, "");
    value doubt = LLVMBuildSExt(lower.builder, open, lower.i32, "");
    return remember(facts, division,
                    (twin){LLVMBuildBinOp(lower.builder, opcode_of(division), dividend.exact, divisor, ""),
                           LLVMBuildOr(lower.builder, dividend.doubt, doubt, "")});
}

static twin twin_of(function_facts *facts, value any) {
    const twin *known = g_hash_table_lookup(facts->exact, any);
    const LLVMOpcode opcode = opcode_of(any);
    if (known) {
        return *known;
    }
    if (opcode == LLVMPHI) {
        return merged_twin(facts, any);
    }
    if (opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMAddrSpaceCast) {
        return operand_twin(facts, LLVMGetOperand(any, 0), any);
    }
    if (opcode == LLVMUDiv || opcode == LLVMLShr) {
        return divided_twin(facts, any);
    }
    if (opcode == LLVMTrunc) {
        const twin wide = operand_twin(facts, LLVMGetOperand(any, 0), any);
        insert_before(any);
        return (twin){wide.exact,
                      call_library("brink_inline_narrowed_doubt", VALUES(wide.doubt, wide.exact))};
    }
    const int count = LLVMGetNumOperands(any);
    g_autofree value *operands = g_new0(value, count);
    g_autofree value *doubts = g_new0(value, count);
    for (int i = 0; i < count; i++) {
        value operand = LLVMGetOperand(any, i);
        const bool names_member = opcode == LLVMGetElementPtr && LLVMIsAConstant(operand);
        const twin part =
            names_member ? (twin){operand, LLVMConstNull(lower.i32)} : operand_twin(facts, operand, any);
        operands[i] = part.exact;
        doubts[i] = part.doubt;
    }
    /* Going round a loop may have made this twin already. */
    known = g_hash_table_lookup(facts->exact, any);
    if (known) {
        return *known;
    }
    insert_before(any);
    twin made = {NULL, LLVMConstNull(lower.i32)};
    if (canary_of(any)) {
        made.doubt =
            call_library("brink_inline_canary_doubt",
                         VALUES(canary_of(any), operands[0], number(is_position(LLVMGetOperand(any, 0))),
                                operands[1], number(is_position(LLVMGetOperand(any, 1)))));
    }
    for (int i = 0; i < count; i++) {
        made.doubt = LLVMBuildOr(lower.builder, made.doubt, doubts[i], "");
    }
    made.exact = opcode == LLVMGetElementPtr
                     ? LLVMBuildGEP2(lower.builder, LLVMGetGEPSourceElementType(any), operands[0],
                                     operands + 1, count - 1, "")
                     : LLVMBuildBinOp(lower.builder, opcode, operands[0], operands[1], "");
    return remember(facts, any, made);
}

void check_exact_address(function_facts *facts, value access, value pointer, uint64_t bytes) {
    if (needs_twin(pointer)) {
        const twin made = twin_of(facts, pointer);
        insert_before(access);
        call_library("brink_inline_exact",
                     VALUES(pointer, made.exact, made.doubt, number(bytes), site_of(access)));
    }
}
