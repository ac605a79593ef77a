/* Gives each chosen target its partner for --against. */
#include "compile/lookup.h"

#include "check/against.h"

/* Among several, the one with the same name is meant: the two come from two versions of a file. */
static const target *find_partner(const target *tested, const selection *others, const char *asked,
                                  GError **error) {
    const target *partner = NULL;
    int candidates = 0;
    for (unsigned i = 0; i < others->targets->len; i++) {
        const target *other = others->targets->pdata[i];
        if (other != tested && g_str_equal(other->name, tested->name)) {
            return other;
        }
        if (other != tested && operator_same(other->op, tested->op)) {
            partner = other;
            candidates++;
        }
    }
    if (candidates > 1) {
        fail(error, "%s holds several targets to compare %s with: name one, as in FILE:%s", asked,
             tested->name, partner->name);
        return NULL;
    }
    return partner ? partner : others->targets->pdata[0];
}

bool lookup_pair_up(const selection *alone, const build_choices *choices, selection *chosen, GError **error) {
    /* A module is built already, so the flags are for the tested target alone. */
    const bool is_module = g_regex_match_simple("\\.so(:|$)", choices->against, 0, 0);
    const build_choices plain = {.device = choices->device,
                                 .arch = choices->arch,
                                 .flags = is_module ? NULL : choices->flags,
                                 .canary = choices->canary};
    g_auto(selection) others;
    selection_init(&others);
    if (!lookup_targets(choices->against, &plain, &others, error)) {
        return false;
    }
    if (others.targets->len == 0) {
        return fail_untested(error, "%s cannot run here, so there is nothing to compare with",
                             choices->against);
    }
    for (unsigned i = 0; i < alone->targets->len; i++) {
        const target *tested = alone->targets->pdata[i];
        const target *partner = find_partner(tested, &others, choices->against, error);
        if (partner == tested && alone->targets->len > 1) {
            continue;
        }
        target *paired = partner ? against_pair(tested, partner, error) : NULL;
        if (!paired) {
            return false;
        }
        selection_add(chosen, paired);
    }
    for (unsigned i = 0; i < alone->unavailable->len; i++) {
        g_ptr_array_add(chosen->unavailable, g_strdup(alone->unavailable->pdata[i]));
    }
    return true;
}
