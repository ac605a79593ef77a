/* Cases are held as text, which is far smaller than a parsed case. */
#include "campaign/replays.h"

#include "base/folder.h"
#include "base/shared.h"
#include "base/status.h"
#include "campaign/job.h"
#include "campaign/store.h"
#include "check/case_file.h"
#include "known/known.h"
#include "report/describe.h"

typedef struct {
    _Atomic int next, counted;
    bool passed[]; /* for each case */
} progress;

struct replays {
    const target *tested;
    const where *conditions;
    const campaign_options *options;
    GPtrArray *texts;
    GPtrArray *directories; /* for each of the first texts, or NULL where a pass would prove nothing */
    progress *shared;
};

static bool add_case(replays *first, const case_line *line, const brink_problem *problem) {
    const bool wanted = job_wants(first->conditions, first->options, problem);
    if (wanted) {
        g_ptr_array_add(first->texts, g_strdup(line->text));
    }
    return wanted;
}

/* `spelt` is a name, or a path, a colon and a name. */
static bool names_target(const char *spelt, const target *tested) {
    g_autofree char *ending = g_strconcat(":", tested->name, NULL);
    return spelt && (strcmp(spelt, tested->name) == 0 || g_str_has_suffix(spelt, ending));
}

/* Another file's target of the same name is other code, unless the file that failed has gone. */
static bool is_same_file(const char *spelt, const target *tested) {
    const size_t ending = strlen(tested->name) + strlen(":");
    g_autofree char *path = strlen(spelt) > ending ? g_strndup(spelt, strlen(spelt) - ending) : NULL;
    g_autofree char *failed = path ? realpath(path, NULL) : NULL;
    const target_origin *origin = tested->origin;
    g_autofree char *now = realpath(origin->source ? origin->source : origin->module, NULL);
    return !failed || g_strcmp0(failed, now) == 0;
}

static bool is_same_build(const case_origin *origin, const target *tested) {
    const target_origin *now = tested->origin;
    return is_same_file(origin->target, tested) && g_strcmp0(origin->device, now->device->name) == 0 &&
           g_strcmp0(origin->arch, now->arch) == 0 &&
           g_strv_equal((const char *const *)origin->flags, (const char *const *)now->flags) &&
           (!origin->against || (tested->against && names_target(origin->against, tested->against)));
}

static void add_finding(replays *first, const char *directory) {
    static brink_problem problem;
    g_autofree char *path = g_build_filename(directory, FINDING_FAILING_FILE, NULL);
    g_autoptr(GPtrArray) lines = case_file_read(path, NULL);
    const case_line *line = lines && lines->len ? lines->pdata[0] : NULL;
    g_auto(case_origin) origin = {0};
    if (line && case_origin_read(line, &origin, NULL) && names_target(origin.target, first->tested) &&
        case_line_problem(line, first->tested->op, &problem, NULL) && add_case(first, line, &problem)) {
        g_ptr_array_add(first->directories,
                        is_same_build(&origin, first->tested) ? g_strdup(directory) : NULL);
    }
}

static void add_findings(replays *first) {
    g_autofree char *findings = store_findings_path(first->options->folder);
    g_auto(GStrv) names = folder_names(findings, NULL);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *directory = g_build_filename(findings, *name, NULL);
        add_finding(first, directory);
    }
}

static bool add_regressions(replays *first, GError **error) {
    static brink_problem problem;
    const GPtrArray *lines = first->options->regressions;
    const brink_operator *op = first->tested->op;
    int left_out = 0;
    for (unsigned i = 0; lines && i < lines->len; i++) {
        const case_line *line = lines->pdata[i];
        g_autofree char *name = case_operator_name(line->text, strlen(line->text));
        if (name && g_ascii_strcasecmp(name, op->definition.name) != 0) {
            continue;
        }
        if (!case_line_problem(line, op, &problem, error)) {
            return false;
        }
        left_out += !add_case(first, line, &problem) && !where_broken(first->tested->preconditions, &problem);
    }
    if (left_out) {
        status_note("%s: --where or --memory leaves out %d of the cases to replay", first->tested->name,
                    left_out);
    }
    return true;
}

/* The cases of known findings that now fail in a way that no entry covers. */
static void add_new_failures(replays *first) {
    static brink_problem problem;
    g_autoptr(GArray) cases = known_new_failures(first->options->running.known, first->tested);
    for (unsigned i = 0; i < cases->len; i++) {
        g_autofree char *text = describe_case(&g_array_index(cases, test_case, i));
        describe_problem(&g_array_index(cases, test_case, i), &problem);
        add_case(first, &(case_line){.text = text}, &problem);
    }
}

replays *replays_new(const target *tested, const where *conditions, const campaign_options *options,
                     GError **error) {
    replays *first = g_new(replays, 1);
    *first = (replays){.tested = tested,
                       .conditions = conditions,
                       .options = options,
                       .texts = g_ptr_array_new_with_free_func(g_free),
                       .directories = g_ptr_array_new_with_free_func(g_free)};
    if (!options->repeatable) {
        add_findings(first);
    }
    add_new_failures(first);
    const bool good = add_regressions(first, error);
    first->shared = shared_new(sizeof(progress) + first->texts->len);
    if (!good) {
        g_clear_pointer(&first, replays_free);
    }
    return first;
}

void replays_free(replays *first) {
    shared_free(first->shared, sizeof(progress) + first->texts->len);
    g_ptr_array_unref(first->texts);
    g_ptr_array_unref(first->directories);
    g_free(first);
}

int replays_count_regressions(const replays *first) {
    return (int)(first->texts->len - first->directories->len);
}

bool replays_are_taken(const replays *first) {
    return first->shared->next >= (int)first->texts->len;
}

bool replays_take(replays *first, test_case *next, int *number) {
    *number = first->shared->next++;
    if (*number >= (int)first->texts->len) {
        return false;
    }
    const char *text = first->texts->pdata[*number];
    const bool parsed = case_parse(text, strlen(text), first->tested->op, next, NULL);
    g_assert(parsed);
    return true;
}

void replays_count_one(replays *first) {
    first->shared->counted++;
}

bool replays_are_counted(const replays *first) {
    return first->shared->counted >= (int)first->texts->len;
}

/* Adding a guard is a fix too. */
void replays_note(replays *first, int number, const verdict *result) {
    replays_count_one(first);
    first->shared->passed[number] = result->outcome == OUTCOME_PASS || result->outcome == OUTCOME_DECLINED;
}

void replays_note_finding(replays *first, const char *directory) {
    for (unsigned i = 0; i < first->directories->len; i++) {
        if (g_strcmp0(first->directories->pdata[i], directory) == 0) {
            g_clear_pointer(&first->directories->pdata[i], g_free);
        }
    }
}

GStrv replays_fixed(const replays *first) {
    g_autoptr(GStrvBuilder) fixed = g_strv_builder_new();
    for (unsigned i = 0; i < first->directories->len; i++) {
        if (first->directories->pdata[i] && first->shared->passed[i]) {
            g_strv_builder_add(fixed, first->directories->pdata[i]);
        }
    }
    return g_strv_builder_end(fixed);
}
