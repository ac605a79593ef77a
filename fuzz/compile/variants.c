/* A file cannot be built before its macros have values, nor its operator be asked for them before it is
 * built. So values that a flag does not list are read from the source's text. The targets then get
 * preconditions that name just the values that were built. */
#include "compile/variants.h"

#include "compile/compile.h"
#include "compile/database.h"

enum { MAX_VARIANTS = 64 };

typedef struct {
    char *name;
    GStrv values;
    const char *chosen;
} varying_field;

static void clear_field(void *cleared) {
    g_free(((varying_field *)cleared)->name);
    g_strfreev(((varying_field *)cleared)->values);
}

static GRegex *placeholder(void) {
    static GRegex *pattern;
    if (!pattern) {
        pattern = g_regex_new("\\{([A-Za-z_]\\w*)(?::([^{}]+))?\\}", G_REGEX_RAW, 0, NULL);
    }
    return pattern;
}

static bool defines_macro(GStrv flags, int index) {
    return g_str_has_prefix(flags[index], "-D") || (index > 0 && g_str_equal(flags[index - 1], "-D"));
}

/* The first group of the first match, or NULL. */
G_GNUC_PRINTF(2, 3) static char *first_match(const char *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *expression = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GRegex) pattern = g_regex_new(expression, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(pattern, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static void add_values(GPtrArray *values, const char *listed) {
    g_auto(GStrv) words = g_strsplit(listed, "|", -1);
    for (GStrv word = words; *word; word++) {
        (*word)[strcspn(*word, "=")] = '\0';
        if (!g_ptr_array_find_with_equal_func(values, *word, g_str_equal, NULL)) {
            g_ptr_array_add(values, g_strdup(*word));
        }
    }
}

/* What a target's preconditions allow, or else all the choices of the file's own operator or a built-in one.
 */
static char *values_for_target(const char *text, const char *registration, const char *name) {
    char *listed = first_match(registration, "[\" ]%s=([\\w|]+)", name);
    listed =
        listed ? listed
               : first_match(text, "brink_add_choice\\s*\\(\\s*\\w+\\s*,\\s*\"%s\"\\s*,\\s*\"([^\"]+)", name);
    g_autofree char *operator_name = first_match(registration, "\"(\\w+)/");
    const brink_operator *op = listed || !operator_name ? NULL : operator_find(operator_name, NULL);
    const int field = op ? operator_field(op, name) : -1;
    return field >= 0 && op->fields[field].choices ? g_strjoinv("|", op->fields[field].choices) : listed;
}

static void add_values_in_source(GPtrArray *values, const char *source, const char *name) {
    g_autofree char *text = NULL;
    g_file_get_contents(source, &text, NULL, NULL);
    g_auto(GStrv) parts = g_regex_split_simple("^\\s*BRINK_TARGET\\b([^;]*)", text ? text : "",
                                               G_REGEX_RAW | G_REGEX_MULTILINE, 0);
    for (unsigned i = 1; i < g_strv_length(parts); i += 2) {
        g_autofree char *listed = values_for_target(text, parts[i], name);
        add_values(values, listed ? listed : "");
    }
}

static varying_field *field_named(const GArray *fields, const char *name) {
    for (unsigned i = 0; i < fields->len; i++) {
        if (g_str_equal(g_array_index(fields, varying_field, i).name, name)) {
            return &g_array_index(fields, varying_field, i);
        }
    }
    return NULL;
}

/* A field's first placeholder decides its values. */
static bool add_field(GArray *fields, const GMatchInfo *match, const char *source, GError **error) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *listed = g_match_info_fetch(match, 2);
    if (field_named(fields, name)) {
        return true;
    }
    GPtrArray *values = g_ptr_array_new();
    if (listed && *listed) {
        add_values(values, listed);
    } else {
        add_values_in_source(values, source, name);
    }
    g_ptr_array_add(values, NULL);
    const varying_field added = {g_strdup(name), (GStrv)g_ptr_array_free(values, false), NULL};
    g_array_append_val(fields, added);
    return added.values[0] || fail(error,
                                   "%s does not show which values {%s} takes: name a field of its operator, "
                                   "and list them as in '{%s:1|2|4}'",
                                   source, name, name);
}

static bool list_fields(GStrv flags, const char *source, GArray *fields, unsigned *count, GError **error) {
    for (int i = 0; flags[i]; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(placeholder(), defines_macro(flags, i) ? flags[i] : "", 0, &match);
             g_match_info_matches(match); g_match_info_next(match, NULL)) {
            if (!add_field(fields, match, source, error)) {
                return false;
            }
        }
    }
    for (unsigned i = 0; i < fields->len && *count <= MAX_VARIANTS; i++) {
        *count *= g_strv_length(g_array_index(fields, varying_field, i).values);
    }
    return *count <= MAX_VARIANTS ||
           fail(error,
                "the macros of %s ask for more than %d modules: list fewer values, as in '{field:a|b}'",
                source, MAX_VARIANTS);
}

static gboolean spell_value(const GMatchInfo *match, GString *flag, void *fields) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *listed = g_match_info_fetch(match, 2);
    const char *chosen = field_named(fields, name)->chosen;
    g_autofree char *all = g_strconcat("|", listed, NULL);
    g_autofree char *start = g_strconcat("|", chosen, "=", NULL);
    const char *spelling = strstr(all, start) ? strstr(all, start) + strlen(start) : chosen;
    g_string_append_len(flag, spelling, (gssize)strcspn(spelling, "|"));
    return false;
}

/* The origin of module `number`, and in `conditions` the preconditions that lead to it. */
static target_origin *make_origin(const target_origin *origin, GStrv flags, GArray *fields, unsigned number,
                                  GString *conditions) {
    for (unsigned i = 0; i < fields->len; i++) {
        varying_field *field = &g_array_index(fields, varying_field, i);
        field->chosen = field->values[number % g_strv_length(field->values)];
        number /= g_strv_length(field->values);
        g_string_append_printf(conditions, " %s=%s", field->name, field->chosen);
    }
    target_origin *made = g_memdup2(origin, sizeof *origin);
    made->module = NULL;
    made->flags = g_new0(char *, g_strv_length(flags) + 1);
    for (int i = 0; flags[i]; i++) {
        made->flags[i] = defines_macro(flags, i) ? g_regex_replace_eval(placeholder(), flags[i], -1, 0, 0,
                                                                        spell_value, fields, NULL)
                                                 : g_strdup(flags[i]);
    }
    return made;
}

/* A copy of a target that takes fewer cases, of the operator `op`. */
static target *narrow(const target *wide, const brink_operator *op, const char *conditions, GError **error) {
    g_autofree target *made = g_memdup2(wide, sizeof *wide);
    made->op = op;
    made->precondition_text = g_strstrip(g_strconcat(wide->precondition_text, conditions, NULL));
    made->preconditions = where_parse(op, made->precondition_text, error);
    if (!made->preconditions) {
        g_prefix_error(error, "target %s, with the values in its macros: ", wide->name);
        return NULL;
    }
    return g_steal_pointer(&made);
}

static GPtrArray *build_and_load(target_origin *origin, GError **error) {
    return compile_module(origin, error) ? target_load(origin, error) : NULL;
}

/* The first module's targets stand for all, and every module must have the same. */
static bool add_variants(GPtrArray *targets, const GPtrArray *built, const char *conditions, GError **error) {
    for (unsigned i = 0; i < targets->len; i++) {
        target *whole = targets->pdata[i];
        const target *part = target_named(built, whole->name);
        if (!part || built->len != targets->len || !operator_same(part->op, whole->op)) {
            return fail(
                error,
                "%s registers other targets when built for%s: let the macros change only the code under test",
                whole->origin->source, conditions);
        }
        target *variant = narrow(part, whole->op, conditions, error);
        if (!variant) {
            return false;
        }
        g_ptr_array_add(whole->variants, variant);
    }
    return true;
}

static bool add_wholes(GPtrArray *targets, const GPtrArray *built, target_origin *origin,
                       const GArray *fields, GError **error) {
    g_autoptr(GString) conditions = g_string_new(NULL);
    for (unsigned i = 0; i < fields->len; i++) {
        g_autofree char *values = g_strjoinv("|", g_array_index(fields, varying_field, i).values);
        g_string_append_printf(conditions, " %s=%s", g_array_index(fields, varying_field, i).name, values);
    }
    for (unsigned i = 0; i < built->len; i++) {
        const target *first = built->pdata[i];
        target *whole = narrow(first, first->op, conditions->str, error);
        if (!whole) {
            return false;
        }
        whole->origin = origin;
        whole->takes_macros = fields->len > 0;
        whole->variants = g_ptr_array_new();
        g_ptr_array_add(targets, whole);
    }
    return true;
}

GPtrArray *variants_load(target_origin *origin, GError **error) {
    g_auto(GStrv) flags = database_expand((const char *const *)origin->flags, origin->source, error);
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(varying_field));
    g_array_set_clear_func(fields, clear_field);
    unsigned count = 1;
    if (!flags || !list_fields(flags, origin->source, fields, &count, error)) {
        return NULL;
    }
    if (!fields->len && g_strv_equal((const char *const *)flags, (const char *const *)origin->flags)) {
        return build_and_load(origin, error);
    }
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    for (unsigned number = 0; number < count; number++) {
        g_autoptr(GString) conditions = g_string_new(NULL);
        target_origin *variant = make_origin(origin, flags, fields, number, conditions);
        g_autoptr(GPtrArray) built = build_and_load(variant, error);
        if (!built || (number == 0 && !add_wholes(targets, built, origin, fields, error)) ||
            !add_variants(targets, built, conditions->str, error)) {
            return NULL;
        }
        origin->module = number == 0 ? variant->module : origin->module;
    }
    return g_steal_pointer(&targets);
}
