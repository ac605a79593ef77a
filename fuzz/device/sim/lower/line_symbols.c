/* Notes which symbols each function and variable refers to, and which ones each target was registered with,
 * so that the lines of a file with several targets can be shared out among them. */
#include "line_table.h"

#include <xxhash.h>

typedef struct {
    value defined; /* only ever compared, since passes may delete it */
    uint64_t name;
    bool is_kernel;
    GVariant *references;
} symbol;

static GArray *symbols;
static GVariantBuilder roots;

static uint64_t hash_of(const char *name) {
    return XXH3_64bits(name, strlen(name));
}

static value past_casts(value constant) {
    while (LLVMIsAConstantExpr(constant)) {
        constant = LLVMGetOperand(constant, 0);
    }
    return constant;
}

/* NULL unless it points at a string literal. */
static const char *literal_at(value pointer) {
    value global = LLVMIsAGlobalVariable(past_casts(pointer));
    value contents = global ? LLVMGetInitializer(global) : NULL;
    size_t length = 0;
    const bool is_text =
        contents && LLVMIsAConstantDataSequential(contents) && LLVMIsConstantString(contents);
    const char *text = is_text ? LLVMGetAsString(contents, &length) : NULL;
    return text && memchr(text, '\0', length) ? text : NULL;
}

static void add_references(value user, GHashTable *seen, GVariantBuilder *references) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        value used = LLVMGetOperand(user, i);
        if (!used || !LLVMIsAConstant(used) || !g_hash_table_add(seen, used)) {
            continue;
        }
        if (LLVMIsAGlobalValue(used) && !LLVMIsAGlobalAlias(used)) {
            g_variant_builder_add(references, "t", hash_of(name_of(used)));
        } else {
            add_references(used, seen, references);
        }
    }
}

static void add_symbol(value defined, const char *name, GVariant *references) {
    const symbol added = {defined, hash_of(name), LLVMIsAFunction(defined) && is_kernel(defined), references};
    g_array_append_val(symbols, added);
}

/* The host knows a kernel by a handle, which the runtime is told the kernel's name for. */
static void note_registration(value call, value caller) {
    const char *callee = callee_name(call);
    if (g_str_has_suffix(callee, "RegisterFunction") && LLVMGetNumArgOperands(call) > 2 &&
        literal_at(LLVMGetOperand(call, 2))) {
        const uint64_t kernel = hash_of(literal_at(LLVMGetOperand(call, 2)));
        add_symbol(NULL, name_of(past_casts(LLVMGetOperand(call, 1))),
                   g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, &kernel, 1, sizeof kernel));
    }
    if (g_str_equal(callee, "brink_register_target") && literal_at(LLVMGetOperand(call, 0))) {
        g_autofree char *name = g_utf8_make_valid(literal_at(LLVMGetOperand(call, 0)), -1);
        g_variant_builder_add(&roots, "(st)", name, hash_of(name_of(past_casts(LLVMGetOperand(call, 1)))));
    }
    if (g_str_has_prefix(callee, "brink_register_")) {
        g_variant_builder_add(&roots, "(st)", "", hash_of(name_of(caller)));
    }
}

static void note_symbol(value defined) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GVariantBuilder references = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("at"));
    add_references(defined, seen, &references);
    g_autoptr(GPtrArray) body = LLVMIsAFunction(defined) ? instructions_of(defined) : NULL;
    for (unsigned i = 0; body && i < body->len; i++) {
        add_references(body->pdata[i], seen, &references);
        note_registration(body->pdata[i], defined);
    }
    add_symbol(defined, name_of(defined), g_variant_builder_end(&references));
}

void note_symbols(void) {
    symbols = g_array_new(false, false, sizeof(symbol));
    g_variant_builder_init(&roots, G_VARIANT_TYPE("a(st)"));
    g_variant_builder_add(&roots, "(st)", "", hash_of("main"));
    for (value function = LLVMGetFirstFunction(lower.module); function;
         function = LLVMGetNextFunction(function)) {
        if (!LLVMIsDeclaration(function)) {
            note_symbol(function);
        }
    }
    for (value global = LLVMGetFirstGlobal(lower.module); global; global = LLVMGetNextGlobal(global)) {
        if (!LLVMIsDeclaration(global) && !literal_at(global)) {
            note_symbol(global);
        }
    }
    /* Other source files call a constructor by such a name. */
    for (value alias = LLVMGetFirstGlobalAlias(lower.module); alias; alias = LLVMGetNextGlobalAlias(alias)) {
        note_symbol(alias);
    }
}

GVariant *described_symbols(GHashTable *marks) {
    GVariantBuilder described = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(tbauat)"));
    for (unsigned i = 0; i < symbols->len; i++) {
        const symbol *each = &g_array_index(symbols, symbol, i);
        GVariant *own = g_hash_table_lookup(marks, each->defined);
        g_variant_builder_add(&described, "(tb@au@at)", each->name, each->is_kernel,
                              own ? own : g_variant_new_array(G_VARIANT_TYPE_UINT32, NULL, 0),
                              each->references);
    }
    return g_variant_builder_end(&described);
}

GVariant *described_roots(void) {
    return g_variant_builder_end(&roots);
}
