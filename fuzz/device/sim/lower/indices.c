/* Tells a function's 64-bit index computations from its arithmetic on tensor values. A number is a value if
 * it comes from device memory or a float, and never becomes part of an address. */
#include "canaries.h"

/* How far a chain of uses or operands is followed. */
enum { DEPTH = 4 };

typedef struct {
    GPtrArray *instructions;
    GHashTable *addressing; /* integers that reach an address, and the local variables that they come from */
    GHashTable *values;     /* likewise, with the local variables that they are stored in */
} flows;

static bool operation_of(value instruction, canary_operation *operation) {
    static const struct {
        LLVMOpcode opcode;
        canary_operation operation;
    } known[] = {{LLVMAdd, CANARY_ADD},         {LLVMSub, CANARY_SUBTRACT},   {LLVMMul, CANARY_MULTIPLY},
                 {LLVMShl, CANARY_SHIFT_LEFT},  {LLVMSDiv, CANARY_DIVIDE},    {LLVMUDiv, CANARY_DIVIDE},
                 {LLVMSRem, CANARY_REMAINDER},  {LLVMURem, CANARY_REMAINDER}, {LLVMAShr, CANARY_SHIFT_RIGHT},
                 {LLVMLShr, CANARY_SHIFT_RIGHT}};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (known[i].opcode == opcode_of(instruction)) {
            *operation = known[i].operation;
            return true;
        }
    }
    return false;
}

/* The variable that a load or store touches, or NULL if it is no local one. */
static value local_of(value instruction) {
    value pointer = accessed_pointer(instruction);
    const root found = pointer ? root_of(pointer) : (root){ROOT_NONE, NULL};
    return found.kind == ROOT_LOCAL ? found.object : NULL;
}

/* Whether the result is made from that operand's number, and not merely chosen by it. */
static bool passes_on(value instruction, int operand) {
    if (LLVMIsASelectInst(instruction)) {
        return operand > 0;
    }
    return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) ||
           LLVMIsAPHINode(instruction) || LLVMIsAIntrinsicInst(instruction) ||
           LLVMIsAExtractValueInst(instruction) || LLVMIsAInsertValueInst(instruction) ||
           LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction);
}

/* As a digit of a key does, which makes an address without making the key an index. */
static bool takes_digit(value instruction) {
    const LLVMOpcode opcode = opcode_of(instruction);
    value modulus = opcode == LLVMAnd || opcode == LLVMURem ? LLVMGetOperand(instruction, 1) : NULL;
    return modulus && LLVMIsAConstantInt(modulus) && upper_bound(modulus) <= INT32_MAX;
}

static void note_addressing(const flows *known, value instruction) {
    const bool addresses = g_hash_table_contains(known->addressing, instruction);
    const bool offsets = LLVMIsAGetElementPtrInst(instruction) || LLVMIsAIntToPtrInst(instruction);
    value local = local_of(instruction);
    if (local && addresses) {
        g_hash_table_add(known->addressing, local);
    }
    const bool fills =
        local && LLVMIsAStoreInst(instruction) && g_hash_table_contains(known->addressing, local);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        value operand = LLVMGetOperand(instruction, i);
        if (width_of(operand) &&
            (offsets || fills || (addresses && passes_on(instruction, i) && !takes_digit(instruction)))) {
            g_hash_table_add(known->addressing, operand);
        }
    }
}

/* Host code cannot read a tensor in device memory, and a planner's tensors hold sizes. */
static bool brings_value(value instruction) {
    value pointer = accessed_pointer(instruction);
    const char *callee = callee_name(instruction);
    const LLVMOpcode opcode = opcode_of(instruction);
    const bool lane_mask = strstr(callee, "ballot") || strstr(callee, "amdgcn.icmp");
    return lower.device &&
           (lane_mask || opcode == LLVMFPToSI || opcode == LLVMFPToUI || opcode == LLVMBitCast ||
            (pointer && !local_of(instruction) && root_of(pointer).kind != ROOT_CONSTANT));
}

static void note_values(const flows *known, value instruction) {
    value local = local_of(instruction);
    if (LLVMIsAStoreInst(instruction)) {
        if (local && g_hash_table_contains(known->values, LLVMGetOperand(instruction, 0))) {
            g_hash_table_add(known->values, local);
        }
        return;
    }
    bool is_value = brings_value(instruction) || (local && g_hash_table_contains(known->values, local));
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        is_value |=
            passes_on(instruction, i) && g_hash_table_contains(known->values, LLVMGetOperand(instruction, i));
    }
    if (is_value && LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMPointerTypeKind &&
        !g_hash_table_contains(known->addressing, instruction)) {
        g_hash_table_add(known->values, instruction);
    }
}

static void spread(const flows *known, GHashTable *growing, void (*note)(const flows *, value), bool back) {
    const unsigned count = known->instructions->len;
    for (unsigned before = UINT_MAX; before != g_hash_table_size(growing);) {
        before = g_hash_table_size(growing);
        for (unsigned i = 0; i < count; i++) {
            note(known, known->instructions->pdata[back ? count - 1 - i : i]);
        }
    }
}

/* A pointer that is held as a number. The difference of two is none. */
static bool is_pointer(value integer, int depth) {
    const LLVMOpcode opcode = opcode_of(integer);
    if (depth > 0 && (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMAnd || opcode == LLVMOr)) {
        return is_pointer(LLVMGetOperand(integer, 0), depth - 1) !=
               is_pointer(LLVMGetOperand(integer, 1), depth - 1);
    }
    return opcode == LLVMPtrToInt;
}

/* A constant or a shift that 32-bit code could not have. */
static bool needs_64_bits(value operand, bool is_distance) {
    const int64_t constant = LLVMIsAConstantInt(operand) ? LLVMConstIntGetSExtValue(operand) : 0;
    return constant < INT32_MIN || constant > (is_distance ? 31 : UINT32_MAX);
}

typedef enum { USE_ENDS_WELL, USE_GOES_ON, USE_ENDS_BADLY } use_kind;

/* Whether every chain of uses ends well, as `judge` sees it. */
static bool all_uses(value used, use_kind (*judge)(const flows *, value user), const flows *known,
                     int depth) {
    for (LLVMUseRef use = LLVMGetFirstUse(used); use; use = LLVMGetNextUse(use)) {
        const use_kind kind = judge(known, LLVMGetUser(use));
        if (kind == USE_ENDS_BADLY ||
            (kind == USE_GOES_ON && (depth == 0 || !all_uses(LLVMGetUser(use), judge, known, depth - 1)))) {
            return false;
        }
    }
    return true;
}

static use_kind keeps_low_bits(const flows *known, value user) {
    (void)known;
    const LLVMOpcode opcode = opcode_of(user);
    if ((opcode == LLVMTrunc && width_of(user) <= 32) || (opcode == LLVMAnd && takes_digit(user))) {
        return USE_ENDS_WELL;
    }
    const bool carries_up = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul;
    return carries_up || opcode == LLVMPHI || opcode == LLVMSelect ? USE_GOES_ON : USE_ENDS_BADLY;
}

static use_kind compares(const flows *known, value user) {
    (void)known;
    return LLVMIsAICmpInst(user) ? USE_ENDS_WELL : passes_on(user, 1) ? USE_GOES_ON : USE_ENDS_BADLY;
}

static use_kind masks_value(const flows *known, value user) {
    const LLVMOpcode opcode = opcode_of(user);
    const bool bitwise = opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor;
    return bitwise && g_hash_table_contains(known->values, user) ? USE_ENDS_WELL
           : LLVMIsABinaryOperator(user)                         ? USE_GOES_ON
                                                                 : USE_ENDS_BADLY;
}

static use_kind tests_for_zero(const flows *known, value user) {
    (void)known;
    const bool tests = LLVMIsAICmpInst(user) && LLVMGetICmpPredicate(user) <= LLVMIntNE;
    return tests && LLVMGetOperand(user, 1) == number(0) ? USE_ENDS_WELL : USE_ENDS_BADLY;
}

/* Whether the low halves of the operands decide all that becomes of the result. */
static bool needs_low_bits_only(const flows *known, value instruction, canary_operation operation) {
    value right = LLVMGetOperand(instruction, 1);
    const uint64_t divisor = LLVMIsAConstantInt(right) ? LLVMConstIntGetZExtValue(right) : 0;
    if (operation == CANARY_REMAINDER) {
        return __builtin_popcountll(divisor) == 1 && all_uses(instruction, tests_for_zero, known, 0);
    }
    return operation <= CANARY_MULTIPLY && all_uses(instruction, keeps_low_bits, known, DEPTH);
}

static uint64_t traits_of(const flows *known, value instruction, canary_operation operation) {
    const bool shifts = operation == CANARY_SHIFT_LEFT || operation == CANARY_SHIFT_RIGHT;
    bool on_values = is_hashed(instruction, DEPTH) || all_uses(instruction, masks_value, known, DEPTH);
    for (int i = 0; i < 2; i++) {
        value operand = LLVMGetOperand(instruction, i);
        on_values |= g_hash_table_contains(known->values, operand) || is_pointer(operand, DEPTH) ||
                     needs_64_bits(operand, shifts && i == 1);
    }
    return on_values ? CANARY_ON_VALUES
                     : (needs_low_bits_only(known, instruction, operation) ? CANARY_ONLY_LOW_BITS : 0) |
                           (all_uses(instruction, compares, known, DEPTH) ? CANARY_ONLY_COMPARED : 0);
}

void find_wide_operations(value function, GArray *found) {
    g_autoptr(GPtrArray) instructions = instructions_of(function);
    g_autoptr(GHashTable) addressing = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    const flows known = {instructions, addressing, values};
    spread(&known, addressing, note_addressing, true);
    spread(&known, values, note_values, false);
    EACH_INSTRUCTION(&known, instruction) {
        wide_operation made = {.instruction = instruction};
        if (width_of(instruction) == 64 && operation_of(instruction, &made.operation) &&
            is_users_instruction(instruction)) {
            made.traits = traits_of(&known, instruction, made.operation);
            g_array_append_val(found, made);
        }
    }
}
