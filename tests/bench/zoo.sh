#!/usr/bin/env bash
# Checks that the search benchmark's baselines find bugs and only bugs, and that its tables say what its rows do.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"

# bench STATUS OPTION...: runs the benchmark on the bugs of `bug`, which must exit so.
bench() {
    local status=0
    "$BRINK_ROOT/bench/zoo.sh" --build "${BRINK%/*}" --manifest zoo.tsv --results rows "${@:2}" >"$out" 2>"$err" ||
        status=$?
    [[ $status == "$1" ]] || fail "zoo.sh ${*:2} exited $status, not $1"
}

# bug NAME BATCH TARGET: the target's path starts in the source tree.
bug() {
    printf '%s\t1\t%s\tplain\t%s/%s\n' "$1" "$2" "$(realpath --relative-to=. "$BRINK_ROOT")" "$3" >>zoo.tsv
}

# row SEARCHER BUG BATCH SEED FOUND CASES SECONDS
row() {
    printf '{"searcher":"%s","bug":"%s","class":1,"batch":"%s","seed":%s,"found":%s,"cases":%s,"seconds":%s}\n' \
        "$@" >"rows/$1.$2.$4.json"
}

test_every_searcher_finds_a_plain_bug_and_a_crash_and_spares_a_correct_target() {
    bug offset open tests/planted/slice.hip:slice/unsigned_offset
    bug crash open tests/cli/targets.hip:copy/faults
    bug none blind targets/slice/builtin.hip:slice/builtin
    bench 0 --seeds 1 --bugs offset --cases 5000 --results found
    says '^\| offset \| 1 \| open( \| [0-9,]+, [0-9.]+ s, 1/1){4} \|$'
    local found
    for found in found/*.json; do
        expect 1 run "$BRINK_ROOT/tests/planted/slice.hip:slice/unsigned_offset" "$(jq --raw-output .case "$found")"
    done
    bench 0 --seeds 1 --bugs crash --cases 5000 --results found --searchers libfuzzer
    cat found/*.crash.1.json >"$out"
    holds 'length == 1 and all(.found and .kind == "crash")'
    bench 0 --seeds 1 --bugs blind --cases 50
    says '^\| none \| 1 \| blind \| 50, 60.00 s, 0/1( \| 50, 10.00 s, 0/1){3} \|$'
}

test_each_built_in_operator_has_a_strategy_that_draws_valid_cases() {
    local file name
    for file in "$BRINK_ROOT"/targets/*/builtin.*; do
        name=$(basename "${file%/*}")
        bug "$name" open "${file#"$BRINK_ROOT/"}:$name/builtin"
    done
    bench 0 --seeds 1 --cases 40 --searchers hypothesis
    cat rows/*.json >"$out"
    holds 'length >= 14 and all(.cases == 40 and .invalid <= 4 and (.found | not))'
}

test_rows_are_kept_and_tabulated() {
    bug a open missing.hip:a/a
    bug b blind missing.hip:b/b
    mkdir rows
    local seed
    for seed in 1 2 3; do
        row brink a open "$seed" true $((seed * seed)) 0.01
        row brink b blind "$seed" true 16 "0.0$((seed + 1))"
        row libfuzzer a open "$seed" true 40 0.5
        row libfuzzer b blind "$seed" false 9000 10
        row hypothesis a open "$seed" true 400 0.2
        row hypothesis b blind "$seed" "$( ((seed > 1)) && echo true || echo false)" 1600 1
        row fixed a open "$seed" true 3 0.001
        row fixed b blind "$seed" false 30 10
    done
    bench 0 --seeds 3
    says '^\| b \| 1 \| blind \| 16, 0.030 s, 3/3 \| 9,000, 10.00 s, 0/3 \| 1,600, 1.00 s, 2/3 \| 30, 10.00 s, 0/3 \|$'
    says '^\| Bugs found with every seed \| 2 \| 1 \| 1 \| 1 \|$'
    says '^\| Bugs found with any seed \| 2 \| 1 \| 2 \| 1 \|$'
    says '^\| Cases, median bug \| 10 \| 4,520 \| 1,000 \| 17 \|$'
    says '^\| Cases of the better searching baseline \| 100.0 \| 55.0 \|$'
    says '^\| Seconds of Hypothesis \| 30.0 \| 26.7 \|$'
    says '^### The blind batch \(1\)$'
    bench 2 --seeds 3 --seconds 5
    says 'had a limit of 10 s'
    bench 2 --bugs c
    says "no bug or batch 'c'"
}

test_a_run_that_fails_is_no_miss() {
    bug broken open tests/cli/targets.hip:copy/misuses
    bug offset open tests/planted/slice.hip:slice/unsigned_offset
    bench 2 --seeds 1 --searchers fixed
    says 'fixed could not be run on broken'
    [[ ! -e rows/fixed.broken.1.json && -s rows/fixed.offset.1.json ]] || fail "the rows are $(ls rows)"
}

run_tests "$@"
