/* Watches two ways in which an index goes wrong with no integer wrapping: it is held in a float, or is
 * divided by multiplying. Correct code does both, so what is seen here only explains a symptom that nothing
 * else does.
 */
#include "steady.h"
#include "watches.h"

enum { MOST_FOLLOWED = 64, DEEPEST_QUOTIENT = 6 };

static bool is_float(value any) {
    const LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(any));
    return kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind || kind == LLVMFloatTypeKind ||
           kind == LLVMDoubleTypeKind;
}

static unsigned bits_of(value any) {
    return is_float(any) ? (unsigned)LLVMSizeOfTypeInBits(lower.layout, LLVMTypeOf(any)) : width_of(any);
}

static bool makes_integer(value user, value from) {
    return opcode_of(user) == LLVMFPToSI || opcode_of(user) == LLVMFPToUI ||
           (opcode_of(user) == LLVMCall && is_float(from) && width_of(user) >= 32);
}

/* The narrowest type on the way from a conversion back to an integer, or 0 if there is no such way. A 16-bit
 * float may travel as its bits. */
static unsigned narrowest_on_way_back(value from, GHashTable *visited) {
    unsigned narrowest = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(from); use && !narrowest; use = LLVMGetNextUse(use)) {
        value user = LLVMGetUser(use);
        if (makes_integer(user, from)) {
            narrowest = bits_of(from);
        } else if (bits_of(user) >= 16 && g_hash_table_size(visited) < MOST_FOLLOWED &&
                   g_hash_table_add(visited, user)) {
            narrowest = MIN(narrowest_on_way_back(user, visited), bits_of(from));
        }
    }
    return narrowest;
}

/* Whether a number goes into 16 bits as it is, where software may do the rounding on its bits. */
static bool is_only_shortened(value from, GHashTable *visited) {
    bool shortened = bits_of(from) == 16;
    for (LLVMUseRef use = LLVMGetFirstUse(from); use && !shortened; use = LLVMGetNextUse(use)) {
        value user = LLVMGetUser(use);
        const bool passes =
            LLVMIsACastInst(user) || LLVMIsAPHINode(user) || (!is_float(from) && width_of(user));
        shortened = passes && bits_of(user) >= 16 && g_hash_table_size(visited) < MOST_FOLLOWED &&
                    g_hash_table_add(visited, user) && is_only_shortened(user, visited);
    }
    return shortened;
}

/* A loop's counter or a thread's number that is kept in a 16-bit float is an index even with no way back. */
static bool keeps_index_short(value conversion) {
    value integer = LLVMGetOperand(conversion, 0);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    return is_steady(conversion) && (LLVMIsAPHINode(integer) || is_thread_number(integer)) &&
           is_only_shortened(conversion, visited);
}

void watch_conversion(value conversion) {
    value integer = LLVMGetOperand(conversion, 0);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    const unsigned bits = !width_of(integer) || width_of(integer) > 64 ? 0
                          : keeps_index_short(conversion)              ? 16
                                                          : narrowest_on_way_back(conversion, visited);
    if (bits == 16 || bits == 32) {
        insert_before(conversion);
        value wide =
            LLVMBuildIntCast2(lower.builder, integer, lower.i64, opcode_of(conversion) == LLVMSIToFP, "");
        call_library("brink_inline_float", VALUES(wide, number(bits), blamed_site(conversion)));
    }
}

/* The last step of a quotient that is the high part of a product, or NULL. */
static value high_product(value quotient, value shift, int depth) {
    const LLVMOpcode opcode = opcode_of(quotient);
    if (strstr(callee_name(quotient), "mul_hi") || strstr(callee_name(quotient), "mulhi")) {
        return shift ? shift : quotient;
    }
    if (opcode == LLVMMul) {
        return shift;
    }
    const bool shifts = opcode == LLVMLShr || opcode == LLVMAShr;
    const bool passes = shifts || opcode == LLVMAdd || opcode == LLVMTrunc || opcode == LLVMZExt ||
                        opcode == LLVMSExt || opcode == LLVMPHI || opcode == LLVMSelect;
    value found = NULL;
    for (int i = 0; passes && depth > 0 && !found && i < (shifts ? 1 : LLVMGetNumOperands(quotient)); i++) {
        found = high_product(LLVMGetOperand(quotient, i), !shift && shifts ? quotient : shift, depth - 1);
    }
    return found;
}

/* Only the remainder, dividend - quotient * divisor, tells what the divisor was. */
void watch_remainder(value difference) {
    value product = LLVMGetOperand(difference, 1);
    for (int i = 0; opcode_of(product) == LLVMMul && width_of(product) && width_of(product) <= 64 && i < 2;
         i++) {
        value step = high_product(LLVMGetOperand(product, i), NULL, DEEPEST_QUOTIENT);
        if (step) {
            insert_before(difference);
            call_library("brink_inline_quotient", VALUES(LLVMGetOperand(difference, 0), product,
                                                         LLVMGetOperand(product, 1 - i), blamed_site(step)));
            return;
        }
    }
}
