#!/usr/bin/env bash
# Each fate of a narrowing, that a catch is what the same code would earn if it were written, and the exit statuses.
# shellcheck disable=SC2016 # jq filters have variables of their own
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"

source=$BRINK_ROOT/tests/canary/targets.hip

# marked MARK FILTER: there are narrowings on the line that ends in that comment, and the filter holds of their array.
marked() {
    holds "map(select(.type == \"narrowing\" and (.source | endswith(\"/* $1 */\")))) | length > 0 and ($2)"
}

test_each_narrowing_meets_its_fate() {
    local fate
    expect 0 canary "$source:complement/tiles" --cases 300 --json
    for fate in caught proven left_out never_ran stayed_small; do
        marked "$fate" "all(.result == \"$fate\")"
    done
    marked caught 'map(.to) == ["int", "unsigned"] and all(.kind and .case and .largest >= pow(2; 32))'
    marked stayed_small 'all(.largest == 3 and .ran_in >= 300 and .overflowed_in == 0)'
    holds 'map(select(.result == "caught")) as $caught | last | .type == "canary" and .caught == ($caught | length)'
}

test_a_catch_is_what_the_written_code_earns() {
    local to kind words
    expect 0 canary "$source:complement/tiles" --cases 300 --json
    jq --raw-output 'select(.source // "" | endswith("/* caught */")) | "\(.to) \(.kind) \(.case)"' "$out" >caught.txt
    [[ $(wc -l <caught.txt) == 2 ]] || fail "the product is not caught in both types"
    while read -r to kind words; do
        # shellcheck disable=SC2086 # a case is many words
        expect 1 run "$source:complement/tiles" $words --json -- "-DTWIN=$to"
        holds "findings | length == 1 and .[0].kind == \"$kind\""
    done <caught.txt
}

test_a_miss_is_explained_and_fails_the_run() {
    expect 1 canary "$source:complement/two_ways" --cases 300 --json
    marked missed 'all(.result == "missed" and (.reason | test("only compared")) and .case)'
    marked equivalent 'map([.to, .result, .kind]) == [["int", "caught", "overflow"], ["unsigned", "equivalent", null]]'
    marked divides 'map(.result) == ["equivalent", "stayed_small"]'
    expect 0 canary "$source:complement/two_ways" --cases 300 --require 70%
    says '^Missed \(2\)'
    says 'targets.hip:[0-9]+  if \(count / 3 < salt\)'
    says '^complement/two_ways: caught [0-9]+ of [0-9]+ narrowings that overflow'
}

test_a_suspicion_is_no_catch() {
    expect 1 canary "$source:complement/long_grid" --cases 40 --confirm 0.05s --json
    marked suspected 'any(.result == "suspected" and .kind == "unwritten" and (.reason | test("--confirm")))'
}

test_a_seed_repeats_a_run() {
    expect 0 canary "$source:complement/tiles" --cases 100 --seed 7 --json
    jq --compact-output 'del(.seconds)' "$out" >first.json
    expect 0 canary "$source:complement/tiles" --cases 100 --seed 7 --json
    holds 'map(del(.seconds)) == $first' --slurpfile first first.json
}

test_what_was_not_judged_is_not_green() {
    expect 1 canary "$source:complement/broken" --cases 300 --require 1 --json
    holds 'map(.type) == ["finding", "canary"] and .[1].findings == 1 and .[1].caught == 0'
    says 'fails as it is'
    expect 3 canary "$source:complement/small" --cases 100
    says 'no narrowing overflowed'
    expect 3 canary "$source:complement/tiles" --cases 100 --where 'count<2^30'
    says 'no narrowing overflowed'
    expect 3 canary "$BRINK_ROOT/tests/canary/planner.c" --cases 100
    says 'no 64-bit index computation'
    expect 0 build "$BRINK_ROOT/tests/canary/planner.c" -o built.so
    expect 3 canary built.so
    says 'needs C, C\+\+, HIP or CUDA source'
}

test_host_code_is_narrowed_on_cpu() {
    expect 0 canary rotating_buffer/builtin --require 90 --json
    says 'on cpu'
    holds 'last | .caught >= 20 and .stayed_small > 0'
}

test_wrong_usage_names_the_remedy() {
    refuses 'leave out --device hip' canary "$source" --device hip
    refuses '--require' canary "$source" --require 101
    refuses '--where' canary rotating_buffer/builtin --where 'nothing=1'
}

run_tests "$@"
