/* Tells what became of each narrowing, by source line. On a terminal the misses come last, by the totals. */
#include "canary/mutants.h"

#include "report/describe.h"
#include "report/json.h"
#include "report/text.h"

#include <inttypes.h>

static const struct {
    const char *name, *heading;
} fates[FATE_COUNT] = {
    [FATE_VALUES] = {"left_out", "Left out, as arithmetic on tensor values, pointers or bits"},
    [FATE_PROVEN] = {"proven", "Cannot overflow, as the code's own bounds prove"},
    [FATE_SIGNED] = {"signed", "Negative at times, so unsigned would be wrong at any size"},
    [FATE_SMALL] = {"stayed_small", "Did not overflow under the preconditions, which is no proof"},
    [FATE_UNKNOWN] = {"undecided", "Not seen to overflow, but also ran on what the sample leaves unknown"},
    [FATE_NEVER_RAN] = {"never_ran", "Never ran"},
    [FATE_EQUIVALENT] = {"equivalent", "Overflows to no effect, since only the low 32 bits are used"},
    [FATE_CAUGHT] = {"caught", "Caught"},
    [FATE_SUSPECTED] = {"suspected", "Suspected, but not proven, and so not caught"},
    [FATE_MISSED] = {"missed", "Missed"}};

static const char *const signs[] = {"+", "-", "*", "<<", "/", "%", ">>"};
static const char *const type_names[CANARY_TYPES] = {"int", "unsigned"};

static bool has_kind(const mutant *told) {
    return told->fate == FATE_CAUGHT || told->fate == FATE_SUSPECTED;
}

static char *place_of(const sim_site *site) {
    g_autofree char *path = text_path(site->file);
    return g_strdup_printf("%s:%u", path, site->line);
}

static void print_json(const mutation_test *test, const mutant *told, FILE *stream) {
    const sim_site *site = told->narrowed->site;
    const canary_tally *tally = told->narrowed->tally;
    const canary_overflows *seen = &tally->overflows[told->type];
    g_autofree char *place = place_of(site);
    g_autofree char *shown = told->fate >= FATE_EQUIVALENT ? describe_case(&told->shown) : NULL;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {{"type", json_text("narrowing")},
                   {"target", json_text(test->orders.tested->name)},
                   {"site", json_text(place)},
                   {"function", json_text(site->function)},
                   {"source", json_text(site->text)},
                   {"column", json_integer(site->column)},
                   {"operation", json_text(signs[told->narrowed->operation])},
                   {"to", json_text(type_names[told->type])},
                   {"result", json_text(fates[told->fate].name)},
                   {"kind", json_text(has_kind(told) ? kind_name(told->kind) : NULL)},
                   {"case", json_text(shown)},
                   {"reason", json_text(told->reason)},
                   {"ran_in", json_integer(tally->cases)},
                   {"overflowed_in", json_integer(seen->count)},
                   {"least_bytes", seen->count ? json_integer(seen->least_bytes) : json_null()},
                   {"largest", json_integer(tally->largest)}};
    json_t *line = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        json_object_set_new(line, members[i].key, members[i].value);
    }
    json_print(stream, line);
}

static void print_json_totals(const mutation_test *test, FILE *stream) {
    const summary *surveyed = &test->survey.total;
    json_t *line = json_pack("{s:s, s:o, s:I, s:I, s:i}", "type", "canary", "target",
                             json_text(test->orders.tested->name), "cases", (json_int_t)surveyed->cases,
                             "giant_cases", (json_int_t)surveyed->giant_cases, "findings",
                             test->survey.failure.outcome == OUTCOME_FINDING);
    for (fate each = 0; each < FATE_COUNT; each++) {
        json_object_set_new(line, fates[each].name, json_integer(test->counts[each]));
    }
    json_object_set_new(line, "seconds", json_real(test->seconds));
    json_print(stream, line);
}

/* `both` if the other type fared the same, and there is no more to say of it. */
static void print_mutant(const mutant *told, bool both, FILE *stream) {
    const canary *narrowed = told->narrowed;
    fprintf(stream, "      %s at column %u", signs[narrowed->operation], narrowed->site->column);
    if (!both) {
        fprintf(stream, " as %s", type_names[told->type]);
    }
    if (told->fate == FATE_SMALL || told->fate == FATE_UNKNOWN) {
        g_autofree char *largest = text_count(narrowed->tally->largest);
        g_autofree char *cases = text_count(narrowed->tally->cases);
        fprintf(stream, ": at most %s in %s cases", largest, cases);
    } else if (told->fate >= FATE_EQUIVALENT) {
        g_autofree char *shown = describe_case(&told->shown);
        g_autofree char *plain = text_plain(shown);
        fprintf(stream, ": %s on %s", has_kind(told) ? kind_name(told->kind) : "overflows", plain);
    }
    if (told->reason) {
        g_autofree char *least = text_bytes(narrowed->tally->overflows[told->type].least_bytes);
        fprintf(stream, "\n        %s; it overflowed in cases of %s or more", told->reason, least);
    }
    fputc('\n', stream);
}

static void print_section(const mutation_test *test, fate wanted, FILE *stream) {
    const mutant *mutants = (const mutant *)test->mutants->data;
    const sim_site *last = NULL;
    fprintf(stream, "\n%s (%" PRId64 ")\n", fates[wanted].heading, test->counts[wanted]);
    for (unsigned i = 0; i < test->mutants->len; i++) {
        const sim_site *site = mutants[i].narrowed->site;
        if (mutants[i].fate != wanted) {
            continue;
        }
        if (!last || last->line != site->line || !g_str_equal(last->file, site->file)) {
            g_autofree char *place = place_of(site);
            g_autofree char *line = g_strconcat(place, "  ", site->text, NULL);
            g_autofree char *plain = text_line_start(line);
            fprintf(stream, "  %s\n", plain);
        }
        last = site;
        const bool both = wanted < FATE_EQUIVALENT && mutants[i].type == 0 && mutants[i + 1].fate == wanted;
        print_mutant(&mutants[i], both, stream);
        i += both;
    }
}

static void print_share(const mutation_test *test, canary_mode type, FILE *stream) {
    int64_t caught = 0;
    int64_t at_stake = 0;
    for (unsigned i = 0; i < test->mutants->len; i++) {
        const mutant *each = &g_array_index(test->mutants, mutant, i);
        caught += each->type == type && each->fate == FATE_CAUGHT;
        at_stake += each->type == type && each->fate >= FATE_CAUGHT;
    }
    fprintf(stream, "%s%" PRId64 " of %" PRId64 " as %s", type ? ", " : "  ", caught, at_stake,
            type_names[type]);
}

static void print_totals(const mutation_test *test, FILE *stream) {
    const int64_t *counts = test->counts;
    const int64_t at_stake = mutants_at_stake(test);
    g_autofree char *name = text_plain(test->orders.tested->name);
    g_autofree char *cases = text_count(test->survey.total.cases);
    fprintf(stream, "\n%s: caught %" PRId64 " of %" PRId64 " narrowings that overflow", name,
            counts[FATE_CAUGHT], at_stake);
    if (at_stake) {
        /* Rounded down, so that 100% means all. */
        fprintf(stream, " (%" PRId64 "%%)", 100 * counts[FATE_CAUGHT] / at_stake);
    }
    fprintf(stream, ", after a survey of %s cases, in %.1f s\n", cases, test->seconds);
    for (canary_mode type = 0; type < CANARY_TYPES; type++) {
        print_share(test, type, stream);
    }
    for (int each = FATE_COUNT - 1; each >= 0; each--) {
        if (counts[each] && each != FATE_CAUGHT) {
            g_autofree char *words = g_strdelimit(g_strdup(fates[each].name), "_", ' ');
            fprintf(stream, "; %" PRId64 " %s", counts[each], words);
        }
    }
    fputc('\n', stream);
    fflush(stream);
}

void mutants_print(const mutation_test *test, const reporter *out) {
    if (out->json) {
        for (unsigned i = 0; i < test->mutants->len; i++) {
            print_json(test, &g_array_index(test->mutants, mutant, i), out->stream);
        }
        print_json_totals(test, out->stream);
    } else if (test->mutants->len) {
        for (fate each = 0; each < FATE_COUNT; each++) {
            if (test->counts[each]) {
                print_section(test, each, out->stream);
            }
        }
        print_totals(test, out->stream);
    }
}
