/* brink corpus: finds the action, and holds what the actions share. */
#include "cli/corpus.h"

#include "base/folder.h"
#include "base/status.h"
#include "report/json.h"

#include <errno.h>
#include <unistd.h>

static struct {
    char *folder, *name, *comment;
} typed;

static const GOptionEntry own_options[] = {
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &typed.folder, "The folder to add to, or to prune", "DIR"},
    {"name", 0, 0, G_OPTION_ARG_FILENAME, &typed.name, "For promote: the name of the case file", "NAME"},
    {"comment", 0, 0, G_OPTION_ARG_FILENAME, &typed.comment, "For promote: what the case is for", "TEXT"},
    G_OPTION_ENTRY_NULL};

static const struct {
    const char *name, *arguments;
    corpus_action *run;
} actions[] = {{"merge", "FOLDER...", corpus_merge},
               {"prune", "TARGET...", corpus_prune},
               {"promote", "FINDING...", corpus_promote}};

bool corpus_is_campaign(const char *folder) {
    g_autofree char *corpus = g_build_filename(folder, "corpus", NULL);
    g_autofree char *findings = g_build_filename(folder, RECORD_FINDINGS_FOLDER, NULL);
    return g_file_test(corpus, G_FILE_TEST_IS_DIR) || g_file_test(findings, G_FILE_TEST_IS_DIR);
}

char *corpus_entry_name(const char *text) {
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);
}

bool corpus_check_line(const case_line *line, GError **error) {
    static brink_problem problem;
    g_autofree char *name = case_operator_name(line->text, strlen(line->text));
    if (!name) {
        return fail(error, "%s:%d: the line names no operator: a case has `op=`", line->path, line->number);
    }
    const brink_operator *op = operator_find(name, NULL);
    return !op || case_line_problem(line, op, &problem, error);
}

/* A link, unlike a rename, fails if someone has taken the name meanwhile. Some file systems have none. */
static bool publish(const char *draft, const char *path, bool *is_new) {
    *is_new = link(draft, path) == 0 || (errno != EEXIST && rename(draft, path) == 0);
    return *is_new || errno == EEXIST;
}

bool corpus_add_file(const char *folder, const char *name, const char *text, bool *is_new, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    *is_new = false;
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        return true;
    }
    g_autofree char *draft = g_mkdir_with_parents(folder, 0777) == 0 ? folder_draft(folder, text) : NULL;
    const bool good = draft && publish(draft, path, is_new);
    const int cause = errno;
    if (draft) {
        unlink(draft);
    }
    return good || fail(error, "cannot write %s (%s): make room there, or choose another folder with --out",
                        path, g_strerror(cause));
}

void corpus_tell(const reporter *out, json_t *line, const char *format, ...) {
    status_clear();
    if (out->json) {
        json_print(out->stream, line);
        return;
    }
    json_decref(line);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = status_format(format, arguments);
    va_end(arguments);
    fprintf(out->stream, "%s\n", sentence);
}

static exit_status corpus(const invocation *given, GError **error) {
    size_t chosen = 0;
    while (chosen < G_N_ELEMENTS(actions) && !g_str_equal(actions[chosen].name, given->arguments[0])) {
        chosen++;
    }
    if (chosen == G_N_ELEMENTS(actions)) {
        fail(error, "unknown action '%s': use merge, prune or promote", given->arguments[0]);
    } else if (!given->arguments[1] || !typed.folder || !*typed.folder) {
        fail(error, "usage: brink corpus %s %s --out DIR", actions[chosen].name, actions[chosen].arguments);
    } else if ((typed.name || typed.comment) && actions[chosen].run != corpus_promote) {
        fail(error, "--name and --comment are for promote: leave them out");
    } else if (given->target && actions[chosen].run != corpus_merge) {
        fail(error, "--target is for merge: leave it out");
    } else {
        return actions[chosen].run(
            &(corpus_request){given, given->arguments + 1, typed.folder, typed.name, typed.comment}, error);
    }
    return EXIT_USAGE;
}

const verb corpus_verb = {
    .name = "corpus",
    .arguments = "merge|prune|promote ...",
    .summary = "Merge or prune corpora, or promote a finding to a regression case",
    .examples =
        "  brink corpus merge shard-1 shard-2 --out brink-out\n"
        "  brink corpus prune my_target.cu --out brink-out\n"
        "  brink corpus promote brink-out/findings/NAME --out regressions --comment 'Rows past 2^31'\n",
    .takes = TAKES_LIMITS | TAKES_TARGET,
    .options = own_options,
    .run = corpus,
};
