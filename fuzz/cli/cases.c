/* Looks each distinct origin up once, however many cases name it. */
#include "cli/cases.h"

#include "compile/compile.h"

struct case_router {
    build_choices choices;
    const selection *forced;
    GHashTable *by_origin;     /* text -> selection */
    GHashTable *asked_for;     /* targets */
    GHashTable *by_directives; /* text -> a selection of `by_origin` */
    selection all;
    const char *path; /* with `number`, the last line that was routed */
    int number;
    const selection *named; /* by the last directives in that file, or NULL */
};

static void free_selection(void *freed) {
    selection_clear(freed);
    g_free(freed);
}

static const selection *select_once(case_router *router, const char *name, const build_choices *choices,
                                    bool asked_for, GError **error) {
    g_autofree char *flags = choices->flags ? g_strjoinv("\n", (char **)choices->flags) : g_strdup("");
    g_autofree char *key =
        g_strjoin("\n", name, choices->device ? choices->device->name : "",
                  choices->arch ? choices->arch : "", choices->against ? choices->against : "", flags, NULL);
    selection *chosen = g_hash_table_lookup(router->by_origin, key);
    if (chosen) {
        return chosen;
    }
    chosen = g_new(selection, 1);
    selection_init(chosen);
    g_hash_table_insert(router->by_origin, g_steal_pointer(&key), chosen);
    if (!lookup_targets(name, choices, chosen, error)) {
        return NULL;
    }
    for (unsigned i = 0; i < chosen->targets->len; i++) {
        selection_add(&router->all, chosen->targets->pdata[i]);
        if (asked_for) {
            g_hash_table_add(router->asked_for, chosen->targets->pdata[i]);
        }
    }
    g_ptr_array_extend(router->all.unavailable, chosen->unavailable, (GCopyFunc)(void (*)(void))g_strdup,
                       NULL);
    return chosen;
}

case_router *router_new(const char *target_name, const build_choices *choices, GError **error) {
    g_autoptr(case_router) router = g_new0(case_router, 1);
    router->choices = *choices;
    router->by_origin = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_selection);
    router->by_directives = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    router->asked_for = g_hash_table_new(NULL, NULL);
    selection_init(&router->all);
    if (target_name) {
        router->forced = select_once(router, target_name, choices, true, error);
    }
    return !target_name || router->forced ? g_steal_pointer(&router) : NULL;
}

void router_free(case_router *router) {
    g_hash_table_unref(router->by_origin);
    g_hash_table_unref(router->by_directives);
    g_hash_table_unref(router->asked_for);
    selection_clear(&router->all);
    g_free(router);
}

const selection *router_all(const case_router *router) {
    return &router->all;
}

bool router_was_asked_for(const case_router *router, const target *tested) {
    return g_hash_table_contains(router->asked_for, tested);
}

static const selection *select_origin(case_router *router, const case_origin *origin, GError **error) {
    build_choices choices = router->choices;
    const device *recorded = origin->device ? compile_find_device(origin->device, error) : NULL;
    if (origin->device && !recorded) {
        return NULL;
    }
    if (!choices.device) {
        choices.device = recorded;
    }
    /* An architecture belongs to the device that it was recorded on. */
    if (!choices.arch && (!recorded || choices.device == recorded)) {
        choices.arch = origin->arch;
    }
    if (!choices.against) {
        choices.against = origin->against;
    }
    if (!choices.flags) {
        choices.flags = (const char *const *)origin->flags;
    }
    return select_once(router, origin->target, &choices, true, error);
}

/* A new string with all that a line's origin depends on, or NULL if it has no directive. */
static char *directives_key(const case_line *line) {
    GString *key = NULL;
    for (GStrv comment = line->comments; comment && *comment; comment++) {
        if (case_comment_is_directive(*comment)) {
            const char *slash = strrchr(line->path, '/');
            key = key ? key : g_string_new_len(line->path, slash ? slash + 1 - line->path : 0);
            g_string_append(g_string_append_c(key, '\n'), *comment);
        }
    }
    return key ? g_string_free(key, false) : NULL;
}

/* Working out an origin looks at the file system, so the files of one folder share that work. */
static bool follow_directives(case_router *router, const case_line *line, GError **error) {
    if (line->path != router->path || line->number <= router->number) {
        router->named = NULL;
    }
    router->path = line->path;
    router->number = line->number;
    g_autofree char *key = directives_key(line);
    if (!key) {
        return true;
    }
    router->named = g_hash_table_lookup(router->by_directives, key);
    g_auto(case_origin) origin = {0};
    if (!router->named && case_origin_read(line, &origin, error)) {
        router->named = select_origin(router, &origin, error);
        g_hash_table_insert(router->by_directives, g_steal_pointer(&key), (void *)router->named);
    }
    return router->named;
}

static const selection *select_builtin(case_router *router, const char *operator_name, GError **error) {
    if (!operator_name) {
        fail(error, "the case names no operator: add `op=`, or give --target");
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    if (!operator_find(operator_name, &cause)) {
        fail(error, "%s; for an operator of your own, give its file with --target", cause->message);
        return NULL;
    }
    return select_once(router, operator_name, &router->choices, false, error);
}

static bool add_case(GArray *routed, const target *tested, const case_line *line, GError **error) {
    static brink_problem problem;
    test_case parsed;
    if (!case_parse(line->text, strlen(line->text), tested->op, &parsed, error) ||
        !problem_from_case(&parsed, &problem, error)) {
        return false;
    }
    const routed_case pair = {tested, problem.fields};
    g_array_append_val(routed, pair);
    return true;
}

static GArray *route(case_router *router, const case_line *line, bool must_run, GError **error) {
    if (!router->forced && !follow_directives(router, line, error)) {
        return NULL;
    }
    g_autofree char *name = case_operator_name(line->text, strlen(line->text));
    const selection *chosen = router->forced ? router->forced : router->named;
    chosen = chosen ? chosen : select_builtin(router, name, error);
    if (!chosen) {
        return NULL;
    }
    g_autoptr(GArray) routed = g_array_new(false, false, sizeof(routed_case));
    for (unsigned i = 0; i < chosen->targets->len; i++) {
        const target *tested = chosen->targets->pdata[i];
        const bool is_meant = !name || g_ascii_strcasecmp(name, tested->op->definition.name) == 0;
        if (is_meant && !add_case(routed, tested, line, error)) {
            return NULL;
        }
    }
    if (routed->len || (!chosen->targets->len && !must_run)) {
        return g_steal_pointer(&routed);
    }
    /* --target picks its own cases out of a folder, but a misspelt `op=` must not drop one unseen. */
    if (!chosen->targets->len) {
        fail_untested(error, "no target can run the case here");
    } else if (operator_find(name, error) && (must_run || !router->forced)) {
        fail(error, "the case is for the operator %s, and the target is not: correct one of them", name);
    }
    return *error ? NULL : g_steal_pointer(&routed);
}

static GArray *locate_error(GArray *routed, const case_line *line, GError **error) {
    if (!routed && line->path) {
        g_prefix_error(error, "%s:%d: ", line->path, line->number);
    }
    return routed;
}

GArray *router_route(case_router *router, const case_line *line, GError **error) {
    return locate_error(route(router, line, false, error), line, error);
}

GArray *router_route_one(case_router *router, const case_line *line, GError **error) {
    return locate_error(route(router, line, true, error), line, error);
}

GArray *cli_load_case(const invocation *given, const char *path, GError **error) {
    g_autofree char *inside = g_build_filename(path, FINDING_FAILING_FILE, NULL);
    g_autoptr(GPtrArray) lines =
        case_file_read(g_file_test(inside, G_FILE_TEST_EXISTS) ? inside : path, error);
    if (!lines) {
        return NULL;
    }
    if (lines->len != 1) {
        fail(error, "%s holds %u cases: give a file with one", path, lines->len);
        return NULL;
    }
    g_autoptr(case_router) router = router_new(given->target, &given->choices, error);
    return router ? router_route_one(router, lines->pdata[0], error) : NULL;
}
