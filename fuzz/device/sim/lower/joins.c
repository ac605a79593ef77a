/* Finds where the ways out of each block meet again: its immediate post-dominator, by the iteration of
 * Cooper, Harvey and Kennedy on the reversed flow graph. */
#include "steady.h"

enum { NOWHERE = -1 };

static int number_of(GHashTable *numbers, block member) {
    return GPOINTER_TO_INT(g_hash_table_lookup(numbers, member)) - 1;
}

/* Lists the blocks that lead to `member`, each after those that lead to it. */
static void list_backward(block member, GHashTable *numbers, GPtrArray *order) {
    if (g_hash_table_contains(numbers, member)) {
        return;
    }
    g_hash_table_insert(numbers, member, NULL);
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(member)); use; use = LLVMGetNextUse(use)) {
        if (LLVMIsAInstruction(LLVMGetUser(use))) {
            list_backward(LLVMGetInstructionParent(LLVMGetUser(use)), numbers, order);
        }
    }
    g_ptr_array_add(order, member);
    g_hash_table_insert(numbers, member, GINT_TO_POINTER((int)order->len));
}

static int first_common(const int *joins, int a, int b) {
    while (a != b) {
        if (a < b) {
            a = joins[a];
        } else {
            b = joins[b];
        }
    }
    return a;
}

/* A way into a loop that nothing leaves counts as a way to the end. */
static int join_of(block member, GHashTable *numbers, const int *joins, int end) {
    value branch = LLVMGetBasicBlockTerminator(member);
    int join = LLVMGetNumSuccessors(branch) ? NOWHERE : end;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        const int number = number_of(numbers, LLVMGetSuccessor(branch, i));
        const int next = number == NOWHERE ? end : number;
        if (joins[next] != NOWHERE) {
            join = join == NOWHERE ? next : first_common(joins, join, next);
        }
    }
    return join;
}

GHashTable *find_joins(value function) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (block each = LLVMGetFirstBasicBlock(function); each; each = LLVMGetNextBasicBlock(each)) {
        if (LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(each)) == 0) {
            list_backward(each, numbers, order);
        }
    }
    const int end = (int)order->len;
    g_autofree int *joins = g_new(int, end + 1);
    for (int i = 0; i <= end; i++) {
        joins[i] = i == end ? end : NOWHERE;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = end - 1; i >= 0; i--) {
            const int join = join_of(order->pdata[i], numbers, joins, end);
            changed |= join != joins[i];
            joins[i] = join;
        }
    }
    GHashTable *found = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < end; i++) {
        if (joins[i] != end) {
            g_hash_table_insert(found, order->pdata[i], order->pdata[joins[i]]);
        }
    }
    return found;
}
