/* Time is shared out fairly at first and then goes where it pays, with one job at a time on a GPU. */
#include "campaign/budget.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define SECONDS 600
enum { MOST_TARGETS = 4 };

/* Plays a run in which target i gains a feature in each `periods[i]` of its own seconds, or never for 0. */
static void play(budget *time, const double periods[static MOST_TARGETS]) {
    budget_begin(time, SECONDS);
    for (int turn = 0;; turn++) {
        budget_decide(time, turn * time->slice >= SECONDS);
        int jobs = 0;
        int on_gpu = 0;
        for (int i = 0; i < time->count && i < MOST_TARGETS; i++) {
            account *one = &time->accounts[i];
            const double spent = one->spent + one->jobs * time->slice;
            budget_note(one, spent, periods[i] > 0 ? (int64_t)(spent / periods[i]) : 0, 0);
            jobs += one->jobs;
            on_gpu += one->on_gpu ? one->jobs : 0;
        }
        assert_in_range(jobs, 0, time->jobs);
        assert_in_range(on_gpu, 0, 1);
        if (!jobs) {
            assert_in_range((int)(turn * time->slice), SECONDS, SECONDS + (int)time->slice);
            return;
        }
    }
}

static void time_goes_to_the_target_that_gains(void **state) {
    (void)state;
    for (int jobs = 1; jobs <= 2; jobs++) {
        account accounts[] = {{.is_open = true}, {.is_open = true}, {.is_open = true}, {.is_open = true}};
        play(&(budget){accounts, 4, jobs, 0}, (double[MOST_TARGETS]){0, 0, 5, 0});
        const int even = SECONDS * jobs / 4;
        assert_in_range((int)accounts[0].spent, even / 2 - 2, even);
        assert_in_range((int)accounts[3].spent, even / 2 - 2, even);
        assert_true(accounts[2].spent > 2 * even);
    }
}

static void history_tilts_the_rest_and_not_the_first_share(void **state) {
    (void)state;
    account accounts[] = {{.is_open = true, .quiet = 1e6}, {.is_open = true}};
    play(&(budget){accounts, 2, 1, 0}, (double[MOST_TARGETS]){0, 0});
    assert_in_range((int)accounts[0].spent, SECONDS / 4 - 2, SECONDS / 4 + 2);
}

static void a_finding_clears_the_quiet_time(void **state) {
    (void)state;
    account one = {.quiet = 90};
    budget_note(&one, 10, 2, 0);
    assert_int_equal((int)one.quiet, 25);
    budget_note(&one, 11, 2, 1);
    assert_int_equal((int)one.quiet, 0);
}

static void a_gpu_has_one_holder_and_the_other_jobs_go_on(void **state) {
    (void)state;
    account accounts[] = {
        {.is_open = true, .on_gpu = true}, {.is_open = true, .on_gpu = true}, {.is_open = true}};
    play(&(budget){accounts, 3, 4, 0}, (double[MOST_TARGETS]){1, 0, 0});
    assert_true(accounts[1].spent >= 90 && accounts[0].spent > accounts[1].spent);
    assert_true(accounts[2].spent >= 3 * SECONDS);
}

static void jobs_take_different_targets_and_a_late_run_still_gives_first_shares(void **state) {
    (void)state;
    account accounts[] = {{.is_open = true}, {.is_open = true}, {.is_open = true}};
    budget time = {accounts, 3, 2, 0};
    budget_begin(&time, INFINITY);
    budget_decide(&time, false);
    assert_true(accounts[0].jobs == 1 && accounts[1].jobs == 1 && accounts[2].jobs == 0);
    budget_begin(&time, SECONDS);
    budget_note(&accounts[0], SECONDS, 0, 0);
    budget_note(&accounts[1], SECONDS, 0, 0);
    budget_decide(&time, true);
    assert_true(accounts[0].jobs == 0 && accounts[1].jobs == 0 && accounts[2].jobs == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_goes_to_the_target_that_gains),
        cmocka_unit_test(history_tilts_the_rest_and_not_the_first_share),
        cmocka_unit_test(a_finding_clears_the_quiet_time),
        cmocka_unit_test(a_gpu_has_one_holder_and_the_other_jobs_go_on),
        cmocka_unit_test(jobs_take_different_targets_and_a_late_run_still_gives_first_shares)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
