#!/usr/bin/env bash
# The search reaches limits that only the code under test knows, within a few hundred cases.
# shellcheck source=tests/cli/expect.sh
source "$(dirname "$0")/../cli/expect.sh"

test_each_hidden_window_is_found() {
    local name seed
    for name in records header padded special between; do
        for seed in 1 2 3; do
            expect 1 fuzz "$BRINK_ROOT/tests/search/hidden.hip:transpose/$name" --cases 400 --seed $seed --first --json
            # shellcheck disable=SC2016
            holds 'findings[0] | .kind == "overflow" and .function == $name' --arg name $name
        done
    done
}

test_a_giant_start_with_a_tiny_result_is_often_tried() {
    expect 0 fuzz slice/builtin --where 'starts>=0 output.elements<=16' --cases 1000 --seed 1 --json
    holds 'summary.giant_cases > 100'
}

run_tests "$@"
