/* Finds the verb, reads the options that verbs share, and turns the outcome into an exit status. */
#include "cli/verb.h"

#include "base/interrupt.h"
#include "base/status.h"
#include "campaign/store.h"
#include "cli/amount.h"
#include "compile/compile.h"
#include "report/results.h"
#include "report/text.h"

#include <errno.h>
#include <locale.h>
#include <unistd.h>

static const verb *const verbs[] = {&init_verb,   &list_verb,  &fuzz_verb,   &run_verb,      &replay_verb,
                                    &report_verb, &known_verb, &corpus_verb, &minimize_verb, &repro_verb,
                                    &canary_verb, &build_verb, &doctor_verb};

#define USUAL_FOLDER "brink-out"

enum { USUAL_PATIENCE = 10 };

/* Texts are taken as file names, which GLib passes on as the bytes they are. */
static struct {
    char *device, *arch, *memory, *timeout, *target, *against, *folder, *known;
    gboolean json, full;
} typed;

static const struct {
    int taken_with;
    GOptionEntry entry;
} shared_options[] = {
    {TAKES_TARGET,
     {"target", 0, 0, G_OPTION_ARG_FILENAME, &typed.target, "Run on this target, whatever the file says",
      "TARGET"}},
    {TAKES_AGAINST,
     {"against", 0, 0, G_OPTION_ARG_FILENAME, &typed.against, "Also compare the outputs with this target's",
      "OTHER"}},
    {TAKES_FULL,
     {"full", 0, 0, G_OPTION_ARG_NONE, &typed.full, "Run every block on sim, not a sample", NULL}},
    {TAKES_OUT | KEEPS_RECORD | MERGES_RECORDS,
     {"out", 0, 0, G_OPTION_ARG_FILENAME, &typed.folder,
      "The folder for findings, reports and the corpus (brink-out)", "DIR"}},
    {OUT_RECORDS, {"out", 0, 0, G_OPTION_ARG_FILENAME, &typed.folder, "Write reports in this folder", "DIR"}},
    {TAKES_KNOWN,
     {"known", 0, 0, G_OPTION_ARG_FILENAME, &typed.known,
      "Fail only on findings that this file does not list", "FILE"}},
    {TAKES_LIMITS,
     {"memory", 0, 0, G_OPTION_ARG_FILENAME, &typed.memory, "The most device memory for a case, as in 20GiB",
      "SIZE"}},
    {TAKES_LIMITS,
     {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &typed.timeout, "How long without progress is a hang (10s)",
      "TIME"}},
    {0,
     {"device", 0, 0, G_OPTION_ARG_FILENAME, &typed.device, "sim (the default), hip, cuda or cpu", "DEVICE"}},
    {0,
     {"arch", 0, 0, G_OPTION_ARG_FILENAME, &typed.arch,
      "The GPU to build for, or for sim to be, as in gfx1030", "ARCH"}},
    {0, {"json", 0, 0, G_OPTION_ARG_NONE, &typed.json, "Print JSON Lines on standard output", NULL}},
};

static void print_help(FILE *stream) {
    fputs("brink finds the bugs that GPU operators have near 2^31 and 2^32.\n\n"
          "Usage: brink VERB [OPTION...] [-- COMPILER FLAG...]\n\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
        fprintf(stream, "  %-10s%s\n", verbs[i]->name, verbs[i]->summary);
    }
    fputs("\nA TARGET is a name such as operator/builtin, an operator, a source file, or a built module.\n"
          "Exit status: 0 clean, 1 findings, 2 wrong usage or harness error, 3 a target was not tested.\n"
          "`brink VERB --help` lists a verb's options, and `brink --version` prints the version.\n",
          stream);
}

static const verb *find_verb(const char *name, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
        if (strcmp(verbs[i]->name, name) == 0) {
            return verbs[i];
        }
    }
    fail(error, "unknown verb '%s': `brink --help` lists them, and options follow the verb", name);
    return NULL;
}

static GOptionContext *describe_options(const verb *chosen) {
    g_autofree char *name = g_strconcat("brink ", chosen->name, NULL);
    g_set_prgname(name);
    GOptionContext *context = g_option_context_new(chosen->arguments);
    g_option_context_set_summary(context, chosen->summary);
    g_autofree char *examples = chosen->examples ? g_strconcat("Examples:\n", chosen->examples, NULL) : NULL;
    g_option_context_set_description(context, examples);
    if (chosen->options) {
        g_option_context_add_main_entries(context, chosen->options, NULL);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(shared_options); i++) {
        if (!shared_options[i].taken_with || chosen->takes & shared_options[i].taken_with) {
            const GOptionEntry entries[] = {shared_options[i].entry, G_OPTION_ENTRY_NULL};
            g_option_context_add_main_entries(context, entries, NULL);
        }
    }
    return context;
}

/* `words` starts with the verb. */
static bool read_options(const verb *chosen, char **words, const char *program, invocation *given,
                         GError **error) {
    int count = 0;
    while (words[count] && strcmp(words[count], "--") != 0) {
        count++;
    }
    const char *const *flags = words[count] ? (const char *const *)words + count + 1 : NULL;
    words[count] = NULL;
    g_autoptr(GOptionContext) context = describe_options(chosen);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, &count, &words, &cause)) {
        return fail(error, "%s: see `brink %s --help`; compiler flags follow `--`", cause->message,
                    chosen->name);
    }
    words[count] = NULL;
    if (count == 1 && chosen->arguments[0] && chosen->arguments[0] != '[') {
        return fail(error, "usage: brink %s %s; `brink %s --help` has examples", chosen->name,
                    chosen->arguments, chosen->name);
    }
    if (typed.folder && !*typed.folder) {
        return fail(error, "--out is empty: name a folder");
    }
    *given = (invocation){.arguments = words + 1,
                          .choices = {.arch = typed.arch, .flags = flags, .against = typed.against},
                          .running = {.patience = USUAL_PATIENCE},
                          .out = reporter_for_stdout(typed.json, program),
                          .target = typed.target,
                          .folder = typed.folder ? typed.folder : USUAL_FOLDER,
                          .known = typed.known,
                          .effort = typed.full ? EFFORT_FULL : EFFORT_SAMPLE};
    if (typed.device) {
        given->choices.device = compile_find_device(typed.device, error);
    }
    return (!typed.device || given->choices.device) &&
           amount_bytes("--memory", typed.memory, &given->running.memory, error) &&
           amount_seconds("--timeout", typed.timeout, &given->running.patience, error);
}

/* The folder that --out names among words that may not parse as a whole, or NULL. */
static const char *find_out_option(char **words) {
    const char *folder = NULL;
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (g_str_has_prefix(*words, "--out=")) {
            folder = *words + strlen("--out=");
        } else if (strcmp(*words, "--out") == 0) {
            folder = words[1];
        }
    }
    return folder;
}

static bool holds_record(const char *folder) {
    g_autofree char *path = g_build_filename(folder, RECORD_FILE, NULL);
    return *folder && g_file_test(path, G_FILE_TEST_EXISTS);
}

/* NULL for the usual choice. */
static char *name_chosen_device(void) {
    if (!typed.arch && (!typed.device || g_ascii_strcasecmp(typed.device, "sim") == 0)) {
        return NULL;
    }
    return g_strjoin(" ", typed.device ? typed.device : "sim", typed.arch, NULL);
}

/* A command line that cannot be read makes no folder, but it does end the life of the reports in one. A
 * folder that another run holds, or that has a user's files under our names, is left alone. */
static record *begin_record(const verb *chosen, const char *folder, const char *command, GError **error) {
    const bool understood = !*error;
    GError **reported = understood ? error : NULL;
    folder = !folder && chosen->takes & (KEEPS_RECORD | MERGES_RECORDS) ? USUAL_FOLDER : folder;
    if (!folder || !(chosen->takes & (KEEPS_RECORD | OUT_RECORDS | MERGES_RECORDS)) ||
        (!understood && !holds_record(folder)) || !results_check_folder(folder, reported) ||
        !store_claim(folder, reported)) {
        return NULL;
    }
    results_withdraw(folder);
    g_autofree char *where_run = name_chosen_device();
    return chosen->takes & MERGES_RECORDS ? NULL : record_begin(folder, command, where_run, reported);
}

static exit_status run_verb_with(const verb *chosen, char **words, GError **error) {
    g_autofree char *command = text_command((const char *const *)words);
    const char *folder = find_out_option(words);
    invocation given = {0};
    read_options(chosen, words + 1, words[0], &given, error);
    interrupt_catch();
    record *kept = begin_record(chosen, *error ? folder : typed.folder, command, error);
    given.out.record = kept;
    exit_keep_record(kept);
    exit_status status = *error ? EXIT_USAGE : chosen->run(&given, error);
    status = *error ? exit_worst(status, exit_for_error(*error)) : status;
    status = fflush(stdout) != 0 || ferror(stdout) ? EXIT_USAGE : status;
    g_autoptr(GError) unwritten = NULL;
    if (!record_end(kept, status, *error, &unwritten)) {
        status_note("%s", unwritten->message);
        return EXIT_USAGE;
    }
    if ((kept || chosen->takes & MERGES_RECORDS) && !*error && !given.out.json) {
        g_autofree char *page = g_build_filename(given.folder, RECORD_REPORTS_FOLDER, RECORD_PAGE_FILE, NULL);
        status_note("the report is %s", page);
    }
    return status;
}

static exit_status dispatch(char **words, GError **error) {
    if (!words[1]) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(words[1], "--version") == 0) {
        puts("brink " BRINK_VERSION);
        return EXIT_CLEAN;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, words[1])) {
        if (!words[2]) {
            print_help(stdout);
            return EXIT_CLEAN;
        }
        words[1] = words[2];
        words[2] = "--help";
    }
    const verb *chosen = find_verb(words[1], error);
    return chosen ? run_verb_with(chosen, words, error) : EXIT_USAGE;
}

int main(int count, char **words) {
    (void)count;
    setlocale(LC_CTYPE, "C.UTF-8");
    GError *error = NULL;
    exit_status status = dispatch(words, &error);
    status_clear();
    if (error) {
        status_note("%s", error->message);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        status_note("cannot write to standard output: make room where it goes");
        status = EXIT_USAGE;
    }
    /* The destructors of loaded targets must not run here, where they could print, crash or open a GPU. */
    _exit(status);
}
