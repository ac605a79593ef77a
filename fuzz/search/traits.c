/* Lists, measures and establishes traits. */
#include "search/traits.h"

#include "search/fresh.h"
#include "search/moves.h"
#include "search/steer.h"

enum { SAMPLED_CASES = 32, MOST_PASSES = 3, MOST_SIBLING_DRAWS = 24 };

static knob knob_of(const trait *of, const brink_problem *problem) {
    knob subject = of->aim.subject;
    subject.entry += subject.entry < 0 ? problem->fields.length[subject.field] : 0;
    return subject;
}

static int64_t trait_value(const trait *measured, const brink_problem *problem) {
    if (measured->aim.kind == GOAL_QUANTITY) {
        return measured->kind == TRAIT_LAYOUT ? problem_layout(problem)
                                              : quantity_value(problem, measured->aim.measured);
    }
    const knob subject = knob_of(measured, problem);
    const int length = problem->fields.length[subject.field];
    if (measured->kind == TRAIT_LENGTH) {
        return length;
    }
    if (subject.entry < 0 || subject.entry >= length) {
        return -1;
    }
    const field_declaration *field = &problem->op->fields[subject.field];
    const bool is_idle =
        field->kind == FIELD_STRIDES && problem->view.tensor[field->tensor].shape[subject.entry] <= 1;
    const int64_t value = case_entry(&problem->fields, subject.field, subject.entry);
    return is_idle ? -1 : measured->kind == TRAIT_SIGN ? value < 0 : value;
}

void traits_measure(const trait_table *table, const brink_problem *problem, int64_t values[MAX_TRAITS]) {
    for (int i = 0; i < table->first[TRAIT_KINDS]; i++) {
        values[i] = trait_value(&table->entries[i], problem);
    }
}

/* A trait that may be worth listing, and what sample cases show of it. */
typedef struct {
    trait subject;
    int64_t first_value;
    bool varies;
    random_stream print; /* a hash of its values */
} candidate;

static void add(GArray *candidates, trait_kind kind, goal aim) {
    const candidate added = {.subject = {kind, aim}, .print = {kind}};
    g_array_append_val(candidates, added);
}

/* A list is represented by its two ends and the entry after its first. */
static void add_fields(GArray *candidates, trait_kind kind, uint64_t fields) {
    for (; fields; fields &= fields - 1) {
        for (int entry = -1; entry <= 1; entry++) {
            add(candidates, kind, (goal){.kind = GOAL_KNOB, .subject = {__builtin_ctzll(fields), entry}});
        }
    }
}

static void sample(const search *searcher, GArray *candidates) {
    random_stream random = {0};
    for (int i = 0, sampled = 0; i < SAMPLED_CASES; i++) {
        draft work;
        if (!draft_any(&work, searcher, &random)) {
            continue;
        }
        for (unsigned j = 0; j < candidates->len; j++) {
            candidate *next = &g_array_index(candidates, candidate, j);
            const int64_t value = trait_value(&next->subject, &work.problem);
            next->first_value = sampled ? next->first_value : value;
            next->varies |= value != next->first_value;
            next->print.state = random_next(&next->print) + (uint64_t)value;
        }
        sampled++;
    }
}

static bool is_distinct(const candidate *all, unsigned position) {
    bool distinct = all[position].varies;
    for (unsigned i = 0; distinct && i < position; i++) {
        distinct = all[i].print.state != all[position].print.state;
    }
    return distinct;
}

void traits_list(const search *searcher, trait_table *table) {
    const uint64_t *of_kind = searcher->fields_of_kind;
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(candidate));
    add_fields(candidates, TRAIT_SIZE, of_kind[FIELD_SIZE]);
    const unsigned fields_end = candidates->len;
    for (int i = 0; i < searcher->goal_count; i++) {
        add(candidates, TRAIT_SIZE, searcher->goals[i]);
    }
    const unsigned usual_end = candidates->len;
    add_fields(candidates, TRAIT_SIZE, searcher->wide_integers | (searcher->solved & of_kind[FIELD_STRIDES]));
    add_fields(candidates, TRAIT_SIGN, of_kind[FIELD_INTEGER]);
    add_fields(candidates, TRAIT_CHOICE, of_kind[FIELD_CHOICE]);
    add_fields(candidates, TRAIT_LENGTH, searcher->lists);
    add(candidates, TRAIT_LAYOUT, (goal){.kind = GOAL_QUANTITY});
    sample(searcher, candidates);
    *table = (trait_table){0};
    const candidate *all = (const candidate *)candidates->data;
    for (unsigned i = 0; i < candidates->len; i++) {
        const trait_kind kind = all[i].subject.kind;
        const int count = table->first[TRAIT_KINDS];
        if (count < (kind == TRAIT_SIZE ? MAX_SIZE_TRAITS : MAX_TRAITS) && is_distinct(all, i)) {
            table->entries[count] = all[i].subject;
            table->field_count += i < fields_end;
            table->usual_count += i < usual_end;
            for (int later = (int)kind + 1; later <= TRAIT_KINDS; later++) {
                table->first[later]++;
            }
        }
    }
}

static void establish_size(const trait *changed, const clause *wanted, int64_t value, draft *work,
                           random_stream *random) {
    int64_t target = wanted->aim;
    lean leaning = target == wanted->most ? LEAN_DOWN : LEAN_UP;
    if (wanted->modulus) {
        const int64_t below =
            CLAMP(value, 0, BRINK_MAX_SIZE) / wanted->modulus * wanted->modulus + wanted->aim;
        leaning = below == 0 || random_one_in(random, 3) ? LEAN_UP : LEAN_DOWN;
        target = below + (leaning == LEAN_UP ? wanted->modulus : 0);
    }
    if (changed->aim.kind == GOAL_QUANTITY) {
        steer_goal(work, random, &changed->aim, target, leaning);
        return;
    }
    const goal aim = {.kind = GOAL_KNOB, .subject = knob_of(changed, &work->problem)};
    if (aim.subject.entry < 0 || !draft_has(work, aim.subject)) {
        return;
    }
    steer_knob(work, &aim, aim.subject, target, leaning);
}

/* A negative entry, such as a step, mostly leaves nothing to do unless those that go with it agree. */
static void establish_negative(const trait *changed, draft *work, random_stream *random) {
    const knob subject = knob_of(changed, &work->problem);
    if (subject.entry < 0 || !draft_has(work, subject)) {
        return;
    }
    const draft before = *work;
    for (int i = 0; i < MOST_SIBLING_DRAWS; i++) {
        if (i > 0) {
            move_siblings_to_ends(work, random, subject);
        }
        draft_set(work, subject, -1, LEAN_DOWN);
        if (draft_settle(work) && problem_elements_written(&work->problem) >=
                                      problem_elements_written(&before.problem) / 4 * 3 + 1) {
            return;
        }
        *work = before;
    }
}

static void establish(const trait *changed, const clause *wanted, int64_t value, draft *work,
                      random_stream *random) {
    const knob subject = knob_of(changed, &work->problem);
    switch (changed->kind) {
    case TRAIT_SIZE:
        establish_size(changed, wanted, value, work, random);
        return;
    case TRAIT_SIGN:
        establish_negative(changed, work, random);
        return;
    case TRAIT_CHOICE:
        if (value >= 0) {
            draft_set(work, subject, wanted->aim, LEAN_NEAREST);
        }
        break;
    case TRAIT_LENGTH:
        move_length(work, random, subject.field, (int)wanted->aim);
        break;
    default:
        move_layouts_to(work, random, (layout_class)wanted->aim);
    }
    draft_settle(work);
}

/* Meeting one clause may break another. Steering picks its knobs at random, so another pass may mend that. */
void clauses_establish(const trait_table *table, const clause *clauses, int count, draft *work,
                       random_stream *random) {
    bool changed = true;
    for (int pass = 0; pass < MOST_PASSES && changed; pass++) {
        changed = false;
        for (const clause *wanted = clauses; wanted < clauses + count && work->valid; wanted++) {
            const int64_t value = trait_value(&table->entries[wanted->trait], &work->problem);
            if (!clause_allows(wanted, value)) {
                establish(&table->entries[wanted->trait], wanted, value, work, random);
                changed = count > 1;
            }
        }
    }
}
