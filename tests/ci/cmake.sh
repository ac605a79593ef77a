#!/usr/bin/env bash
# The tests of brink_add_target heed known findings, and leave reports that merge.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"

run_ctest() {
    local status=0
    ctest "${@:2}" >"$out" 2>"$err" || status=$?
    [[ $status == "$1" ]] || fail "ctest exited $status, not $1"
}

test_known_findings_fail_neither_test() {
    local source=$BRINK_ROOT/tests/campaign/gated.c:copy/gated
    cat >CMakeLists.txt <<'TEXT'
cmake_minimum_required(VERSION 3.25)
project(sample LANGUAGES NONE)
enable_testing()
add_executable(brink::brink IMPORTED)
set_target_properties(brink::brink PROPERTIES IMPORTED_LOCATION $ENV{BRINK})
include($ENV{BRINK_ROOT}/cmake/package/brink-add-target.cmake)
brink_add_target(copy SOURCE ${SOURCE} CASES saved.case KNOWN "my findings" FUZZ --seed 1 --cases 100)
TEXT
    printf 'count=%s\n' 600 4 >saved.case
    echo 'version: 1' >'my findings'
    cmake -S . -B build "-DSOURCE=$source" >/dev/null
    run_ctest 8 --test-dir build
    says '2 tests failed out of 2'

    expect 0 known 'my findings' saved.case --target "$source" --reason 'Seen' --time 2s
    run_ctest 0 --test-dir build --output-on-failure
    expect 0 report build/brink/* --out merged
    jq --exit-status '(.runs | length) == 2 and [.findings[].status] == ["known"]' merged/results.json >/dev/null ||
        fail "the two tests' reports did not merge"
}

run_tests "$@"
