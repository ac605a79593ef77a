/* A bug report that answers what the libraries' own templates ask, ready to paste. */
#include "report/describe.h"
#include "report/forms.h"
#include "report/text.h"

#include <inttypes.h>

typedef struct {
    const finding *found;
    GString *text;
    GPtrArray *strings;
} page;

/* Each takes its string, and gives one that lives as long as the page. */
static const char *code(const page *out, char *text, bool in_table) {
    return text_keep(out->strings, text_code(text_keep(out->strings, text), in_table));
}

static const char *prose(const page *out, char *text) {
    return text_keep(out->strings, text_prose(text_keep(out->strings, text)));
}

static void write_block(const page *out, const char *language_name, const char *lines) {
    g_string_append_printf(out->text, "%s\n", text_keep(out->strings, text_block(language_name, lines)));
}

static void write_source(const page *out, const char *lead, const source_line *line, const char *operands) {
    if (!line->line) {
        return;
    }
    g_string_append_printf(out->text, "%s %s", lead, code(out, describe_line(line), false));
    if (*line->function) {
        g_string_append_printf(out->text, ", in %s", code(out, g_strdup(line->function), false));
    }
    g_string_append_printf(out->text, "%s%s.\n\n", *operands ? ": " : "", prose(out, g_strdup(operands)));
    if (*line->text) {
        g_autofree char *spaced = g_strdelimit(g_strdup(line->text), "\t", ' ');
        write_block(out, "cpp", text_keep(out->strings, text_plain(spaced)));
    }
}

static void write_description(const page *out) {
    const verdict *failure = &out->found->failure;
    const char *name = code(out, g_strdup(out->found->tested->name), false);
    g_string_append_printf(out->text, "# %s %s%s%s\n\n## Description\n\n", name,
                           describe_kind(kind_name(failure->kind)), *failure->operands ? ": " : "",
                           prose(out, g_strdup(failure->operands)));
    g_string_append_printf(out->text, "On a valid call with %s of tensors, %s %s: %s.\n\n",
                           prose(out, describe_memory(&out->found->failing)), name,
                           describe_kind(kind_name(failure->kind)), prose(out, g_strdup(failure->reason)));
    write_source(out, failure->blamed.line ? "The cause is at" : "It happens at", verdict_site(failure),
                 failure->operands);
    if (describe_shows_elsewhere(failure)) {
        write_source(out, "It shows at", &failure->symptom, "");
    }
}

static void write_outcome(const page *out) {
    char *place = describe_place(out->found);
    char *expected = describe_expected(out->found);
    char *actual = describe_actual(out->found);
    g_string_append(out->text, "## Expected and observed\n\n");
    if (place) {
        g_string_append_printf(out->text, "- Where: %s\n", code(out, place, false));
    }
    g_string_append_printf(out->text, "- Expected: %s\n- Observed: %s\n\n",
                           expected ? prose(out, expected)
                                    : "the right result, or an error that refuses the size",
                           prose(out, actual ? actual : g_strdup(out->found->failure.reason)));
}

static char *tensor_text(const brink_problem *problem, int tensor) {
    const brink_array *array = &problem->view.tensor[tensor];
    GString *text = g_string_new(dtype_name(array->dtype));
    for (int axis = 0; axis < array->rank; axis++) {
        g_string_append_printf(text, "%s%" PRId64 "%s", axis ? ", " : "[", array->shape[axis],
                               axis + 1 == array->rank ? "]" : "");
    }
    for (int axis = 0; axis < array->rank && !array->dense; axis++) {
        g_string_append_printf(text, "%s%" PRId64, axis ? ", " : " strides ", array->strides[axis]);
    }
    if (array->shift) {
        g_string_append_printf(text, " shift %" PRId64, array->shift);
    }
    return g_string_free(text, false);
}

/* Takes both values. Those that differ are bold. */
static void write_row(const page *out, const char *name, char *failing, char *passing) {
    const char *mark = passing && !g_str_equal(failing, passing) ? "**" : "";
    g_string_append_printf(out->text, "| %s | %s%s%s |", prose(out, g_strdup(name)), mark,
                           code(out, failing, true), mark);
    if (passing) {
        g_string_append_printf(out->text, " %s%s%s |", mark, code(out, passing, true), mark);
    }
    g_string_append_c(out->text, '\n');
}

static void write_sizes(const page *out) {
    const finding *found = out->found;
    const bool both = found->has_passing;
    brink_problem failing;
    brink_problem passing;
    describe_problem(&found->failing, &failing);
    describe_problem(both ? &found->passing : &found->failing, &passing);
    g_string_append(out->text,
                    both ? "## Sizes\n\n| | Fails | Works |\n|---|---|---|\n"
                         : "## Sizes\n\nNo nearby call was found that works.\n\n| | Fails |\n|---|---|\n");
    for (int i = 0; i < failing.op->own_field_count; i++) {
        const char *name = failing.op->fields[i].name;
        write_row(out, name, problem_text(&failing, name, NULL),
                  both ? problem_text(&passing, name, NULL) : NULL);
    }
    for (int i = 0; i < failing.op->tensor_count; i++) {
        g_autofree char *name = g_strconcat("tensor ", failing.op->tensors[i].name, NULL);
        write_row(out, name, tensor_text(&failing, i), both ? tensor_text(&passing, i) : NULL);
    }
    write_row(out, "memory needed", describe_memory(&found->failing),
              both ? describe_memory(&found->passing) : NULL);
    g_string_append_c(out->text, '\n');
}

static void write_reproducer(const page *out, const reproducer *proof) {
    g_string_append_printf(
        out->text, "## Reproducer\n\n`%s` needs only the compiler and the code under test.\n\n", proof->file);
    g_autoptr(GString) commands = g_string_new(NULL);
    for (char **command = proof->commands; *command; command++) {
        g_string_append_printf(commands, "%s%s\n", command == proof->commands ? "" : "# or: ", *command);
    }
    g_string_append(commands, "./repro            # exits 1 while the bug exists, and 0 once it is fixed\n");
    g_string_append(commands, out->found->has_passing ? "./repro passing    # exits 0\n" : "");
    write_block(out, "sh", commands->str);
    g_string_append(out->text, "It exits 77 with no device or too little memory.");
    if (proof->holds_site) {
        g_string_append(out->text,
                        " The line at fault is in the target's own text, of which the reproducer holds a "
                        "copy: to try a fix, make it in that copy too.");
    }
    if (describe_forgiveness(out->found)) {
        g_string_append_printf(out->text, "\n\n%s", describe_forgiveness(out->found));
    }
    g_string_append_printf(out->text, "\n\n<details><summary>%s</summary>\n\n", proof->file);
    write_block(out, g_str_has_suffix(proof->file, ".c") ? "c" : "cpp", proof->source);
    g_string_append(out->text, "</details>\n\n");
}

static void write_environment(const page *out, const char *const *environment) {
    g_string_append(out->text, "## Environment\n\n");
    for (; *environment; environment += 2) {
        g_string_append_printf(out->text, "- %s: %s\n", environment[0], prose(out, g_strdup(environment[1])));
    }
    const bool simulated = g_str_equal(out->found->tested->origin->device->name, "sim");
    g_string_append_printf(out->text, "\nFound by the fuzzer brink%s, with this case:\n\n",
                           simulated ? ", which ran the unmodified source on a GPU simulated on the CPU"
                                     : "");
    g_autofree char *failing = describe_case(&out->found->failing);
    g_string_append(out->text, text_keep(out->strings, text_block("", failing)));
}

char *markdown_report(const finding *found, const reproducer *proof, const char *lack,
                      const char *const *environment) {
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    const page out = {found, g_string_new(NULL), strings};
    write_description(&out);
    write_outcome(&out);
    write_sizes(&out);
    if (proof) {
        write_reproducer(&out, proof);
    } else {
        g_string_append_printf(out.text, "## Reproducer\n\nThere is none: %s.\n\n",
                               prose(&out, g_strdup(lack)));
    }
    write_environment(&out, environment);
    return g_string_free(out.text, false);
}
