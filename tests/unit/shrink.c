/* Bugs are modelled as predicates on cases. From whichever failing case the search finds, shrinking ends
 * within a tenth of the least memory that fails, in few trials, beside a neighbour that passes. */
#include "sample_operators.h"

#include "search/shrink.h"

typedef struct {
    const char *op, *preconditions;
    bool (*fails)(const brink_problem *problem);
    const char *least; /* the smallest failing case, worked out by hand */
} bug;

static int64_t of_input(const brink_problem *problem, measure kind) {
    return quantity_value(problem, (quantity){kind, 0, kind == MEASURE_EXTENT ? -1 : 0});
}

static bool count_is_signed(const brink_problem *problem) {
    return of_input(problem, MEASURE_ELEMENTS) >= POWER(31);
}

static bool row_start_is_signed(const brink_problem *problem) {
    return of_input(problem, MEASURE_LAST_ROW) >= POWER(31);
}

static bool byte_offset_wraps(const brink_problem *problem) {
    return of_input(problem, MEASURE_SPAN_BYTES) > POWER(32);
}

static bool last_tile_wraps(const brink_problem *problem) {
    const int64_t count = of_input(problem, MEASURE_ELEMENTS);
    return (int32_t)count > INT32_MAX - 1023;
}

static bool narrowed_count_is_small(const brink_problem *problem) {
    const int64_t count = of_input(problem, MEASURE_ELEMENTS);
    return count > POWER(32) && (uint32_t)count < 4096 && (uint32_t)count > 0;
}

static bool vector_path_overflows(const brink_problem *problem) {
    const int64_t width = of_input(problem, MEASURE_EXTENT);
    return problem->view.tensor[0].dtype == BRINK_F16 && width % 8 == 0 && width >= 64 &&
           row_start_is_signed(problem);
}

static bool workspace_overflows(const brink_problem *problem) {
    return of_input(problem, MEASURE_ELEMENTS) > 0 && of_input(problem, MEASURE_ROWS) * 300 >= POWER(31);
}

static bool bias_is_narrowed(const brink_problem *problem) {
    return brink_get(problem, "bias") != (int32_t)brink_get(problem, "bias") &&
           problem->view.tensor[0].count > 0;
}

static bool slot_offset_is_signed(const brink_problem *problem) {
    return brink_get(problem, "tokens") > 0 &&
           quantity_value(problem, (quantity){MEASURE_LAST_ROW, 2, 0}) >= POWER(31);
}

static bool begin_is_narrowed(const brink_problem *problem) {
    return brink_get(problem, "begin") >= POWER(32) &&
           brink_get(problem, "end") > brink_get(problem, "begin");
}

static bool end_is_in_last_tile(const brink_problem *problem) {
    const int64_t end = brink_get(problem, "end");
    return (uint32_t)end > UINT32_MAX - 2047 && end - brink_get(problem, "begin") > 2048;
}

static bool second_offset_is_signed(const brink_problem *problem) {
    const int64_t *bytes = NULL;
    return brink_get_list(problem, "bytes", &bytes) >= 2 && problem->quantities[0] > POWER(31);
}

static const bug BUGS[] = {
    {"sample_map", "layout=dense", count_is_signed, "dtype=i8 shape=2^31"},
    {"sample_map", "", count_is_signed, "dtype=i8 shape=2^31 strides=0"},
    {"sample_map", "layout=dense", row_start_is_signed, "dtype=i8 shape=2^31+1,1"},
    {"sample_map", "", row_start_is_signed, "dtype=i8 shape=2,1 strides=2^31,1"},
    {"sample_map", "layout=dense rank=2 shape[1]%8=0 shape[1]>=1000", row_start_is_signed,
     "dtype=i8 shape=2147485,1000"},
    {"sample_map", "", byte_offset_wraps, "shape=2 strides=2^30"},
    {"sample_map", "layout=dense", last_tile_wraps, "dtype=i8 shape=2^31-1023"},
    {"sample_map", "layout=dense", narrowed_count_is_small, "dtype=i8 shape=2^32+1"},
    {"sample_map", "layout=dense", vector_path_overflows, "dtype=f16 shape=2^25+1,64"},
    {"sample_map", "layout=dense", workspace_overflows, "dtype=i8 shape=7158279,1"},
    {"sample_map", "", bias_is_narrowed, "bias=2^31"},
    {"sample_scatter", "", slot_offset_is_signed, "slots=2^31+1"},
    {"sample_range", "", begin_is_narrowed, "length=2^32+1 begin=2^32"},
    {"sample_range", "", end_is_in_last_tile, "length=2^32-2047 begin=2^32-4096"},
    {"sample_plan", "", second_offset_is_signed, "bytes=2^31,1"},
};

typedef struct {
    const bug *planted;
    const where *conditions;
    int trials, allowed_trials;
} bench;

static trial run_trial(const test_case *tried, void *context) {
    bench *on = context;
    brink_problem problem;
    assert_true(problem_from_case(tried, &problem, NULL));
    assert_null(where_broken(on->conditions, &problem));
    if (on->trials++ >= on->allowed_trials) {
        return TRIAL_STOP;
    }
    return on->planted->fails(&problem) ? TRIAL_SAME : TRIAL_PASSES;
}

static void find_failing(const search *searcher, bench *on, uint64_t seed, test_case *failing) {
    random_stream random = {seed};
    search_generate(searcher, &random, failing);
    on->allowed_trials = 20000;
    for (on->trials = 0; run_trial(failing, on) != TRIAL_SAME; search_mutate(searcher, &random, failing)) {
        assert_true(on->trials < on->allowed_trials);
    }
    on->trials = 0;
}

static void every_bug_shrinks_to_its_least_memory(void **state) {
    (void)state;
    enum { SEEDS = 40, MOST_MEAN_TRIALS = 400 };
    for (const bug *planted = BUGS; planted < BUGS + G_N_ELEMENTS(BUGS); planted++) {
        g_autofree char *least = g_strdup_printf("op=%s %s", planted->op, planted->least);
        assert_true(planted->fails(problem_of(least)));
        const int64_t least_bytes = problem_bytes(problem_of(least));
        g_autoptr(where) conditions = where_of(operator_named(planted->op), planted->preconditions);
        g_autoptr(search) searcher = search_new(operator_named(planted->op), conditions, 0, NULL);
        bench on = {planted, conditions, 0, 0};
        int trials = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            test_case failing;
            find_failing(searcher, &on, seed, &failing);
            g_autofree char *found = g_strdup(line_of(&failing));
            shrink_case(searcher, &failing, run_trial, &on);
            trials += on.trials;
            const brink_problem *shrunk = problem_of(line_of(&failing));
            if (!planted->fails(shrunk) || problem_bytes(shrunk) > least_bytes + least_bytes / 10 + 16 ||
                shrunk->seed) {
                fail_msg("%s shrank to %s, not to %s", found, line_of(&failing), least);
            }
            test_case passing;
            assert_true(shrink_neighbour(searcher, &failing, run_trial, &on, &passing));
            assert_int_equal(run_trial(&passing, &on), TRIAL_PASSES);
        }
        assert_in_range(trials / SEEDS, 1, MOST_MEAN_TRIALS);
    }
}

static const char *shrunk_line(const char *line, bool (*fails)(const brink_problem *), int allowed_trials) {
    test_case failing = problem_of(line)->fields;
    g_autoptr(where) conditions = where_of(failing.op, "");
    g_autoptr(search) searcher = search_new(failing.op, conditions, 0, NULL);
    bench on = {&(bug){.fails = fails}, conditions, 0, allowed_trials};
    shrink_case(searcher, &failing, run_trial, &on);
    assert_true(on.trials <= allowed_trials + 1);
    return line_of(&failing);
}

static void what_does_not_matter_goes(void **state) {
    (void)state;
    const char *line = "op=sample_map dtype=f64 shape=3,70,9 strides=1,3,999 shift=2 axis=-2 power=2 scale=3 "
                       "bias=-2^50+77 output_shift=5 seed=41";
    assert_string_equal(shrunk_line(line, bias_is_narrowed, 1000),
                        "op=sample_map dtype=i8 shape=1 axis=0 power=1 scale=0.00001 bias=2^31 version=1");
    assert_string_equal(
        shrunk_line("op=sample_range length=2^40 begin=2^39+5 end=2^39+900", begin_is_narrowed, 1000),
        "op=sample_range length=2^32+1 begin=2^32 end=2^32+1 version=1");
}

static void one_dimension_is_traded_for_another(void **state) {
    (void)state;
    assert_non_null(strstr(shrunk_line("op=sample_map shape=2^24+1 strides=64", byte_offset_wraps, 1000),
                           " shape=2 strides=2^30 "));
    assert_non_null(strstr(shrunk_line("op=sample_map shape=3,5,2^30", row_start_is_signed, 1000),
                           " shape=2,1 strides=2^31,1 "));
}

/* Few sizes fail, and none near another. */
static bool end_narrows_to_little(const brink_problem *problem) {
    const int64_t end = brink_get(problem, "end");
    return end >= POWER(32) && end % 1000003 == POWER(32) % 1000003;
}

static void a_coincidence_is_left_behind(void **state) {
    (void)state;
    assert_non_null(
        strstr(shrunk_line("op=sample_range length=2^32+77777*1000003", end_narrows_to_little, 1000),
               " length=2^32 "));
}

static void a_stopped_shrink_keeps_a_failing_case(void **state) {
    (void)state;
    for (int allowed = 0; allowed < 30; allowed++) {
        const char *line =
            shrunk_line("op=sample_map shape=99999,77777 seed=3", row_start_is_signed, allowed);
        assert_true(row_start_is_signed(problem_of(line)));
    }
}

/* Two bugs side by side, and a case that passes only under its own seed. */
static trial run_crowded(const test_case *tried, void *context) {
    (void)context;
    const brink_problem *problem = problem_of(line_of(tried));
    const int64_t length = brink_get(problem, "length");
    if (length >= POWER(32) || (length == POWER(32) - 1000 && problem->seed == 2)) {
        return TRIAL_SAME;
    }
    return length > POWER(32) - 1000 ? TRIAL_OTHER : TRIAL_PASSES;
}

/* `context` is what every case but an empty one gives. */
static trial run_all_but_empty(const test_case *tried, void *context) {
    return problem_of(line_of(tried))->view.tensor[0].count ? TRIAL_SAME : *(const trial *)context;
}

static void the_neighbour_is_the_nearest_that_passes(void **state) {
    (void)state;
    const test_case failing = problem_of("op=sample_range length=2^32 begin=1 end=2")->fields;
    g_autoptr(where) conditions = where_of(failing.op, "");
    g_autoptr(search) searcher = search_new(failing.op, conditions, 0, NULL);
    test_case passing;
    assert_true(shrink_neighbour(searcher, &failing, run_crowded, NULL, &passing));
    assert_string_equal(line_of(&passing), "op=sample_range length=2^32-1001 begin=1 end=2 version=1");
    assert_true(shrink_neighbour(searcher, &failing, run_all_but_empty, &(trial){TRIAL_PASSES}, &passing));
    assert_string_equal(line_of(&passing), "op=sample_range length=0 begin=0 end=0 version=1");
    assert_false(shrink_neighbour(searcher, &failing, run_all_but_empty, &(trial){TRIAL_OTHER}, &passing));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_bug_shrinks_to_its_least_memory),
        cmocka_unit_test(what_does_not_matter_goes),
        cmocka_unit_test(one_dimension_is_traded_for_another),
        cmocka_unit_test(a_coincidence_is_left_behind),
        cmocka_unit_test(a_stopped_shrink_keeps_a_failing_case),
        cmocka_unit_test(the_neighbour_is_the_nearest_that_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
