#!/usr/bin/env bash
# Under the real afl-fuzz, a campaign finds the same bugs, shares its corpus with libFuzzer, and leaves nothing.
# shellcheck source=tests/planted/fuzzing.sh
source "$BRINK_ROOT/tests/planted/fuzzing.sh"

quick=rotating_buffer/builtin
lock=$BRINK_ROOT/tests/engines/lock.c

# eventually COMMAND...: it succeeds within a minute.
eventually() {
    for _ in {1..1200}; do
        "$@" && return
        sleep 0.05
    done
    fail "never came true: $*"
}

# All in one campaign, which goes on after each finding, and so past the opening that needs no engine.
test_the_five_upstream_bugs_are_found() {
    local planted=$BRINK_ROOT/tests/planted
    expect 1 fuzz "$planted"/planners.c:{memory_coloring/int_start,rotating_buffer/int_total} \
        "$planted/slice.hip:slice/int_bounds" "$planted/losses.hip:multi_margin_loss/narrow_classes" \
        segmented_reduce/rocprim --engine afl --cases 1000 --seed 1 --json
    holds 'summaries | length == 5 and all(.findings > 0 and .cases == 1000)'
    holds 'findings | any(.site | test("device_segmented_reduce.hpp:7[12]$"))'
    holds 'findings | any(.site | test("device_segmented_reduce.hpp:(86|131)$"))'
}

test_afl_fuzz_climbs_by_feedback() {
    expect 1 fuzz "$lock" --engine afl --cases 500000 --seed 1 --first --json
    holds 'findings[0].kind == "wrong-value"'
}

corpus_of() {
    find "$1/corpus" -type f -printf '%f\n' | sort
}

test_a_seed_repeats_a_run() {
    for folder in first second; do
        AFL_EXIT_WHEN_DONE=1 AFL_BENCH_JUST_ONE=1 is_quiet "$quick" 20000 --engine afl --out "$folder"
        holds 'summary.cases == 20000'
    done
    [[ $(corpus_of first) && $(corpus_of first) == "$(corpus_of second)" ]] || fail "the two corpora differ"
}

# The first run opens the lock while that does no harm. The second is too short to open it by itself.
test_each_engine_resumes_from_the_other() {
    local engines
    for engines in afl,libfuzzer libfuzzer,afl; do
        expect 0 fuzz "$lock" --engine "${engines%,*}" --cases 300000 --seed 1 --out "$engines" -- -DADDED=0
        expect 1 fuzz "$lock" --engine "${engines#*,}" --cases 3000 --out "$engines"
    done
}

has_a_queue() {
    grep -qs '^op=' brink-out/.brink-staging/brink-afl-*/out/default/queue/id:000010*
}

# is_gone PID...: with the processes' shared memory. A zombie holds nothing.
is_gone() {
    local pid
    for pid; do
        ! grep -Eqs '^State:\s+[^Z[:space:]]' "/proc/$pid/status" || return 1
        ! awk -v pid="$pid" '$5 == pid { found = 1 } END { exit !found }' /proc/sysvipc/shm || return 1
    done
    ! compgen -G 'brink-out/.brink-staging/brink-afl-*' >/dev/null
}

family_of() {
    local child
    echo "$1"
    { grep -Els "^PPid:\s+$1$" /proc/[0-9]*/status || true; } | while IFS=/ read -r _ _ child _; do
        family_of "$child"
    done
}

test_nothing_outlives_a_kill() {
    expect 0 build "$quick"
    set -m
    "$BRINK" fuzz "$quick" --engine afl --time 120s >"$out" 2>"$err" &
    set +m
    local leader=$! family
    eventually has_a_queue
    mapfile -t family < <(family_of "$leader")
    ((${#family[@]} >= 5)) || fail "afl-fuzz and its fork server are not below brink"
    disown "$leader"
    kill -KILL -- "-$leader"
    eventually is_gone "${family[@]}"
}

# A stand-in makes a segment as afl-fuzz does, and dies before a fork server could take it over.
test_an_afl_fuzz_that_fails_is_quoted_and_cleaned_up_after() {
    mkdir bin
    cat >bin/afl-fuzz <<END
#!/bin/sh
echo \$\$ >"$PWD/pid"
printf 'noise\n\033[1;91m[-] PROGRAM ABORT : \033[0mno luck\n  Location : main(), afl-fuzz.c:1\n'
exec ipcmk -M 4096 >/dev/null
END
    chmod +x bin/afl-fuzz
    PATH=$PWD/bin:$PATH expect 2 fuzz "$quick" --engine afl --cases 5000
    says 'afl-fuzz ended: no luck\)'
    eventually is_gone "$(<pid)"
}

test_a_missing_afl_fuzz_is_named() {
    PATH=/nonexistent refuses 'install AFL\+\+' fuzz "$quick" --engine afl
    expect 0 doctor --device cpu --json
    holds 'any(.name == "afl" and .ready)'
    PATH=/nonexistent expect 0 doctor --device cpu --json
    holds 'any(.name == "afl" and (.ready | not) and (.detail | test("install AFL")))'
    refuses 'choose libfuzzer or afl' fuzz "$quick" --engine other
}

run_tests "$@"
