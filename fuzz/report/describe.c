/* The words for each part of a finding. */
#include "report/describe.h"

#include "report/text.h"

#include <inttypes.h>

void describe_problem(const test_case *valid, brink_problem *problem) {
    memset(problem, 0, sizeof *problem); /* reproducers hold the view's words, used or not */
    const bool worked_out = problem_from_case(valid, problem, NULL);
    g_assert(worked_out);
}

char *describe_case(const test_case *valid) {
    char text[CASE_MAX_TEXT];
    case_print(valid, text);
    return g_strdup(text);
}

char *describe_memory(const test_case *valid) {
    brink_problem problem;
    describe_problem(valid, &problem);
    return text_bytes(problem_bytes(&problem));
}

char *describe_line(const source_line *line) {
    if (!line->line) {
        return NULL;
    }
    g_autofree char *real = g_path_is_absolute(line->file) ? realpath(line->file, NULL) : NULL;
    g_autofree char *path = text_path(real ? real : line->file);
    return g_strdup_printf("%s:%d", path, line->line);
}

bool describe_shows_elsewhere(const verdict *failure) {
    const source_line *site = verdict_site(failure);
    return failure->symptom.line &&
           (failure->symptom.line != site->line || !g_str_equal(failure->symptom.file, site->file));
}

char *describe_element(const brink_problem *problem, output_element element) {
    if (element.tensor < 0 || element.tensor >= problem->op->tensor_count) {
        return NULL;
    }
    const brink_array *array = &problem->view.tensor[element.tensor];
    const char *name = problem->op->tensors[element.tensor].name;
    if (element.index < 0 || element.index >= array->count) {
        return g_strdup(name);
    }
    GString *text = g_string_new(name);
    int64_t inner = array->count;
    for (int axis = 0; axis < array->rank; axis++) {
        inner /= array->shape[axis];
        g_string_append_printf(text, "%s%" PRId64, axis ? ", " : "[",
                               element.index / inner % array->shape[axis]);
    }
    return g_string_free(g_string_append(text, array->rank ? "]" : ""), false);
}

char *describe_place(const finding *found) {
    const verdict *failure = &found->failure;
    brink_problem problem;
    describe_problem(&found->failing, &problem);
    g_autofree char *element = describe_element(&problem, failure->element);
    if (!failure->has_thread) {
        return g_steal_pointer(&element);
    }
    return g_strdup_printf("block (%u, %u, %u), thread (%u, %u, %u)%s%s", failure->block[0],
                           failure->block[1], failure->block[2], failure->thread[0], failure->thread[1],
                           failure->thread[2], element ? ", " : "", element ? element : "");
}

char *describe_value(brink_dtype dtype, uint64_t bits) {
    if (!brink_is_float(dtype)) {
        return g_strdup_printf("%" PRId64, brink_to_int(dtype, bits));
    }
    const double value = brink_to_real(dtype, bits);
    if (value == floor(value) && fabs(value) < 1e15) {
        return g_strdup_printf("%.0f", value);
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (int digits = 1; digits <= DBL_DECIMAL_DIG; digits++) {
        char format[16];
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        g_ascii_formatd(text, sizeof text, format, value);
        if (brink_from_real(dtype, g_ascii_strtod(text, NULL)) == bits) {
            break;
        }
    }
    return g_strdup(text);
}

/* The type of the element whose values the finding gives, if it gives any. */
static bool find_dtype(const finding *found, brink_dtype *dtype) {
    const int tensor = found->failure.element.tensor;
    if (!found->failure.has_values || tensor < 0) {
        return false;
    }
    brink_problem problem;
    describe_problem(&found->failing, &problem);
    *dtype = problem.view.tensor[tensor].dtype;
    return true;
}

char *describe_expected(const finding *found) {
    brink_dtype dtype;
    if (!find_dtype(found, &dtype)) {
        return NULL;
    }
    const brink_expected *expected = &found->failure.expected;
    if (expected->demand == BRINK_UNCHANGED) {
        return g_strdup("what it held before the call");
    }
    if (expected->demand == BRINK_ANYTHING) {
        return g_strdup("any value");
    }
    g_autofree char *best = describe_value(dtype, expected->bits);
    if (expected->demand == BRINK_EXACTLY || expected->low == expected->high) {
        return g_steal_pointer(&best);
    }
    g_autofree char *low = describe_value(dtype, brink_from_real(dtype, expected->low));
    g_autofree char *high = describe_value(dtype, brink_from_real(dtype, expected->high));
    return g_strdup_printf("%s (anything from %s to %s)", best, low, high);
}

char *describe_actual(const finding *found) {
    brink_dtype dtype;
    if (!find_dtype(found, &dtype)) {
        return NULL;
    }
    return found->failure.kind == KIND_UNWRITTEN ? g_strdup("never written")
                                                 : describe_value(dtype, found->failure.actual);
}

char *describe_device(const target_origin *origin) {
    return origin->arch ? g_strdup_printf("%s (%s)", origin->device->name, origin->arch)
                        : g_strdup(origin->device->name);
}

const char *describe_kind(const char *name) {
    static const char *const titles[] = {[KIND_WRONG_VALUE] = "gives a wrong value",
                                         [KIND_WRONG_SHAPE] = "gives an output of the wrong shape",
                                         [KIND_UNWRITTEN] = "leaves output unwritten",
                                         [KIND_OUT_OF_BOUNDS] = "accesses memory out of bounds",
                                         [KIND_MISALIGNED] = "makes a misaligned access",
                                         [KIND_WRAPPED_INDEX] = "uses an index that has wrapped",
                                         [KIND_INPUT_MODIFIED] = "modifies its input",
                                         [KIND_OVERFLOW] = "overflows a signed integer",
                                         [KIND_LAUNCH_ERROR] = "fails to launch",
                                         [KIND_BAD_PLAN] = "makes an invalid plan",
                                         [KIND_NONDETERMINISTIC] = "gives different bits from run to run",
                                         [KIND_HANG] = "never finishes",
                                         [KIND_CRASH] = "crashes"};
    for (finding_kind kind = 0; kind < G_N_ELEMENTS(titles); kind++) {
        if (g_str_equal(name, kind_name(kind))) {
            return titles[kind];
        }
    }
    return "fails";
}

const char *describe_forgiveness(const finding *found) {
    switch (found->failure.kind) {
    case KIND_OUT_OF_BOUNDS:
        return "Hardware faults on a stray access only if it leaves mapped memory. One that lands in another "
               "allocation reads or corrupts that silently, and the reproducer may then pass.";
    case KIND_OVERFLOW:
        return "A signed overflow is undefined behaviour. A compiler may widen the arithmetic and give the "
               "right result, so the reproducer may pass with some compilers and options.";
    case KIND_MISALIGNED:
        return "NVIDIA GPUs fault on a misaligned access. Other hardware may carry it out, and the "
               "reproducer "
               "then passes.";
    case KIND_WRAPPED_INDEX:
        return "A wrapped index stays in bounds, so hardware does not fault. The reproducer fails only if an "
               "output that it checks is wrong or unwritten.";
    case KIND_LAUNCH_ERROR:
        return "Launch limits differ between vendors, so the reproducer may pass on another kind of GPU.";
    case KIND_NONDETERMINISTIC:
        return "The order in which blocks run is up to the hardware. An idle GPU may keep to one order, and "
               "the reproducer then passes.";
    default:
        return NULL;
    }
}
