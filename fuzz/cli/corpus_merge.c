/* brink corpus merge: adds the cases and findings of some folders to another. All is read before anything is
 * written, and nothing that is there is replaced, so a merge can be run again at any time. */
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/status.h"
#include "campaign/store.h"
#include "cli/corpus.h"
#include "report/describe.h"

typedef struct {
    const char *folder; /* interned: where it goes */
    char *text;
} planned_entry;

typedef struct {
    const corpus_request *asked;
    const GPtrArray *targets; /* of --target; may be empty */
    GArray *entries;          /* planned_entry */
    GPtrArray *findings;      /* the paths of their folders */
} merging;

static void clear_entry(void *cleared) {
    g_free(((planned_entry *)cleared)->text);
}

static void plan_entry(merging *plan, const char *corpus_name, const char *text) {
    g_autofree char *folder =
        g_build_filename(plan->asked->folder, corpus_name ? "corpus" : NULL, corpus_name, NULL);
    const planned_entry planned = {g_intern_string(folder), g_strconcat(text, "\n", NULL)};
    g_array_append_val(plan->entries, planned);
}

/* One folder may hold the cases of many operators, but a misspelt `op=` must not drop one unseen. */
static bool plan_for_targets(merging *plan, const case_line *line, GError **error) {
    static brink_problem problem;
    g_autofree char *name = case_operator_name(line->text, strlen(line->text));
    bool is_taken = false;
    for (unsigned i = 0; i < plan->targets->len; i++) {
        const target *tested = plan->targets->pdata[i];
        if (name && g_ascii_strcasecmp(name, tested->op->definition.name) != 0) {
            continue;
        }
        if (!case_line_problem(line, tested->op, &problem, error)) {
            return false;
        }
        g_autofree char *corpus_name = store_name(tested);
        g_autofree char *text = describe_case(&problem.fields);
        plan_entry(plan, corpus_name, text);
        is_taken = true;
    }
    if (is_taken || !name || operator_find(name, error)) {
        return true;
    }
    g_prefix_error(error, "%s:%d: ", line->path, line->number);
    return false;
}

/* A corpus entry may be of a user's operator that has a built-in one's name, so only a case file is checked.
 */
static bool plan_file(merging *plan, const char *path, const char *corpus_name, bool is_entry,
                      GError **error) {
    g_autoptr(GPtrArray) lines = case_file_read(path, error);
    for (unsigned i = 0; lines && i < lines->len; i++) {
        const case_line *line = lines->pdata[i];
        if (!corpus_name && plan->targets->len) {
            if (!plan_for_targets(plan, line, error)) {
                return false;
            }
        } else if (is_entry || corpus_check_line(line, error)) {
            plan_entry(plan, corpus_name, line->text);
        } else {
            return false;
        }
    }
    return lines;
}

/* A campaign loads each file of its corpus, whatever a user has called it. */
static void list_other_names(const char *path, case_listing *listed) {
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *const lists[] = {listed->files, listed->entries};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (unsigned j = 0; j < lists[i]->len; j++) {
            g_hash_table_add(taken, lists[i]->pdata[j]);
        }
    }
    g_auto(GStrv) names = folder_names(path, NULL);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *inside = g_build_filename(path, *name, NULL);
        if (!g_hash_table_contains(taken, inside) && g_file_test(inside, G_FILE_TEST_IS_REGULAR)) {
            g_ptr_array_add(listed->entries, g_steal_pointer(&inside));
        }
    }
}

/* A crash of a machine may leave an entry damaged, which should not hold up the rest for ever. */
static bool plan_corpus(merging *plan, const char *path, const char *corpus_name, GError **error) {
    g_auto(case_listing) listed;
    bool good = case_folder_list(path, &listed, error);
    if (corpus_name) {
        list_other_names(path, &listed);
    }
    for (unsigned i = 0; good && i < listed.files->len; i++) {
        good = plan_file(plan, listed.files->pdata[i], corpus_name, false, error);
    }
    for (unsigned i = 0; good && i < listed.entries->len; i++) {
        g_autoptr(GError) damage = NULL;
        if (!plan_file(plan, listed.entries->pdata[i], corpus_name, true, &damage)) {
            status_note("left out: %s", damage->message);
        }
    }
    return good;
}

/* A new array with the paths of the folders in `part` of a campaign's folder. */
static GPtrArray *list_part(const char *campaign, const char *part, GError **error) {
    g_autofree char *path = g_build_filename(campaign, part, NULL);
    g_auto(GStrv) names =
        g_file_test(path, G_FILE_TEST_EXISTS) ? folder_names(path, error) : g_new0(char *, 1);
    GPtrArray *paths = names ? g_ptr_array_new_with_free_func(g_free) : NULL;
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *inside = g_build_filename(path, *name, NULL);
        if (g_file_test(inside, G_FILE_TEST_IS_DIR)) {
            g_ptr_array_add(paths, g_steal_pointer(&inside));
        }
    }
    return paths;
}

static bool plan_campaign(merging *plan, const char *path, GError **error) {
    g_autoptr(GPtrArray) corpora = list_part(path, "corpus", error);
    GPtrArray *findings = corpora ? list_part(path, RECORD_FINDINGS_FOLDER, error) : NULL;
    bool good = findings;
    if (findings) {
        g_ptr_array_extend_and_steal(plan->findings, findings);
    }
    for (unsigned i = 0; good && i < corpora->len; i++) {
        good = plan_corpus(plan, corpora->pdata[i], strrchr(corpora->pdata[i], '/') + 1, error);
    }
    return good;
}

static bool plan_source(merging *plan, const char *path, bool into_campaign, GError **error) {
    if (corpus_is_campaign(path)) {
        return plan_campaign(plan, path, error);
    }
    const unsigned before = plan->entries->len;
    const bool good = g_file_test(path, G_FILE_TEST_IS_DIR) ? plan_corpus(plan, path, NULL, error)
                                                            : plan_file(plan, path, NULL, false, error);
    if (good && plan->entries->len == before) {
        return fail(error, "%s holds no case%s: give a campaign's folder, a corpus or case files", path,
                    plan->targets->len ? " for that target" : "");
    }
    return good &&
           (!into_campaign || plan->targets->len ||
            fail(error, "%s is not a campaign's folder: say with --target whose corpus it joins", path));
}

/* A finding's name holds its signature, so one that is there already is the same finding. */
static bool add_finding(const char *campaign, const char *path, bool *is_new, GError **error) {
    const char *name = strrchr(path, '/') + 1;
    g_autofree char *findings = store_findings_path(campaign);
    g_autofree char *directory = g_build_filename(findings, name, NULL);
    *is_new = !g_file_test(directory, G_FILE_TEST_EXISTS);
    return !*is_new || finding_copy(path, findings, name, error);
}

/* Findings go first, since they are what a full disk must not keep out. */
static bool carry_out(const merging *plan, GError **error) {
    const corpus_request *asked = plan->asked;
    json_int_t cases = 0;
    json_int_t findings = 0;
    bool is_new = false;
    for (unsigned i = 0; i < plan->findings->len; i++, findings += is_new) {
        if (!add_finding(asked->folder, plan->findings->pdata[i], &is_new, error)) {
            return false;
        }
    }
    for (unsigned i = 0; i < plan->entries->len; i++, cases += is_new) {
        const planned_entry *entry = &g_array_index(plan->entries, planned_entry, i);
        g_autofree char *name = corpus_entry_name(entry->text);
        if (interrupted()) {
            return fail_untested(error, "interrupted before the end");
        }
        if (!corpus_add_file(entry->folder, name, entry->text, &is_new, error)) {
            return false;
        }
    }
    corpus_tell(&asked->given->out,
                json_pack("{s:s, s:I, s:I}", "type", "merged", "cases", cases, "findings", findings),
                "%s: new cases: %lld of %u; new findings: %lld of %u", asked->folder, cases,
                plan->entries->len, findings, plan->findings->len);
    return true;
}

exit_status corpus_merge(const corpus_request *asked, GError **error) {
    const invocation *given = asked->given;
    g_auto(selection) chosen;
    selection_init(&chosen);
    if (given->target && !lookup_targets(given->target, &given->choices, &chosen, error)) {
        return EXIT_CLEAN;
    }
    if (chosen.unavailable->len) {
        return EXIT_UNTESTED;
    }
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(planned_entry));
    g_array_set_clear_func(entries, clear_entry);
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(g_free);
    merging plan = {asked, chosen.targets, entries, findings};
    bool into_campaign = given->target || corpus_is_campaign(asked->folder);
    for (GStrv path = asked->arguments; *path; path++) {
        into_campaign |= corpus_is_campaign(*path);
    }
    bool good = true;
    for (GStrv path = asked->arguments; good && *path; path++) {
        good = plan_source(&plan, *path, into_campaign, error);
    }
    if (good && (!into_campaign || store_claim(asked->folder, error))) {
        carry_out(&plan, error);
    }
    return EXIT_CLEAN;
}
