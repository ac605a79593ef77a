/* For `sim`, clang turns each half of each source file into bitcode, against HIP's real headers or the
 * simulator's own for CUDA. brink-lower makes that host code with checks in it, and clang optimizes and links
 * the result. No CUDA toolkit takes part. */
#include "compile/recipe.h"

#include "base/paths.h"
#include "compile/flags.h"
#include "device/sim/arch.h"
#include "device/sim/canary_abi.h"

enum { STAGE_PARSE, STAGE_LOWER, STAGE_OPTIMIZE, STAGE_LINK, STAGE_WEAKEN };

/* One run of clang over one source. */
typedef struct {
    const char *source;
    unsigned unit; /* the source's number */
    bool device;
} half;

typedef struct {
    const build_request *request;
    const sim_arch *arch; /* NULL on `cpu` */
    sorted_flags flags;
    GArray *halves;
} module_plan;

G_GNUC_PRINTF(2, 3) static void add_word(GStrvBuilder *words, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *word = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(words, word);
}

static void add_file(GStrvBuilder *words, const char *before, const module_plan *plan, const half *made,
                     const char *ending) {
    add_word(words, "%s%s/%u.%s.%s", before, plan->request->scratch, made->unit,
             made->device ? "device" : "host", ending);
}

static void add_own(GStrvBuilder *words, const char *before, const char *name) {
    g_autofree char *path = paths_own(name);
    add_word(words, "%s%s", before, path);
}

static bool has_kernels(const module_plan *plan, const char *source) {
    return plan->arch && (g_str_has_suffix(source, ".cu") || g_str_has_suffix(source, ".hip"));
}

/* Clang takes the shape of its launches from the toolkit's version, so it is told one, and a PTX version that
 * has the architecture. The warnings are those that are errors only to clang. */
static void add_cuda(GStrvBuilder *words, const char *arch) {
    const int capability = (int)g_ascii_strtoull(arch + strlen("sm_"), NULL, 10);
    add_word(words, "--cuda-gpu-arch=%s", arch);
    add_word(words, "-D__CUDA_ARCH_LIST__=%d0", capability);
    add_word(words, "--cuda-feature=+ptx%d", capability < 100 ? 84 : 90);
    g_strv_builder_add_many(words, "-x", "cuda", "--cuda-path=/dev/null", "-nocudainc", "-nocudalib",
                            "-Xclang", "-target-sdk-version=12.4", "-Wno-c++11-narrowing", "-Wno-register",
                            "-include", NULL);
    add_own(words, "", "include/cuda_on_sim/cuda_runtime.h");
}

/* HIP 5 relies on a macro that later clangs no longer define. */
static void add_hip(GStrvBuilder *words, const module_plan *plan) {
    add_word(words, "--offload-arch=%s", plan->request->arch);
    add_word(words, "-D__AMDGCN_WAVEFRONT_SIZE=%u", plan->arch->wave_size);
    g_strv_builder_add_many(words, "-x", "hip", "--rocm-path=" BRINK_ROCM, "-nogpulib", "-include", NULL);
    add_own(words, "", "include/hip_on_sim.h");
}

/* The simulator's headers come before any of the user's folders, one of which may be a toolkit's. */
static void add_language(GStrvBuilder *words, const module_plan *plan, const half *made) {
    if (plan->arch && plan->arch->nvidia) {
        add_own(words, "-I", "include/cuda_on_sim");
        add_own(words, "-I", "include/hip_on_cuda");
    } else if (plan->arch) {
        g_strv_builder_add_many(words, "-D__HIP_PLATFORM_AMD__=", "-idirafter", BRINK_ROCM "/include", NULL);
    }
    if (!has_kernels(plan, made->source)) {
        g_strv_builder_add(words, g_str_has_suffix(made->source, ".c") ? "-std=gnu17" : "-std=gnu++17");
        return;
    }
    if (plan->arch->nvidia) {
        add_cuda(words, plan->request->arch);
    } else {
        add_hip(words, plan);
    }
    add_word(words, "-cuid=brink%u", made->unit);
    g_strv_builder_add_many(words, "-std=c++17", made->device ? "--cuda-device-only" : "--cuda-host-only",
                            NULL);
    if (!made->device) {
        g_strv_builder_add_many(words, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null", NULL);
    }
}

/* Leaves out what only nvcc, hipcc or the vendor's libraries understand, so that one set of flags serves
 * every device. The simulator's headers need C++17. */
static void add_flags(GStrvBuilder *words, const GPtrArray *flags, const char *source) {
    static const char with_value[] =
        "-?-(arch|gpu-architecture|code|gpu-code|gencode|generate-code|Xptxas|ptxas-options|Xcudafe|Xfatbin|"
        "Xcompiler|compiler-options|ccbin|compiler-bindir|maxrregcount|default-stream|diag-suppress|threads|"
        "rdc|"
        "relocatable-device-code|cudart|fmad|ftz|prec-div|prec-sqrt|compress-mode|offload-arch|amdgpu-"
        "target)";
    static const char alone[] =
        "^(-?-(expt-.*|extended-lambda|use_fast_math|lineinfo|generate-line-info|G|dc|"
        "forward-unknown-to-host-compiler|allow-unsupported-compiler|Wno-deprecated-gpu-targets|fgpu-rdc|"
        "Werror.*)|"
        "-l(cuda|cudart(_static)?|cublas(Lt)?|amdhip64)|-?-std=(c|gnu)\\+\\+(98|03|11|14))$";
    g_autofree char *paired = g_strconcat("^", with_value, "$", NULL);
    g_autofree char *joined = g_strconcat("^", with_value, "=", NULL);
    for (unsigned i = 0; i < flags->len; i++) {
        const char *word = flags->pdata[i];
        const bool other_language = g_regex_match_simple(
            g_str_has_suffix(source, ".c") ? "^-?-std=.*\\+" : "^-?-std=[^+]*$", word, 0, 0);
        if (g_regex_match_simple(paired, word, 0, 0)) {
            i++;
        } else if (!g_regex_match_simple(joined, word, 0, 0) && !g_regex_match_simple(alone, word, 0, 0) &&
                   !other_language) {
            g_strv_builder_add(words, word);
        }
    }
}

/* Clang's own passes are off, but -O1 keeps the lifetime markers and inline definitions that the rest needs.
 */
static void add_parsing(GStrvBuilder *words, const module_plan *plan, const half *made) {
    g_strv_builder_add(words, BRINK_CLANG);
    add_language(words, plan, made);
    add_flags(words, plan->flags.compiling, made->source);
    g_strv_builder_add_many(words, "-Qunused-arguments", "-O1", "-Xclang", "-disable-llvm-passes",
                            "-gline-tables-only", "-fno-strict-aliasing", "-DBRINK_ON_SIM", "-fPIC",
                            "-emit-llvm", "-MD", "-c", made->source, NULL);
    add_file(words, "-MF", plan, made, "d");
    add_file(words, "-o", plan, made, "bc");
}

static void add_lowering(GStrvBuilder *words, const module_plan *plan, const half *made) {
    add_own(words, "", "brink-lower");
    g_strv_builder_add(words, made->device ? "device" : "host");
    add_file(words, "", plan, made, "bc");
    add_file(words, "", plan, made, "lowered.bc");
    add_own(words, "", "inline.bc");
    g_strv_builder_add(words, plan->arch ? plan->request->arch : "");
    add_word(words, UNIT_SYMBOL, made->unit);
    if (plan->request->canary) {
        g_strv_builder_add(words, "canary");
    }
}

static void add_optimizing(GStrvBuilder *words, const module_plan *plan, const half *made) {
    g_strv_builder_add_many(words, BRINK_CLANG, "-O2", "-mllvm",
                            made->device ? "-enable-nontrivial-unswitch=false"
                                         : "-enable-nontrivial-unswitch",
                            "-march=x86-64-v3", "-fPIC", "-c", NULL);
    add_file(words, "", plan, made, "lowered.bc");
    add_file(words, "-o", plan, made, "o");
}

/* -Bsymbolic keeps each module to its own copies of inline functions, which hold its checks. Only LLVM's own
 * support library is sure to convert bfloat16. */
static void add_linking(GStrvBuilder *words, const module_plan *plan) {
    g_strv_builder_add_many(words, BRINK_CLANG, "--driver-mode=g++", "-Qunused-arguments", "-shared",
                            "-Wl,-Bsymbolic", "--rtlib=compiler-rt", "--unwindlib=libgcc", "-o",
                            plan->request->module, NULL);
    for (unsigned i = 0; i < plan->halves->len; i++) {
        const half *made = &g_array_index(plan->halves, half, i);
        add_file(words, "", plan, made, "o");
        if (!made->device) {
            add_file(words, "@", plan, made, "lowered.bc.link");
        }
    }
    add_flags(words, plan->flags.compiling, "");
    add_flags(words, plan->flags.linking, "");
}

static void add_weakening(GStrvBuilder *words, const module_plan *plan) {
    add_own(words, "", "brink-lower");
    g_strv_builder_add_many(words, "weaken", plan->request->module, NULL);
    for (unsigned unit = 0; unit < plan->flags.sources->len; unit++) {
        add_file(words, "", plan, &(half){.unit = unit}, "lowered.bc.link");
    }
}

/* A toolkit may lie in a folder that every compiler searches. Its headers open with a licence notice. */
static bool admit_unless_toolkit(const char *path, GError **error) {
    enum { NOTICE_BYTES = 256 };
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *sibling = g_build_filename(folder, "cuda_runtime.h", NULL);
    g_autoptr(GMappedFile) file =
        g_file_test(sibling, G_FILE_TEST_EXISTS) ? g_mapped_file_new(path, false, NULL) : NULL;
    const gssize bytes = file ? (gssize)MIN(g_mapped_file_get_length(file), NOTICE_BYTES) : 0;
    return bytes == 0 || !g_strstr_len(g_mapped_file_get_contents(file), bytes, "NOTICE TO ") ||
           fail(error,
                "%s belongs to a CUDA toolkit, and the simulator has no header of that name: leave it out, "
                "or use --device cuda",
                path);
}

static bool write_recipe(const build_request *request, const sim_arch *arch, recipe *steps, GError **error) {
    static void (*const stages[])(GStrvBuilder *, const module_plan *, const half *) = {
        [STAGE_PARSE] = add_parsing, [STAGE_LOWER] = add_lowering, [STAGE_OPTIMIZE] = add_optimizing};
    if (!g_file_test(BRINK_CLANG, G_FILE_TEST_IS_EXECUTABLE)) {
        return fail(error, "%s is missing, and builds targets for the simulator: run ci/setup.sh",
                    BRINK_CLANG);
    }
    g_auto(sorted_flags) flags = flags_sort(request->flags);
    g_autoptr(GArray) halves = g_array_new(false, false, sizeof(half));
    const module_plan plan = {request, arch, flags, halves};
    g_ptr_array_insert(flags.sources, 0, (char *)request->source);
    for (unsigned unit = 0; unit < flags.sources->len; unit++) {
        for (int device = has_kernels(&plan, flags.sources->pdata[unit]); device >= 0; device--) {
            const half made = {flags.sources->pdata[unit], unit, device};
            g_array_append_val(halves, made);
        }
    }
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (int stage = 0; stage < STAGE_LINK; stage++) {
        for (unsigned i = 0; i < halves->len; i++) {
            stages[stage](words, &plan, &g_array_index(halves, half, i));
            recipe_add(steps, stage, words);
        }
    }
    add_linking(words, &plan);
    recipe_add(steps, STAGE_LINK, words);
    add_weakening(words, &plan);
    recipe_add(steps, STAGE_WEAKEN, words);
    g_ptr_array_add(steps->inputs, paths_own("inline.bc"));
    steps->admit = arch && arch->nvidia ? admit_unless_toolkit : NULL;
    return true;
}

bool sim_recipe(const build_request *request, recipe *steps, GError **error) {
    const sim_arch *arch = arch_named(request->arch);
    return arch ? write_recipe(request, arch, steps, error)
                : fail(error,
                       "the simulator cannot be '%s': give --arch a name such as gfx90a, gfx1030 or sm_90",
                       request->arch);
}

bool cpu_recipe(const build_request *request, recipe *steps, GError **error) {
    return write_recipe(request, NULL, steps, error);
}
