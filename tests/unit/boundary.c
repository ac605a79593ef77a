/* A side is called ruled out only if no valid case lies on it, and what jobs count reads as if one had. */
#include "boundary/meter.h"
#include "boundary/record.h"
#include "search/search.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { CASES = 300, JOBS = 3 };

static brink_problem problem;

static void assert_within_bounds(const brink_operator *op, const where *conditions, const char *text) {
    g_autoptr(search) searcher = search_new(op, conditions, 0, NULL);
    quantity listed[QUANTITY_MAX_COUNT + BRINK_MAX_TENSORS];
    int count = quantity_list(op, listed);
    for (int tensor = 0; tensor < op->tensor_count; tensor++) {
        listed[count++] = (quantity){MEASURE_EXTENT, tensor, -1};
    }
    interval allowed[G_N_ELEMENTS(listed)];
    for (int i = 0; i < count; i++) {
        allowed[i] = allowed_values(op, conditions, listed[i]);
    }
    random_stream random = {1};
    for (int number = 0; searcher && number < CASES; number++) {
        test_case made;
        search_generate(searcher, &random, &made);
        assert_true(problem_from_case(&made, &problem, NULL));
        for (int i = 0; i < count; i++) {
            const int64_t value = quantity_value(&problem, listed[i]);
            if (value >= 0 && (value < allowed[i].least || value > allowed[i].most)) {
                fail_msg("%s within '%s': %s is %lld", op->definition.name, text,
                         quantity_name(op, listed[i]), (long long)value);
            }
        }
    }
}

static void no_valid_case_is_ruled_out(void **unused) {
    (void)unused;
    static const char *const texts[] = {"",
                                        "layout=dense input.elements<2^31",
                                        "rank=1 input.bytes<2^31",
                                        "rank=2 shape[-1]<=1024 shape[0]>=2^17",
                                        "rank<=3 shape[1]=8|2^20 input.span_bytes<2^32",
                                        "dtype=f16|f32 input.bytes>=2^31",
                                        "layout=shifted shape<2^12 input.rows<2^24"};
    g_auto(GStrv) names = operator_names();
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        int fitting = 0;
        for (GStrv name = names; *name; name++) {
            const brink_operator *op = operator_find(*name, NULL);
            g_autoptr(where) conditions = where_parse(op, texts[i], NULL);
            if (conditions) {
                assert_within_bounds(op, conditions, texts[i]);
                fitting++;
            }
        }
        assert_true(fitting > 0);
    }
}

static boundary_meter *meter_of_slice(const char *text, int jobs) {
    static target_origin origin = {.device = &cuda_device};
    static target tested = {.name = "slice/none", .origin = &origin};
    tested.op = operator_find("slice", NULL);
    g_autoptr(where) conditions = where_parse(tested.op, text, NULL);
    assert_non_null(conditions);
    return boundary_meter_new(&tested, conditions, jobs);
}

static void bounds_follow_from_other_quantities(void **unused) {
    (void)unused;
    static const struct {
        const char *conditions, *name;
        int64_t most;
    } bounds[] = {{"dtype=f16 input.elements<=1000", "input.bytes", 2000},
                  {"dtype=f32 layout=dense input.bytes<=4000", "input.span", 1000},
                  {"rank=2 shape<=100", "input.elements", 10000},
                  {"rank=2 shape[-1]<=100", "input.shape[1]", 100},
                  {"rank=2 shape[1]<=100", "input.shape[-1]", 100},
                  {"rank=1", "input.last_row_bytes", 0},
                  {"rank=1", "input.shape[1]", -1},
                  {"rank=1 input.elements<=9", "input.shape[0]", 9},
                  {"farthest_element_read<2^31", "farthest_element_read", INT32_MAX}};
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++) {
        g_autoptr(boundary_meter) meter = meter_of_slice(bounds[i].conditions, 1);
        g_autoptr(boundary) reached = boundary_measured(meter);
        assert_int_equal(boundary_find_quantity(reached, bounds[i].name)->allowed.most, bounds[i].most);
    }
}

typedef struct {
    int64_t value;
    side_state state;
} sighting;

static side side_by_looking(const sighting *all, int64_t limit, bool above) {
    side best = {SIDE_NEVER_REACHED, -1};
    for (const sighting *one = all; one < all + CASES; one++) {
        if (one->value < 0 || (one->value >= limit) != above) {
            continue;
        }
        const int order = (int)MAX(one->state, SIDE_PASSED) - (int)MAX(best.state, SIDE_PASSED);
        const bool nearer = llabs(one->value - limit) < llabs(best.nearest - limit) ||
                            (one->value == best.nearest && one->state < best.state);
        if (order < 0 || (order == 0 && nearer)) {
            best = (side){one->state, one->value};
        }
    }
    return best;
}

static void merged_parts_give_the_nearest_of_all_cases(void **unused) {
    (void)unused;
    static const outcome outcomes[] = {[SIDE_FAILED] = OUTCOME_FINDING,
                                       [SIDE_PASSED] = OUTCOME_PASS,
                                       [SIDE_DECLINED] = OUTCOME_DECLINED,
                                       [SIDE_INCONCLUSIVE] = OUTCOME_SUSPICION,
                                       [SIDE_SKIPPED] = OUTCOME_SKIPPED};
    const brink_operator *op = operator_find("slice", NULL);
    g_autoptr(where) conditions = where_parse(op, "", NULL);
    g_autoptr(search) searcher = search_new(op, conditions, 0, NULL);
    g_autoptr(boundary_meter) one = meter_of_slice("", JOBS);
    g_autoptr(boundary_meter) other = meter_of_slice("", JOBS);
    quantity listed[QUANTITY_MAX_COUNT];
    const int count = quantity_list(op, listed);
    static sighting all[QUANTITY_MAX_COUNT][CASES];
    random_stream random = {2};
    for (int number = 0; number < CASES; number++) {
        test_case made;
        search_generate(searcher, &random, &made);
        assert_true(problem_from_case(&made, &problem, NULL));
        const side_state state = (side_state)(random_next(&random) % ENDING_COUNT);
        boundary_count(number % 2 ? one : other, number % JOBS, &problem, outcomes[state]);
        for (int i = 0; i < count; i++) {
            all[i][number] = (sighting){quantity_value(&problem, listed[i]), state};
        }
    }
    g_autoptr(boundary) total = boundary_measured(one);
    g_autoptr(boundary) part = boundary_measured(other);
    json_t *stored = boundary_to_json(part);
    g_autoptr(boundary) read = boundary_from_json(stored, NULL);
    json_decref(stored);
    boundary_merge(total, read);
    assert_non_null(strstr(total->lines_unknown, "not on cuda"));
    for (int i = 0; i < count; i++) {
        g_autofree char *name = quantity_name(op, listed[i]);
        for (int edge = 0; edge < 2 * LIMIT_COUNT; edge++) {
            const side expected = side_by_looking(all[i], BOUNDARY_LIMITS[edge / 2], edge % 2);
            const side told = limit_side(boundary_find_quantity(total, name), edge / 2, edge % 2);
            assert_int_equal(MIN(told.state, SIDE_NEVER_REACHED), expected.state);
            assert_int_equal(told.nearest, expected.nearest);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_valid_case_is_ruled_out),
                                       cmocka_unit_test(bounds_follow_from_other_quantities),
                                       cmocka_unit_test(merged_parts_give_the_nearest_of_all_cases)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
