/* Runs one baseline on one target with one seed, and prints what came of it as a line of JSON. bench/zoo.sh
 * calls it from the root of the source tree, where Python finds the strategies. */
#include "base/shared.h"
#include "compile/lookup.h"
#include "executor.h"
#include "report/json.h"

#include <stdio.h>

static const struct {
    const char *name;
    baseline_function *search;
} baselines[] = {
    {"libfuzzer", raw_bytes_search}, {"hypothesis", hypothesis_search}, {"fixed", fixed_list_search}};

enum { NAME = 1, TARGET, SEED, SECONDS, CASES, WORD_COUNT };

static void print_outcome(const hunt *search) {
    const bool found = executor_found(search);
    char text[CASE_MAX_TEXT] = "";
    if (found) {
        case_print(&search->current, text);
    }
    json_print(stdout, json_pack("{s:b, s:I, s:I, s:f, s:b, s:s?, s:s?}", "found", found, "cases",
                                 (json_int_t)search->cases, "invalid", (json_int_t)search->invalid, "seconds",
                                 found ? MIN(search->seconds, search->limit) : search->limit, "unproven",
                                 search->result.outcome == OUTCOME_SUSPICION, "kind",
                                 found ? kind_name(search->result.kind) : NULL, "case", found ? text : NULL));
}

static bool run(int count, char **words, GError **error) {
    baseline_function *baseline = NULL;
    for (size_t i = 0; count == WORD_COUNT && i < G_N_ELEMENTS(baselines); i++) {
        baseline = g_str_equal(words[NAME], baselines[i].name) ? baselines[i].search : baseline;
    }
    if (!baseline) {
        return fail(error, "usage: zoo_baseline libfuzzer|hypothesis|fixed TARGET SEED SECONDS CASES");
    }
    guint64 numbers[WORD_COUNT] = {0};
    for (int word = SEED; word < WORD_COUNT; word++) {
        if (!g_ascii_string_to_unsigned(words[word], 10, word != SEED, INT64_MAX, &numbers[word], error)) {
            return false;
        }
    }
    g_auto(selection) chosen;
    selection_init(&chosen);
    if (!lookup_targets(words[TARGET], &(build_choices){0}, &chosen, error)) {
        return false;
    }
    if (chosen.targets->len != 1) {
        return fail(error, "%s stands for %u targets: name one", words[TARGET], chosen.targets->len);
    }
    hunt *search = shared_new(sizeof *search);
    search->tested = chosen.targets->pdata[0];
    search->seed = numbers[SEED];
    search->limit = (double)numbers[SECONDS];
    search->most_cases = (int64_t)numbers[CASES];
    if (!executor_supervise(search, baseline, error)) {
        return false;
    }
    print_outcome(search);
    return true;
}

int main(int count, char **words) {
    g_autoptr(GError) error = NULL;
    if (!run(count, words, &error)) {
        fprintf(stderr, "zoo_baseline: %s\n", error->message);
        return 2;
    }
    return 0;
}
