/* The pursuit proposes only valid cases inside the preconditions, whatever the gauges say. */
#include "sample_operators.h"

#include "search/pursuit.h"

enum { TURNS = 700 };

/* Gauges that read sizes of the case, or nonsense. */
static void read_gauges(const brink_problem *problem, random_stream *random, verdict *result) {
    verdict_reset(result);
    for (int number = 0; number < 12; number++) {
        const int64_t size = problem->view.tensor[number % problem->op->tensor_count].span;
        const int64_t noise = (int64_t)(random_next(random) >> (1 + random_below(random, 63)));
        const gauge_kind kind = (gauge_kind)(number % 4);
        result->gauges[result->gauge_count++] =
            (gauge){number, kind, MAX(number < 8 ? size : noise, 1), kind >= GAUGE_EQUAL ? 24 : INT32_MAX};
    }
}

/* Returns a hash of what was proposed. */
static unsigned pursue(const char *name, const char *text, int64_t memory, uint64_t seed) {
    const brink_operator *op = operator_named(name);
    g_autoptr(where) conditions = where_of(op, text);
    g_autoptr(search) searcher = search_new(op, conditions, memory, NULL);
    pursuit *hunt = pursuit_new(searcher, seed);
    random_stream random = {seed};
    unsigned hash = 0;
    int proposed = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        test_case next;
        if (!pursuit_propose(hunt, &next)) {
            continue;
        }
        g_autofree char *line = g_strdup(line_of(&next));
        const brink_problem *problem = problem_of(line);
        if (where_broken(conditions, problem) || (memory && problem_bytes(problem) > memory)) {
            fail_msg("%s is outside '%s'", line, text);
        }
        verdict result;
        read_gauges(problem, &random, &result);
        pursuit_learn(hunt, problem, &result);
        hash = hash * 31 + g_str_hash(line);
        proposed++;
    }
    pursuit_free(hunt);
    /* The engine must get its turns too. */
    assert_in_range(proposed, 32, TURNS / 2);
    return hash;
}

static void every_operator_gets_valid_cases(void **state) {
    (void)state;
    g_auto(GStrv) names = operator_names();
    for (char **name = names; *name; name++) {
        pursue(*name, "", 0, 1);
    }
}

static void preconditions_and_memory_hold(void **state) {
    (void)state;
    pursue("sample_map", "dtype=f16|f64 rank=2 layout=dense shape[1]<=1024 shape[1]%8=0", 0, 1);
    pursue("sample_map", "rank>=3 strides[-1]=1 strides[0]%16=0 input.elements<2^31", 0, 1);
    pursue("sample_map", "", 5 * POWER(30), 1);
    pursue("sample_scatter", "index=i32 cache.shape[1]=6144 tokens<=8", 0, 1);
    pursue("sample_plan", "bytes.length>=20 copies<=3 bytes%256=0", 0, 1);
}

static void the_seed_decides(void **state) {
    (void)state;
    assert_int_equal(pursue("sample_map", "", 0, 7), pursue("sample_map", "", 0, 7));
    assert_int_not_equal(pursue("sample_map", "", 0, 7), pursue("sample_map", "", 0, 8));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operator_gets_valid_cases),
        cmocka_unit_test(preconditions_and_memory_hold),
        cmocka_unit_test(the_seed_decides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
