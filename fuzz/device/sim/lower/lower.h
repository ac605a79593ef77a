/* brink-lower turns the bitcode of one half of a GPU source file into host bitcode that the simulator can run
 * and watch. Checks go in before any optimization, which could otherwise assume an overflow away. */
#ifndef BRINK_DEVICE_SIM_LOWER_H
#define BRINK_DEVICE_SIM_LOWER_H

#include "device/sim/abi.h"

#include <glib.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

typedef LLVMValueRef value;
typedef LLVMBasicBlockRef block;
typedef LLVMTypeRef type;

/* The module being lowered. */
typedef struct {
    bool device, nvidia;
    LLVMContextRef context;
    LLVMModuleRef module, library;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    type i1, i8, i32, i64, pointer, nothing;
} lowering;
extern lowering lower;

typedef struct {
    block header, latch; /* the latch ends in an unconditional branch to the header */
    GHashTable *blocks;
} loop;

/* One function, and what the passes learn of it. */
typedef struct {
    value function;
    GPtrArray *instructions; /* as they were before any check was added, in the order of the source */
    GArray *loops;
    GHashTable *wave_blocks; /* the blocks in which lanes meet */
    GHashTable *shared;      /* the shared variables that it uses */
    GHashTable *exact;       /* exact.c's twins */
    uint64_t flags;          /* KERNEL_* */
    uint64_t written;        /* a bit for each argument that it stores through */
    uint64_t frame_bytes;
    bool calls_others;
} function_facts;

enum { SPACE_GLOBAL = 1, SPACE_SHARED = 3, SPACE_CONSTANT = 4 };

/* ir.c: small conveniences over LLVM's C API. */
#define VALUES(...) (value[]){__VA_ARGS__}, sizeof((value[]){__VA_ARGS__}) / sizeof(value)
#define EACH_INSTRUCTION(facts, name)                                                                        \
    for (value *at = (value *)(facts)->instructions->pdata, name;                                            \
         at < (value *)(facts)->instructions->pdata + (facts)->instructions->len && (name = *at); at++)
const char *name_of(value named);
LLVMOpcode opcode_of(value any);            /* of an instruction or a constant expression; otherwise 0 */
unsigned width_of(value integer);           /* 0 if it is no integer */
const char *callee_name(value instruction); /* "" unless it is a direct call */
value number(uint64_t constant);
value text_constant(const char *text);
value private_constant(value initializer);
value record(value *members, size_t count);
value table(GPtrArray *rows);
void insert_before(value instruction);
void insert_after(value instruction);
value convert(value from, type to);
value library_function(const char *name); /* declared in the module, or NULL if the library lacks it */
value call_function(value function, value *arguments, size_t count);
value call_library(const char *name, value *arguments, size_t count);
value temporary(value function, type held, unsigned alignment);
void replace(value instruction, value replacement); /* leaves it, unused, for remove_replaced */
void remove_replaced(void);
GPtrArray *instructions_of(value function);
LLVMAttributeRef attribute_at(value function, unsigned index, const char *name);
unsigned attribute_kind(const char *name);

/* sites.c: source positions. */
value site_of(value instruction); /* a sim_site; a function stands for its first line */
uint32_t place_hash(value instruction);
bool is_system_code(value function);          /* the C++ library's or the GPU runtime's headers */
bool is_users_instruction(value instruction); /* written in no header of the system's, nor of brink's */
bool is_brinks_code(value function);
bool is_users_reference(value function); /* marked BRINK_FN, and in none of brink's headers */

/* roots.c: what a pointer points into. */
typedef enum {
    ROOT_NONE,
    ROOT_LOCAL,    /* an alloca, or a kernel argument passed in memory */
    ROOT_CONSTANT, /* a global that kernels only read */
    ROOT_SHARED,
    ROOT_VARIABLE, /* a __device__ variable */
    ROOT_ARGUMENT, /* a pointer in the kernel argument `object` */
    ROOT_UNKNOWN
} root_kind;
typedef struct {
    root_kind kind;
    value object;
} root;
root root_of(value pointer);
value accessed_pointer(value instruction); /* of a load, store or atomic; otherwise NULL */
bool is_object(root found);                /* local, constant or shared: the module's own memory */
type passed_in_memory(value argument);     /* NULL unless the argument points at a copy of itself */

/* flow.c: loops. */
GArray *find_loops(value function);
bool in_loop(const loop *cycle, value any);
bool in_any_loop(const function_facts *facts, value instruction);
bool runs_every_round(const loop *cycle, block member);

/* The passes, in the order in which they run. */
void forget_processor(value function);
void retarget_module(void);
void settle_function(function_facts *facts);

void check_integers(function_facts *facts);
void check_loops(function_facts *facts);
void count_rounds(value function); /* all that the loops of a reference get */
void check_exact_address(function_facts *facts, value access, value pointer, uint64_t bytes);
void check_accesses(function_facts *facts);
void bind_device_calls(function_facts *facts);
void reconverge_loops(function_facts *facts);
void watch_host_function(function_facts *facts);

void define_behaviour(function_facts *facts);
void describe_unit(GPtrArray *all_facts, const char *arch, const char *unit);
char *bind_host_module(const char *unit); /* returns options for the linker, one a line */

/* weaken.c. The files hold what bind_host_module returned: WANTED_OPTION and a symbol on each line. */
#define WANTED_OPTION "-Wl,-u,"
bool weaken_module(const char *path, char **option_files, GError **error);

bool is_kernel(value function);
void run_passes(LLVMModuleRef module, const char *passes);
bool takes_half(value source);
bool is_hashed(value integer, int depth);
value canary_of(value instruction);  /* its sim_canary, or NULL unless `brink canary` may narrow it */
uint64_t upper_bound(value integer); /* as an unsigned number */

#endif
