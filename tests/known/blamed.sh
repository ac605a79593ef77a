#!/usr/bin/env bash
# Known findings with a blamed line: an entry follows its line through edits, and covers no other.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"

here=$BRINK_ROOT/tests/known
known=$scratch/known
left='path=left count=2^31+1'

# edited FOLDER SED_ARGUMENT...: a checkout in which the source is edited so.
edited() {
    mkdir "$scratch/$1"
    cp "$here/operator.h" "$scratch/$1"
    sed "${@:2}" "$here/blamed.hip" >"$scratch/$1/blamed.hip"
}

# gate STATUS FOLDER TARGET [OPTION...]
gate() {
    expect "$1" fuzz "$scratch/$2/blamed.hip:copy/$3" --known "$known" --cases 300 --seed 1 --json "${@:4}"
}

# only_new FILTER: there is one new finding, and this is true of it.
only_new() {
    holds "findings | map(select(.status == \"new\")) | length == 1 and (.[0] | $1)"
}

edited first -e ''
edited moved -e 's/^ *\(const int from\) = i;/\t\1=i ;  \/\/ too narrow/' -e 's/$/\r/' \
    -e 's|/\* ABOVE \*/|\n\n__device__ int other(int64_t i) {\n    const int from = i;\n    return from;\n}|'
edited later -e 's|const int at = i; /\* FIRST \*/|const int64_t at = i;|' \
    -e 's|/\* TWIN \*/|if (i < count \&\& !is_left) {\nconst int from = i;\noutput[i] = input[from];\nreturn;\n}|' \
    -e 's|/\* UPSTREAM \*/|+ (count == 77 ? (INT64_C(1) << 32) + 1 : 0)|' \
    -e 's|const int fourfold|const int64_t fourfold|'
echo "$left" >"$scratch/left.case"
for name in one_bug twins in_a_row one_line upstream every_giant; do
    expect 0 known "$known" "$scratch/left.case" --target "$scratch/first/blamed.hip:copy/$name" --reason "for $name"
done

test_a_known_bug_stays_green_under_every_seed() {
    local seed
    for seed in {1..8}; do
        gate 0 first one_bug --seed "$seed"
        holds 'summary | .known == 1 and .findings == 1 and .known_cases > 0 and .giant_cases > 0'
    done
    holds 'findings[0] | .status == "known" and .known.reason == "for one_bug"'
    [[ -z $(ls brink-out/findings) ]] || fail "a known finding was proven again"
}

test_an_entry_follows_its_line() {
    gate 0 moved one_bug
    holds 'summary.known == 1'
}

test_a_line_that_reads_the_same_is_another_bug() {
    gate 1 first twins
    only_new '.case | test("path=left") | not'
    holds 'summary.known == 1'
}

test_so_is_one_that_is_added_later() {
    gate 1 later one_bug
    says 'covers nothing'
}

test_and_one_that_the_fixed_one_hid() {
    gate 0 first in_a_row
    gate 1 later in_a_row
    holds 'summary | .known == 0 and .fixed == 0'
}

test_a_fixed_twin_does_not_cover_the_other() {
    gate 1 later twins
    holds 'summary | .known == 0 and .fixed == 1'
}

test_one_line_may_hold_two_bugs() {
    gate 1 first one_line
    only_new '.case | test("path=left") | not'
    cp "$known" both
    expect 0 known both brink-out/findings --reason 'the other half'
    gate 0 first one_line --known both --seed 2 --out again
    holds 'summary.known == 2'
}

test_a_new_bug_that_is_blamed_on_the_known_line() {
    echo 'count=77' >small.case
    expect 1 replay small.case --target "$scratch/later/blamed.hip:copy/upstream" --known "$known" --json
    only_new '.source == "const int from = start;"'
}

test_no_giant_case_that_passes_is_not_tested() {
    gate 3 first every_giant
    says 'each one hit a known finding'
    gate 0 later every_giant
    says ':[0-9]+: fixed: .*for every_giant'
    holds 'any(.type == "fixed" and .reason == "for every_giant")'
}

test_a_merge_knows_only_what_it_can_tell_apart() {
    expect 1 fuzz "$scratch/first/blamed.hip:copy/one_bug" --cases 300 --seed 1 --out plain
    expect 0 report plain --known "$known" --out merged
    expect 1 fuzz "$scratch/first/blamed.hip:copy/twins" --cases 300 --seed 1 --out twins
    expect 1 report twins --known "$known" --out merged
    gate 0 first in_a_row --out gated
    expect 0 report gated --known "$known" --out merged
}

run_tests "$@"
