/* Sets a search up: finds one case inside the preconditions or says why there is none, and learns from sample
 * cases what moves what. It always learns the same, since its random numbers are fixed. */
#include "search/searcher.h"

#include "search/fresh.h"
#include "search/steer.h"

enum { SURVEYED_CASES = 48, CASES_TO_FIND_ONE = 4000, FEW_VALUES = 64 };

bool search_allows_giant(const search *searcher) {
    return searcher->allows_giant;
}

static void sort_fields(search *searcher) {
    const brink_operator *op = searcher->op;
    for (int i = 0; i < op->field_count; i++) {
        const field_declaration *field = &op->fields[i];
        const unsigned layouts = field->tensor < 0 ? 0 : searcher->allowed.layouts[field->tensor];
        searcher->fields_of_kind[field->kind] |= field_bit(i);
        searcher->layouts_vary |= layouts > 1U << LAYOUT_DENSE;
        if (field->kind == FIELD_SIZE || (field->kind == FIELD_STRIDES && layouts >> LAYOUT_STRIDED &&
                                          !(op->tensors[field->tensor].flags & BRINK_HOST))) {
            searcher->solved |= field_bit(i);
        }
        if (field->kind == FIELD_INTEGER && field->most > FEW_VALUES) {
            searcher->wide_integers |= field_bit(i);
        }
        const int64_t least = domain_admit(&searcher->allowed, i, 0, 1, field->least, LEAN_UP);
        if ((field->kind == FIELD_CHOICE || field->kind == FIELD_REAL) &&
            least != domain_admit(&searcher->allowed, i, 0, 1, field->most, LEAN_DOWN)) {
            searcher->variants |= field_bit(i);
        }
        if (i < op->own_field_count && field->longest > 1) {
            searcher->lists |= field_bit(i);
        }
    }
}

/* Notes which goals and bounds move when one knob of a valid case is turned a long way. */
static void survey_knob(const search *searcher, const draft *base, knob turned, uint64_t *movers,
                        uint64_t *bounders) {
    enum { LONG_WAY = 1 << 20 };
    const int64_t value = draft_get(base, turned);
    draft probe = *base;
    draft_set(&probe, turned, value > LONG_WAY ? value / 3 : LONG_WAY + MAX(value, 0), LEAN_NEAREST);
    if (!draft_settle(&probe)) {
        return;
    }
    const bool is_integer = searcher->wide_integers & field_bit(turned.field);
    for (int i = 0; i < searcher->goal_count; i++) {
        const goal *aim = &searcher->goals[i];
        const int64_t change = goal_value(&probe, aim) - goal_value(base, aim);
        /* Steering only raises what it wants larger. */
        const bool rises_with = change && (change > 0) == (draft_get(&probe, turned) > value);
        if (is_integer ? rises_with && aim->measured.measure == MEASURE_OWN : change != 0) {
            movers[i] |= field_bit(turned.field);
        }
    }
    if (is_integer) {
        return;
    }
    draft before = *base;
    for (uint64_t rest = searcher->fields_of_kind[FIELD_SIZE] & ~field_bit(turned.field); rest;
         rest &= rest - 1) {
        const int field = __builtin_ctzll(rest);
        before.problem.watched_slot = searcher->op->fields[field].slot;
        probe.problem.watched_slot = before.problem.watched_slot;
        if (draft_settle(&before) && draft_settle(&probe) &&
            probe.problem.watched_most != before.problem.watched_most &&
            (probe.problem.watched_most > before.problem.watched_most) ==
                (draft_get(&probe, turned) > value)) {
            bounders[field] |= field_bit(turned.field);
        }
    }
}

static void list_goals(search *searcher) {
    quantity listed[QUANTITY_MAX_COUNT];
    const int count = quantity_list(searcher->op, listed);
    for (int i = 0; i < count; i++) {
        /* An extent that is a size field is steered as one. */
        if (listed[i].measure != MEASURE_EXTENT ||
            (searcher->op->tensors[listed[i].tensor].term_count < 0 && listed[i].index < 3)) {
            searcher->goals[searcher->goal_count++] =
                (goal){.kind = GOAL_QUANTITY, .measured = listed[i], .movers = searcher->solved};
        }
    }
}

/* Learns from sample cases which fields move which goals, so that steering wastes few steps. */
static void survey(search *searcher, random_stream *random) {
    uint64_t movers[QUANTITY_MAX_COUNT] = {0};
    draft work;
    for (int sample = 0; sample < SURVEYED_CASES; sample++) {
        if (!(sample % 2 ? draft_any : draft_small)(&work, searcher, random)) {
            draft_load(&work, searcher, &searcher->example);
            draft_settle(&work);
        }
        knob knobs[CASE_MAX_VALUES];
        const int count = draft_knobs(
            &work, searcher->solved | (searcher->op->quantity_count ? searcher->wide_integers : 0), knobs);
        for (int i = 0; i < count; i++) {
            survey_knob(searcher, &work, knobs[i], movers, searcher->bounders);
        }
    }
    const int count = searcher->goal_count;
    searcher->goal_count = 0;
    for (int i = 0; i < count; i++) {
        if (movers[i]) {
            searcher->own_goal_count += searcher->goals[i].measured.measure == MEASURE_OWN;
            searcher->goals[i].movers = movers[i];
            searcher->goals[searcher->goal_count++] = searcher->goals[i];
        }
    }
}

static bool fail_to_find(const search *searcher, const condition *broken, bool any_valid, GError **error) {
    const char *name = searcher->op->definition.name;
    if (broken) {
        return fail(error,
                    "no valid case of %s meets '%s' together with the other preconditions; loosen them", name,
                    broken->text);
    }
    if (any_valid) {
        return fail(error,
                    "no case of %s within the preconditions fits in %" G_GINT64_FORMAT
                    " bytes; allow more memory",
                    name, searcher->memory);
    }
    g_autoptr(GError) refusal = NULL;
    draft work;
    draft_load(&work, searcher, &(test_case){.op = searcher->op});
    work.problem.error = &refusal;
    draft_settle(&work);
    return fail(error, "no case of %s within the preconditions is valid: %s", name,
                refusal ? refusal->message : "loosen them");
}

static bool find_example(search *searcher, random_stream *random, GError **error) {
    draft work;
    const condition *broken = NULL;
    bool any_valid = false;
    bool any_met = false;
    for (int attempt = 0; attempt < CASES_TO_FIND_ONE; attempt++) {
        if ((attempt % 4 == 3 ? draft_any : draft_small)(&work, searcher, random)) {
            case_copy(&searcher->example, &work.problem.fields);
            return true;
        }
        if (work.valid) {
            any_valid = true;
            /* The latest condition to break is the one that the earlier ones leave no room for. */
            const condition *first = where_first_broken(searcher->conditions, &work.problem);
            any_met |= !first;
            broken = !broken || (first && first > broken) ? first : broken;
        }
    }
    return fail_to_find(searcher, any_met ? NULL : broken, any_valid, error);
}

static bool finds_giant(const search *searcher, random_stream *random) {
    draft work;
    for (int attempt = 0; attempt < CASES_TO_FIND_ONE; attempt++) {
        if (draft_any(&work, searcher, random) && draft_is_giant(&work)) {
            return true;
        }
    }
    return false;
}

search *search_new(const brink_operator *op, const where *conditions, int64_t memory, GError **error) {
    g_autoptr(search) searcher = g_new0(search, 1);
    searcher->op = op;
    searcher->conditions = conditions;
    searcher->memory = memory;
    searcher->allows_giant = true;
    domain_init(&searcher->allowed, op, conditions);
    sort_fields(searcher);
    list_goals(searcher);
    random_stream random = {0};
    if (!find_example(searcher, &random, error)) {
        return NULL;
    }
    survey(searcher, &random);
    searcher->allows_giant = finds_giant(searcher, &random);
    return g_steal_pointer(&searcher);
}

void search_free(search *searcher) {
    if (searcher) {
        domain_clear(&searcher->allowed);
        g_free(searcher);
    }
}
