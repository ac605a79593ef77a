/* Turns debug locations into sim_sites, which carry their line's text: a built module needs no source file.
 */
#include "line_table.h"
#include "steady.h"

#include <llvm-c/DebugInfo.h>

typedef LLVMMetadataRef metadata;

static const char *file_of(metadata scope) {
    static GHashTable *paths;
    if (!paths) {
        paths = g_hash_table_new(NULL, NULL);
    }
    metadata file = scope ? LLVMDIScopeGetFile(scope) : NULL;
    if (!file) {
        return "";
    }
    if (!g_hash_table_contains(paths, file)) {
        unsigned length = 0;
        const char *part = LLVMDIFileGetDirectory(file, &length);
        g_autofree char *folder = length ? g_strndup(part, length) : g_strdup("/");
        part = LLVMDIFileGetFilename(file, &length);
        g_autofree char *name = g_strndup(part, length);
        g_hash_table_insert(paths, file,
                            g_canonicalize_filename(name, g_path_is_absolute(folder) ? folder : NULL));
    }
    return g_hash_table_lookup(paths, file);
}

static bool is_brinks_file(const char *file) {
    return strstr(file, "/lib/brink/include/") || strstr(file, "/lib/brink/reference/");
}

static bool is_system_file(const char *file) {
    return strstr(file, "/include/hip/amd_detail/") || strstr(file, "/include/hip/hip_") ||
           strstr(file, "/include/c++/") || strstr(file, "/lib/clang/") || is_brinks_file(file);
}

bool is_system_code(value function) {
    return !LLVMGetSubprogram(function) || is_system_file(file_of(LLVMGetSubprogram(function)));
}

bool is_users_instruction(value instruction) {
    metadata location = LLVMInstructionGetDebugLoc(instruction);
    const char *file = location ? file_of(LLVMDILocationGetScope(location)) : "";
    return *file && LLVMDILocationGetLine(location) && !is_system_file(file) &&
           !g_str_has_prefix(file, "/usr/include/") && !g_str_has_prefix(file, "/opt/rocm");
}

bool is_users_reference(value function) {
    const char *name = name_of(function);
    return attribute_at(function, LLVMAttributeFunctionIndex, "noprofile") && !is_system_code(function) &&
           !strstr(name, "brink_fill_") && !strstr(name, "brink_identical_");
}

bool is_brinks_code(value function) {
    const char *file = file_of(LLVMGetSubprogram(function));
    return attribute_at(function, LLVMAttributeFunctionIndex, "noprofile") ||
           (is_brinks_file(file) && !strstr(file, "/cuda_on_sim/"));
}

/* The innermost frame that is not in a system header, since nobody fixes a bug there. An instruction that the
 * compiler made up takes the location of the next one that has a line. */
static metadata location_of(value instruction) {
    metadata location = NULL;
    for (value at = instruction; at && !(location && LLVMDILocationGetLine(location));
         at = LLVMGetNextInstruction(at)) {
        location = LLVMInstructionGetDebugLoc(at);
    }
    while (location && LLVMDILocationGetInlinedAt(location) &&
           is_system_file(file_of(LLVMDILocationGetScope(location)))) {
        location = LLVMDILocationGetInlinedAt(location);
    }
    return location;
}

/* The C API has no accessors for these. The operands of every local scope start with its file and its parent,
 * and a subprogram's name comes next. */
static value scope_operand(metadata scope, unsigned index) {
    value node = LLVMMetadataAsValue(lower.context, scope);
    g_autofree value *operands = g_new0(value, LLVMGetMDNodeNumOperands(node) + index + 1);
    LLVMGetMDNodeOperands(node, operands);
    return operands[index];
}

/* Without template arguments, so that all instantiations share their findings. */
static char *function_name(metadata scope) {
    while (scope && LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind) {
        scope = LLVMValueAsMetadata(scope_operand(scope, 1));
    }
    value name = scope ? scope_operand(scope, 2) : NULL;
    unsigned length = 0;
    const char *characters = name ? LLVMGetMDString(name, &length) : "";
    char *copy = g_strndup(characters, length);
    const size_t kept = g_str_has_prefix(copy, "operator") ? MIN(length, strlen("operator()")) : 0;
    copy[kept + strcspn(copy + kept, "<")] = '\0';
    return copy;
}

static const char *line_text(const char *file, unsigned line) {
    static GHashTable *files;
    if (!files) {
        files = g_hash_table_new(g_str_hash, g_str_equal);
    }
    GPtrArray *lines = g_hash_table_lookup(files, file);
    if (!lines) {
        lines = g_ptr_array_new();
        char *rest = NULL;
        g_file_get_contents(file, &rest, NULL, NULL);
        while (rest) {
            g_ptr_array_add(lines, strsep(&rest, "\n"));
        }
        g_hash_table_insert(files, g_strdup(file), lines);
    }
    return line >= 1 && line <= lines->len ? lines->pdata[line - 1] : "";
}

static value make_site(metadata scope, unsigned line, unsigned column, bool steady) {
    g_autofree char *function = function_name(scope);
    const char *indented = line_text(file_of(scope), line);
    g_autofree char *text = g_strstrip(g_strdup(indented));
    const uint64_t indent = strstr(indented, text) - indented;
    const uint64_t place = line | (column > indent ? column - indent : 0) << 32;
    value site =
        private_constant(record(VALUES(text_constant(file_of(scope)), text_constant(function),
                                       text_constant(text), number(place), number(0), number(steady))));
    LLVMSetGlobalConstant(site, false);
    return site;
}

source_place place_of(metadata location) {
    metadata scope = LLVMDILocationGetScope(location);
    const char *file = file_of(scope);
    const unsigned line = LLVMDILocationGetLine(location);
    if (!line || !*file || is_system_file(file)) {
        return (source_place){0};
    }
    g_autofree char *function = function_name(scope);
    return (source_place){file, g_intern_string(function), line_text(file, line), line};
}

/* Names the whole chain of inlined calls: one helper may add data for one caller and indices for another. */
static char *place_key(value instruction) {
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%d", (int)opcode_of(instruction));
    for (metadata at = location_of(instruction); at; at = LLVMDILocationGetInlinedAt(at)) {
        g_autofree char *file = g_path_get_basename(file_of(LLVMDILocationGetScope(at)));
        g_string_append_printf(key, " %s:%u:%u", file, LLVMDILocationGetLine(at),
                               LLVMDILocationGetColumn(at));
    }
    return g_string_free(key, false);
}

uint32_t place_hash(value instruction) {
    g_autofree char *key = place_key(instruction);
    return g_str_hash(key) * 0x9e3779b1U >> 8;
}

value site_of(value instruction) {
    static GHashTable *sites;
    if (!sites) {
        sites = g_hash_table_new(g_str_hash, g_str_equal);
    }
    metadata location = LLVMIsAFunction(instruction) ? NULL : location_of(instruction);
    if (!location) {
        value function = LLVMIsAFunction(instruction)
                             ? instruction
                             : LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
        metadata subprogram = LLVMGetSubprogram(function);
        return make_site(subprogram, subprogram ? LLVMDISubprogramGetLine(subprogram) : 0, 0, false);
    }
    g_autofree char *place = place_key(instruction);
    g_autofree char *key = g_strconcat(place, is_steady(instruction) ? " steady" : "", NULL);
    value site = g_hash_table_lookup(sites, key);
    if (!site) {
        site = make_site(LLVMDILocationGetScope(location), LLVMDILocationGetLine(location),
                         LLVMDILocationGetColumn(location), is_steady(instruction));
        g_hash_table_insert(sites, g_steal_pointer(&key), site);
    }
    return site;
}
