/* Spreads a taint from each read of device memory: through operands, through shared and local variables as
 * wholes, and to all that a tainted branch decides. What it does not reach is steady. A ticket brings no
 * taint, since the simulator keeps track of how far it can trust each one. */
#include "steady.h"

static const char steady_mark[] = "brink.steady";
static const char steady_store_mark[] = "brink.steady.store";

typedef struct {
    GHashTable *joins;
    GHashTable *objects;   /* the variable that a pointer points into, or NULL; filled as it is asked for */
    GHashTable *tainted;   /* values; blocks, of which it is open whether they run; and branches */
    GHashTable *spoiled;   /* variables that may hold a tainted value */
    GHashTable *unordered; /* blocks that come after a barrier in a tainted one */
} taints;

static unsigned mark_kind(const char *mark) {
    return LLVMGetMDKindIDInContext(lower.context, mark, (unsigned)strlen(mark));
}

static void set_mark(value instruction, const char *mark) {
    LLVMSetMetadata(instruction, mark_kind(mark),
                    LLVMMetadataAsValue(lower.context, LLVMMDNodeInContext2(lower.context, NULL, 0)));
}

bool is_steady(value instruction) {
    return LLVMIsAInstruction(instruction) && LLVMGetMetadata(instruction, mark_kind(steady_mark));
}

bool stores_steadily(value store) {
    return LLVMGetMetadata(store, mark_kind(steady_store_mark)) != NULL;
}

void copy_steadiness(value made, value model) {
    if (is_steady(model)) {
        set_mark(made, steady_mark);
    }
}

/* NULL for device memory, and for what is no pointer. */
static value object_of(const taints *known, value any) {
    void *object = NULL;
    if ((LLVMGetTypeKind(LLVMTypeOf(any)) == LLVMPointerTypeKind || LLVMIsAConstantExpr(any)) &&
        !g_hash_table_lookup_extended(known->objects, any, NULL, &object)) {
        const root found = root_of(any);
        object = is_object(found) ? found.object : NULL;
        g_hash_table_insert(known->objects, any, object);
    }
    return object;
}

static bool is_tainted(const taints *known, void *any) {
    return g_hash_table_contains(known->tainted, any);
}

static bool is_ticket(const taints *known, value instruction) {
    return LLVMIsAAtomicRMWInst(instruction) && LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpAdd &&
           LLVMGetFirstUse(instruction) && !object_of(known, LLVMGetOperand(instruction, 0));
}

/* The pointers that an instruction reads and writes through, or NULL. */
static value read_through(value instruction) {
    return LLVMIsAMemIntrinsic(instruction) && !LLVMIsAMemSetInst(instruction)
               ? LLVMGetOperand(instruction, 1)
           : LLVMIsAStoreInst(instruction) ? NULL
                                           : accessed_pointer(instruction);
}

static value written_through(value instruction) {
    return LLVMIsAMemIntrinsic(instruction) ? LLVMGetOperand(instruction, 0)
           : LLVMIsALoadInst(instruction)   ? NULL
                                            : accessed_pointer(instruction);
}

/* A variable whose address goes where root_of loses it may be written by any store. */
static void spoil_escaping(const taints *known, value instruction) {
    for (int i = 0; i < LLVMGetNumOperands(instruction) && !LLVMIsAICmpInst(instruction); i++) {
        value object = object_of(known, LLVMGetOperand(instruction, i));
        const bool accesses = LLVMIsAMemIntrinsic(instruction) ||
                              (accessed_pointer(instruction) && i == (LLVMIsAStoreInst(instruction) != NULL));
        if (object && !accesses && object_of(known, instruction) != object) {
            g_hash_table_add(known->spoiled, object);
        }
    }
}

/* Taints the blocks from `member` up to `join`, which may be NULL. */
static void taint_ways(const taints *known, block member, block join, GHashTable *visited) {
    if (member == join || !g_hash_table_add(visited, member)) {
        return;
    }
    g_hash_table_add(known->tainted, member);
    value branch = LLVMGetBasicBlockTerminator(member);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        taint_ways(known, LLVMGetSuccessor(branch, i), join, visited);
    }
}

static void taint_branch(const taints *known, value branch) {
    block from = LLVMGetInstructionParent(branch);
    block join = g_hash_table_lookup(known->joins, from);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        taint_ways(known, LLVMGetSuccessor(branch, i), join, visited);
    }
    for (value phi = join ? LLVMGetFirstInstruction(join) : NULL; phi && LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        g_hash_table_add(known->tainted, phi);
    }
}

static bool is_barrier(value instruction) {
    const char *callee = callee_name(instruction);
    return strstr(callee, "barrier") || strstr(callee, "wgred") || strstr(callee, "syncwarp") ||
           strstr(callee, "grid_sync");
}

static bool may_ask_other_threads(value instruction) {
    const char *callee = callee_name(instruction);
    const bool portable =
        g_str_has_prefix(callee, "llvm.") && !strstr(callee, "amdgcn") && !strstr(callee, "nvvm");
    return LLVMIsACallInst(instruction) && !portable && !strstr(callee, "ockl_get_") &&
           !strstr(callee, ".sreg.") && !strstr(callee, "amdgcn.work");
}

/* Once it is open whether threads have waited for each other, so is all that they hand each other later. */
static void taint_hand_overs(const taints *known, block member) {
    if (!g_hash_table_add(known->unordered, member)) {
        return;
    }
    for (value at = LLVMGetFirstInstruction(member); at; at = LLVMGetNextInstruction(at)) {
        const value pointers[] = {read_through(at), written_through(at)};
        for (size_t i = 0; i < G_N_ELEMENTS(pointers); i++) {
            if (pointers[i] && root_of(pointers[i]).kind == ROOT_SHARED) {
                g_hash_table_add(known->spoiled, object_of(known, pointers[i]));
            }
        }
    }
    value branch = LLVMGetBasicBlockTerminator(member);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        taint_hand_overs(known, LLVMGetSuccessor(branch, i));
    }
}

/* A function of the runtime can reach memory only through a pointer that it is given. */
static bool reads_unknown(const taints *known, value instruction) {
    value pointer = read_through(instruction);
    if (pointer) {
        value object = object_of(known, pointer);
        return object ? g_hash_table_contains(known->spoiled, object) : !is_ticket(known, instruction);
    }
    bool given_pointer = false;
    for (unsigned i = 0; LLVMIsACallInst(instruction) && i < LLVMGetNumArgOperands(instruction); i++) {
        given_pointer |= LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(instruction, i))) == LLVMPointerTypeKind;
    }
    return given_pointer && !LLVMIsAMemSetInst(instruction);
}

static void spread_to(const taints *known, value instruction) {
    block parent = LLVMGetInstructionParent(instruction);
    if (is_tainted(known, parent) && is_barrier(instruction)) {
        taint_hand_overs(known, parent);
    }
    bool tainted = is_tainted(known, instruction) || is_tainted(known, parent) ||
                   reads_unknown(known, instruction) ||
                   (g_hash_table_contains(known->unordered, parent) && may_ask_other_threads(instruction));
    for (int i = 0; !tainted && i < LLVMGetNumOperands(instruction); i++) {
        value operand = LLVMGetOperand(instruction, i);
        tainted = !LLVMValueIsBasicBlock(operand) && is_tainted(known, operand);
    }
    if (!tainted || !g_hash_table_add(known->tainted, instruction)) {
        return;
    }
    value pointer = written_through(instruction);
    if (pointer && object_of(known, pointer)) {
        g_hash_table_add(known->spoiled, object_of(known, pointer));
    }
    /* A branch in a tainted block leads nowhere that the branch which tainted the block does not. */
    if (LLVMIsATerminatorInst(instruction) && !is_tainted(known, parent)) {
        taint_branch(known, instruction);
    }
}

static bool has_steady_operands(const taints *known, value instruction) {
    value read = read_through(instruction);
    value written = written_through(instruction);
    if (!read && !written) {
        return !is_tainted(known, instruction);
    }
    return !is_tainted(known, LLVMGetInstructionParent(instruction)) && !is_tainted(known, read) &&
           !is_tainted(known, written) &&
           !(LLVMIsAMemIntrinsic(instruction) && is_tainted(known, LLVMGetOperand(instruction, 2)));
}

/* Whether a thread that goes on from `at` meets its block before it can write to device memory. */
static bool waits_before_writing(const taints *known, value at, GHashTable *visited) {
    for (; !strstr(callee_name(at), "barrier"); at = LLVMGetNextInstruction(at)) {
        if (written_through(at) && !object_of(known, written_through(at))) {
            return false;
        }
        if (LLVMIsATerminatorInst(at)) {
            bool waits = true;
            for (unsigned i = 0; waits && i < LLVMGetNumSuccessors(at); i++) {
                block next = LLVMGetSuccessor(at, i);
                waits = !g_hash_table_add(visited, next) ||
                        waits_before_writing(known, LLVMGetFirstInstruction(next), visited);
            }
            return waits;
        }
    }
    return true;
}

/* Blocks that never ask for their own number all do the same until they have their tickets. A few say
 * nothing of a counter that starts over at a limit. */
static bool has_alike_blocks(const taints *known, const function_facts *facts) {
    value ticket = NULL;
    EACH_INSTRUCTION(facts, instruction) {
        const char *callee = callee_name(instruction);
        const bool starts_over = LLVMIsAAtomicRMWInst(instruction) &&
                                 LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpUIncWrap;
        if (starts_over || strstr(callee, "group_id") || strstr(callee, "group.id") ||
            strstr(callee, "global_id") || strstr(callee, "sreg.ctaid") ||
            (ticket && is_ticket(known, instruction))) {
            return false;
        }
        ticket = is_ticket(known, instruction) ? instruction : ticket;
    }
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    return ticket && !is_tainted(known, ticket) && !in_any_loop(facts, ticket) &&
           waits_before_writing(known, LLVMGetNextInstruction(ticket), visited);
}

/* A function that was not inlined could write to any variable, or end the thread. */
static bool calls_own_code(value instruction) {
    value callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
    return callee && !LLVMIsAInlineAsm(callee) && !(LLVMIsAFunction(callee) && LLVMIsDeclaration(callee));
}

void mark_steady(function_facts *facts) {
    g_autoptr(GHashTable) joins = find_joins(facts->function);
    g_autoptr(GHashTable) objects = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tainted = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) spoiled = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) unordered = g_hash_table_new(NULL, NULL);
    const taints known = {joins, objects, tainted, spoiled, unordered};
    EACH_INSTRUCTION(facts, instruction) {
        if (calls_own_code(instruction)) {
            return;
        }
        spoil_escaping(&known, instruction);
    }
    for (unsigned before = UINT_MAX; before != g_hash_table_size(tainted) + g_hash_table_size(unordered);) {
        before = g_hash_table_size(tainted) + g_hash_table_size(unordered);
        EACH_INSTRUCTION(facts, instruction) {
            spread_to(&known, instruction);
        }
    }
    EACH_INSTRUCTION(facts, instruction) {
        value pointer = written_through(instruction);
        if (has_steady_operands(&known, instruction)) {
            set_mark(instruction, steady_mark);
        }
        if (pointer && object_of(&known, pointer) &&
            !g_hash_table_contains(spoiled, object_of(&known, pointer))) {
            set_mark(instruction, steady_store_mark);
        }
    }
    facts->flags |= has_alike_blocks(&known, facts) ? KERNEL_ALIKE : 0;
}
