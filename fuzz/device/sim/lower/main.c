/* brink-lower device|host INPUT OUTPUT LIBRARY ARCH UNIT [canary]
 * LIBRARY is the bitcode of inline/, and UNIT the symbol by which the two halves of one source file meet.
 * The host half also leaves options for the linker in OUTPUT.link, which serve again after the link:
 * brink-lower weaken MODULE OUTPUT.link... */
#include "canaries.h"
#include "line_table.h"
#include "steady.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>

static _Noreturn void give_up(const char *what, const char *why) {
    g_printerr("brink-lower: %s: %s\n", what, why);
    exit(1);
}

static LLVMModuleRef read_module(const char *path) {
    LLVMMemoryBufferRef contents = NULL;
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &contents, &message) ||
        LLVMParseBitcodeInContext2(lower.context, contents, &module)) {
        give_up(path, message ? message : "not bitcode of this LLVM version");
    }
    return module;
}

void run_passes(LLVMModuleRef module, const char *passes) {
    LLVMErrorRef error = LLVMRunPasses(module, passes, NULL, LLVMCreatePassBuilderOptions());
    if (error) {
        give_up(passes, LLVMGetErrorMessage(error));
    }
}

/* Marks the blocks that a branch chooses between, by their place in the source. */
static void add_coverage(const function_facts *facts) {
    EACH_INSTRUCTION(facts, branch) {
        const bool chooses = LLVMIsABranchInst(branch) || LLVMIsASwitchInst(branch);
        for (unsigned i = 0; chooses && LLVMGetNumSuccessors(branch) > 1 && i < LLVMGetNumSuccessors(branch);
             i++) {
            value first = LLVMGetFirstInstruction(LLVMGetSuccessor(branch, i));
            if (LLVMIsAPHINode(first)) {
                insert_after(first);
            } else {
                insert_before(first);
            }
            call_library("brink_inline_cover", VALUES(number((place_hash(branch) + i) % COVERAGE_BYTES)));
        }
    }
}

static function_facts *lower_function(value function) {
    function_facts *facts = g_new0(function_facts, 1);
    facts->function = function;
    facts->wave_blocks = g_hash_table_new(NULL, NULL);
    facts->shared = g_hash_table_new(NULL, NULL);
    facts->exact = g_hash_table_new(NULL, NULL);
    if (lower.device) {
        settle_function(facts);
    }
    facts->instructions = instructions_of(function);
    facts->loops = find_loops(function);
    if (is_kernel(function)) {
        mark_steady(facts);
    }
    check_integers(facts);
    if (!is_system_code(function)) {
        check_loops(facts);
        add_coverage(facts);
    }
    mark_lines(facts);
    if (lower.device) {
        check_accesses(facts);
        bind_device_calls(facts);
        reconverge_loops(facts);
    } else {
        watch_host_function(facts);
    }
    define_behaviour(facts);
    remove_replaced();
    return facts;
}

/* A thread sees one block number and one launch all its life, so those need loading only once. */
static void mark_constant_loads(value function) {
    static const char *const getters[] = {"_get_group_id", "_get_local_size", "_get_num_groups",
                                          "_sreg_ctaid",   "_sreg_ntid",      "_sreg_nctaid"};
    static const char kind[] = "invariant.load";
    for (size_t i = 0; i < G_N_ELEMENTS(getters); i++) {
        g_autoptr(GPtrArray) body = strstr(name_of(function), getters[i]) ? instructions_of(function) : NULL;
        for (unsigned j = 0; body && j < body->len; j++) {
            if (LLVMIsALoadInst(body->pdata[j])) {
                LLVMSetMetadata(
                    body->pdata[j], LLVMGetMDKindIDInContext(lower.context, kind, sizeof kind - 1),
                    LLVMMetadataAsValue(lower.context, LLVMMDNodeInContext2(lower.context, NULL, 0)));
            }
        }
    }
}

static void link_library(void) {
    LLVMDeleteGlobal(LLVMGetNamedGlobal(lower.library, "brink_inline_slow_paths"));
    for (value function = LLVMGetFirstFunction(lower.library); function;
         function = LLVMGetNextFunction(function)) {
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage) {
            mark_constant_loads(function);
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
            LLVMSetVisibility(function, LLVMHiddenVisibility);
            LLVMAddAttributeAtIndex(
                function, LLVMAttributeFunctionIndex,
                LLVMCreateEnumAttribute(lower.context, attribute_kind("alwaysinline"), 0));
        }
    }
    if (LLVMLinkModules2(lower.module, lower.library)) {
        give_up("linking", "the simulator's library does not fit this module");
    }
}

int main(int count, char **words) {
    if (count > 2 && g_str_equal(words[1], "weaken")) {
        GError *error = NULL;
        if (!weaken_module(words[2], words + 3, &error)) {
            give_up(words[2], error->message);
        }
        return 0;
    }
    const bool canary = count == 8 && g_str_equal(words[7], "canary");
    if (count != 7 + canary) {
        give_up("usage", "brink-lower device|host INPUT OUTPUT LIBRARY ARCH UNIT [canary]");
    }
    LLVMContextRef context = LLVMContextCreate();
    lower = (lowering){.device = g_str_equal(words[1], "device"),
                       .nvidia = g_str_has_prefix(words[5], "sm_"),
                       .context = context,
                       .builder = LLVMCreateBuilderInContext(context),
                       .i1 = LLVMInt1TypeInContext(context),
                       .i8 = LLVMInt8TypeInContext(context),
                       .i32 = LLVMInt32TypeInContext(context),
                       .i64 = LLVMInt64TypeInContext(context),
                       .pointer = LLVMPointerTypeInContext(context, 0),
                       .nothing = LLVMVoidTypeInContext(context)};
    lower.module = read_module(words[2]);
    lower.library = read_module(words[4]);

    note_assignments();

    /* None of these passes moves an operation to where the source would not have done it. */
    if (lower.device) {
        retarget_module();
        run_passes(lower.module, "function(sroa<preserve-cfg>),always-inline,globaldce");
    }
    run_passes(lower.module, "function(sroa<preserve-cfg>,adce,break-crit-edges)");
    LLVMSetTarget(lower.module, LLVMGetTarget(lower.library));
    LLVMSetDataLayout(lower.module, LLVMGetDataLayoutStr(lower.library));
    lower.layout = LLVMGetModuleDataLayout(lower.module);
    if (canary) {
        choose_canaries();
    }

    note_symbols();
    g_autoptr(GPtrArray) all_facts = g_ptr_array_new();
    for (value function = LLVMGetFirstFunction(lower.module); function;
         function = LLVMGetNextFunction(function)) {
        forget_processor(function);
        if (!LLVMIsDeclaration(function) && (lower.device || !is_brinks_code(function))) {
            g_ptr_array_add(all_facts, lower_function(function));
        } else if (!LLVMIsDeclaration(function) && is_users_reference(function)) {
            count_rounds(function);
        }
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("noprofile"));
    }
    if (canary) {
        plant_canaries(words[6]);
    }
    if (lower.device) {
        LLVMSetCurrentDebugLocation2(lower.builder, NULL);
        describe_unit(all_facts, words[5], words[6]);
    } else {
        g_autofree char *options = bind_host_module(words[6]);
        g_autofree char *path = g_strconcat(words[3], ".link", NULL);
        if (!g_file_set_contents_full(path, options, -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL)) {
            give_up(path, "cannot be written");
        }
    }
    describe_lines(words[6]);
    LLVMStripModuleDebugInfo(lower.module);
    link_library();
    char *message = NULL;
    if (LLVMVerifyModule(lower.module, LLVMReturnStatusAction, &message)) {
        give_up("this is a bug in brink", message);
    }
    if (lower.device) {
        run_passes(lower.module, "function(lower-atomic),globaldce");
    }
    if (LLVMWriteBitcodeToFile(lower.module, words[3])) {
        give_up(words[3], "cannot be written");
    }
    return 0;
}
