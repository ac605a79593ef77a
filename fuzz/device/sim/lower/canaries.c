/* Gives each 64-bit index computation two 32-bit forms, which the simulator can put in its place. They are
 * real 32-bit code at the same source position, so the passes that check the user's code check them too. */
#include "canaries.h"
#include "steady.h"

#include <llvm-c/DebugInfo.h>

static GArray *operations;  /* wide_operation */
static GHashTable *records; /* by instruction, of those that can be narrowed */

static LLVMOpcode narrow_opcode(canary_operation operation, canary_mode narrowed) {
    static const LLVMOpcode opcodes[][CANARY_TYPES] = {
        [CANARY_ADD] = {LLVMAdd, LLVMAdd},          [CANARY_SUBTRACT] = {LLVMSub, LLVMSub},
        [CANARY_MULTIPLY] = {LLVMMul, LLVMMul},     [CANARY_SHIFT_LEFT] = {LLVMShl, LLVMShl},
        [CANARY_DIVIDE] = {LLVMSDiv, LLVMUDiv},     [CANARY_REMAINDER] = {LLVMSRem, LLVMURem},
        [CANARY_SHIFT_RIGHT] = {LLVMAShr, LLVMLShr}};
    return opcodes[operation][narrowed];
}

/* The checks treat a constant operand apart, so it stays one. */
static value constant_operand(const wide_operation *wide, unsigned index) {
    return LLVMIsAConstantInt(LLVMGetOperand(wide->instruction, index));
}

/* What clang makes of `(int64_t)((int)a * (int)b)`, or of the same with `unsigned`. */
static value build_narrowed(const wide_operation *wide, canary_mode narrowed) {
    value function = LLVMAddFunction(lower.module, "brink_narrowed",
                                     LLVMFunctionType(lower.i64, (type[]){lower.i64, lower.i64}, 2, false));
    LLVMSetLinkage(function, LLVMPrivateLinkage);
    LLVMPositionBuilderAtEnd(lower.builder, LLVMAppendBasicBlockInContext(lower.context, function, ""));
    LLVMSetCurrentDebugLocation2(lower.builder, LLVMInstructionGetDebugLoc(wide->instruction));
    value operands[2];
    for (unsigned i = 0; i < 2; i++) {
        const bool constant = constant_operand(wide, i) && !(i == 1 && constant_operand(wide, 0));
        operands[i] = convert(constant ? constant_operand(wide, i) : LLVMGetParam(function, i), lower.i32);
    }
    const bool is_signed = narrowed == CANARY_AS_INT;
    value result =
        LLVMBuildBinOp(lower.builder, narrow_opcode(wide->operation, narrowed), operands[0], operands[1], "");
    if (is_signed && wide->operation <= CANARY_MULTIPLY) {
        LLVMSetNSW(result, true);
    }
    LLVMBuildRet(lower.builder, LLVMBuildIntCast2(lower.builder, result, lower.i64, is_signed, ""));
    g_autoptr(GPtrArray) instructions = instructions_of(function);
    function_facts facts = {.function = function, .instructions = instructions};
    copy_steadiness(result, wide->instruction);
    check_integers(&facts);
    define_behaviour(&facts);
    return function;
}

/* The instantiations of a template share theirs. */
static value narrowed_form(const wide_operation *wide, canary_mode narrowed) {
    static GHashTable *forms;
    forms = forms ? forms : g_hash_table_new(g_str_hash, g_str_equal);
    if (wide->traits & CANARY_ON_VALUES) {
        return LLVMConstNull(lower.pointer);
    }
    g_autofree char *key =
        g_strdup_printf("%p %p %p %d", (void *)site_of(wide->instruction), (void *)constant_operand(wide, 0),
                        (void *)constant_operand(wide, 1), (int)narrowed);
    value form = g_hash_table_lookup(forms, key);
    if (!form) {
        form = build_narrowed(wide, narrowed);
        g_hash_table_insert(forms, g_steal_pointer(&key), form);
    }
    return form;
}

static value members_of(const wide_operation *wide, value as_int, value as_unsigned) {
    return record(VALUES(site_of(wide->instruction), number(wide->operation), number(wide->traits), as_int,
                         as_unsigned, number(CANARY_ASLEEP), LLVMConstNull(lower.pointer)));
}

void choose_canaries(void) {
    operations = g_array_new(false, false, sizeof(wide_operation));
    records = g_hash_table_new(NULL, NULL);
    for (value function = LLVMGetFirstFunction(lower.module); function;
         function = LLVMGetNextFunction(function)) {
        if (!LLVMIsDeclaration(function) && !is_brinks_code(function)) {
            find_wide_operations(function, operations);
        }
    }
    prove_bounds(operations);
    for (unsigned i = 0; i < operations->len; i++) {
        wide_operation *wide = &g_array_index(operations, wide_operation, i);
        value none = LLVMConstNull(lower.pointer);
        wide->record = private_constant(members_of(wide, none, none));
        LLVMSetGlobalConstant(wide->record, false);
        if (!(wide->traits & CANARY_ON_VALUES)) {
            g_hash_table_insert(records, wide->instruction, wide->record);
        }
    }
}

value canary_of(value instruction) {
    return records ? g_hash_table_lookup(records, instruction) : NULL;
}

static void plant(const wide_operation *wide) {
    LLVMSetInitializer(wide->record, members_of(wide, narrowed_form(wide, CANARY_AS_INT),
                                                narrowed_form(wide, CANARY_AS_UNSIGNED)));
    if (canary_of(wide->instruction)) {
        value exact = wide->instruction;
        insert_after(exact);
        value chosen = call_library("brink_inline_canary", VALUES(wide->record, LLVMGetOperand(exact, 0),
                                                                  LLVMGetOperand(exact, 1), number(0)));
        LLVMReplaceAllUsesWith(exact, chosen);
        LLVMSetOperand(chosen, 3, exact);
    }
}

void plant_canaries(const char *unit) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (unsigned i = 0; i < operations->len; i++) {
        plant(&g_array_index(operations, wide_operation, i));
        g_ptr_array_add(rows, g_array_index(operations, wide_operation, i).record);
    }
    g_ptr_array_add(rows, LLVMConstNull(lower.pointer));
    g_autofree char *name = g_strconcat(unit, (const char *[])CANARY_TABLE_ENDINGS[lower.device], NULL);
    value exported = table(rows);
    LLVMSetLinkage(exported, LLVMExternalLinkage);
    LLVMSetValueName(exported, name);
}
