/* Any declaration of an operator has a fault in words, or gives cases that read back from their own line.
 * Each line of an input is one call: a letter for the function, then its arguments, with ';' between. */
#include "harness.h"

#include "case/problem.h"

enum { MOST_ARGUMENTS = 5 };

static GPtrArray *calls;

static int64_t number_in(const char *word) {
    return g_ascii_strtoll(word, NULL, 0);
}

static void call(brink_operator *op, char function, char *const *words) {
    switch (function) {
    case 'c':
        brink_add_choice(op, words[0], words[1]);
        break;
    case 's':
    case 'i':
        (function == 's' ? brink_add_size : brink_add_integer)(op, words[0], number_in(words[1]),
                                                               number_in(words[2]), number_in(words[3]));
        break;
    case 'l':
        brink_make_lists(op, words[0], (int)number_in(words[1]), (int)number_in(words[2]));
        break;
    case 't':
        brink_add_tensor(op, words[0], (int)number_in(words[1]), words[2], words[3]);
        break;
    case 'h':
        brink_hold_indices(op, words[0], *words[2] ? BRINK_UNIQUE : BRINK_INDICES, words[1]);
        break;
    default:
        brink_demand_permutation(op, words[0], words[1]);
    }
}

static void declare(brink_operator *op) {
    for (unsigned i = 0; i < calls->len; i++) {
        char *const *words = calls->pdata[i];
        call(op, *words[0], words + 1);
    }
}

static void assert_default_reads_back(const brink_operator *op) {
    static brink_problem problem;
    if (!problem_from_case(&(test_case){.op = op}, &problem, NULL)) {
        return;
    }
    char lines[2][CASE_MAX_TEXT];
    test_case read;
    g_assert(case_parse(lines[0], case_print(&problem.fields, lines[0]), op, &read, NULL));
    g_assert(problem_from_case(&read, &problem, NULL));
    case_print(&problem.fields, lines[1]);
    g_assert_cmpstr(lines[0], ==, lines[1]);
}

/* Operators live as long as the process, so brink never frees one. */
const char *
__asan_default_options(void); /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__asan_default_options(void) {
    return "detect_leaks=0";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    calls = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (GStrv line = lines; *line; line++) {
        g_autofree char *padded = g_strconcat(*line, ";;;;;", NULL);
        g_ptr_array_add(calls, g_strsplit(padded, ";", MOST_ARGUMENTS + 1));
    }
    g_autofree brink_operator *op = g_new0(brink_operator, 1);
    op->definition = (brink_definition){.name = "any", .declare = declare};
    operator_declare(op);
    if (!op->fault) {
        assert_default_reads_back(op);
    }
    for (int i = 0; i < op->field_count; i++) {
        g_strfreev(op->fields[i].choices);
        if (op->fields[i].tensor >= 0 && !g_str_equal(op->tensors[op->fields[i].tensor].name, "input")) {
            g_free((char *)op->fields[i].name);
        }
    }
    g_free(op->fault);
    g_ptr_array_unref(calls);
    return 0;
}
