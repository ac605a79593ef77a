/* Proves that an operation's numbers fit an int, whatever the case. A copy of the module asks that of each
 * number, and is optimized: a question that LLVM answers with a constant has been proven. */
#include "canaries.h"

#include <llvm-c/DebugInfo.h>

/* A function that the optimizer must call, with its own argument, but that changes nothing in the module. */
static value add_question(LLVMModuleRef copy, unsigned index) {
    enum { ONLY_INACCESSIBLE_MEMORY = 3 << 2 };
    static const char *const attributes[] = {"memory", "nounwind", "willreturn", "nomerge"};
    g_autofree char *name = g_strdup_printf("brink_question_%u", index);
    value question = LLVMAddFunction(copy, name, LLVMFunctionType(lower.nothing, &lower.i1, 1, false));
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++) {
        LLVMAddAttributeAtIndex(question, LLVMAttributeFunctionIndex,
                                LLVMCreateEnumAttribute(lower.context, attribute_kind(attributes[i]),
                                                        i == 0 ? ONLY_INACCESSIBLE_MEMORY : 0));
    }
    return question;
}

static void ask(value question, value operation) {
    const value numbers[] = {LLVMGetOperand(operation, 0), LLVMGetOperand(operation, 1), operation};
    insert_after(operation);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        value raised = LLVMBuildAdd(lower.builder, numbers[i], number(UINT64_C(1) << 31), "");
        call_function(question,
                      VALUES(LLVMBuildICmp(lower.builder, LLVMIntULE, raised, number(UINT32_MAX), "")));
    }
}

/* The optimizer does not know how large a block can be. */
static void state_bound(LLVMModuleRef copy, value call) {
    enum { MOST_THREADS = 1024 };
    static const char name[] = "llvm.assume";
    if (LLVMIsACallInst(call) && width_of(call) >= 32 && upper_bound(call) <= MOST_THREADS) {
        insert_after(call);
        value most = LLVMConstInt(LLVMTypeOf(call), MOST_THREADS, false);
        call_function(
            LLVMGetIntrinsicDeclaration(copy, LLVMLookupIntrinsicID(name, sizeof name - 1), NULL, 0),
            VALUES(LLVMBuildICmp(lower.builder, LLVMIntULE, call, most, "")));
    }
}

static bool is_answered(LLVMModuleRef copy, unsigned index) {
    g_autofree char *name = g_strdup_printf("brink_question_%u", index);
    value question = LLVMGetNamedFunction(copy, name);
    for (LLVMUseRef use = question ? LLVMGetFirstUse(question) : NULL; use; use = LLVMGetNextUse(use)) {
        if (LLVMGetOperand(LLVMGetUser(use), 0) != LLVMConstAllOnes(lower.i1)) {
            return false;
        }
    }
    return true;
}

void prove_bounds(GArray *found) {
    wide_operation *operations = (wide_operation *)found->data;
    LLVMModuleRef copy = LLVMCloneModule(lower.module);
    unsigned next = 0;
    for (value function = LLVMGetFirstFunction(lower.module), twin = LLVMGetFirstFunction(copy); function;
         function = LLVMGetNextFunction(function), twin = LLVMGetNextFunction(twin)) {
        g_autoptr(GPtrArray) originals = instructions_of(function);
        g_autoptr(GPtrArray) copies = instructions_of(twin);
        for (unsigned i = 0; i < originals->len; i++) {
            if (next < found->len && operations[next].instruction == originals->pdata[i]) {
                ask(add_question(copy, next++), copies->pdata[i]);
            }
            state_bound(copy, copies->pdata[i]);
        }
    }
    g_assert(next == found->len);
    LLVMSetCurrentDebugLocation2(lower.builder, NULL);
    LLVMStripModuleDebugInfo(copy);
    run_passes(copy,
               "cgscc(inline),globaldce,function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,"
               "simplifycfg,sccp,correlated-propagation,loop(loop-rotate,indvars),"
               "correlated-propagation,instcombine<no-verify-fixpoint>)");
    for (unsigned i = 0; i < found->len; i++) {
        operations[i].traits |= is_answered(copy, i) ? CANARY_FITS : 0;
    }
    LLVMDisposeModule(copy);
}
