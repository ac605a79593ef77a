#!/usr/bin/env bash
# Standalone binaries are built and run as ClusterFuzzLite and OSS-Fuzz do it, and crash on proven findings only.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"

targets=$BRINK_ROOT/tests/engines/targets.hip
unset CC CXX CFLAGS CXXFLAGS LIB_FUZZING_ENGINE

# fuzzer STATUS BINARY ARGUMENT...: runs it with a runner's limits, and with nothing else in its environment.
fuzzer() {
    local status=0
    env -i ASAN_OPTIONS=detect_leaks=1:handle_abort=1:symbolize=0 UBSAN_OPTIONS=symbolize=0 \
        "$2" -- -rss_limit_mb=2560 -timeout=25 -seed=1 "${@:3}" >"$out" 2>"$err" || status=$?
    [[ $status == "$1" ]] || fail "${*:2} exited $status, not $1"
}

calls() {
    objdump -dC "$1" | grep -Ec "callq?\s+[0-9a-f]+\s+<$2"
}

# The template's script, with the variables of the builder image.
build_as_clusterfuzzlite() {
    local flags="-O1 -fno-omit-frame-pointer -gline-tables-only -fsanitize=address -fsanitize=fuzzer-no-link"
    CC=$BRINK_CLANG CXX=$BRINK_CLANG++ CFLAGS=$flags CXXFLAGS=$flags LIB_FUZZING_ENGINE=-fsanitize=fuzzer \
        FUZZING_ENGINE=libfuzzer OUT=$PWD/out PATH=$(dirname "$BRINK"):$PATH \
        "$BRINK_ROOT/ci/clusterfuzzlite/build.sh" "$@" >"$out" 2>"$err" || fail "build.sh failed"
}

test_a_correct_target_passes_the_build_check_and_never_crashes() {
    build_as_clusterfuzzlite "$targets:copy/awkward"
    [[ $(cd out && echo ./* .[!.]*) == "./copy-awkward ./copy-awkward.options ./copy-awkward_seed_corpus.zip .[!.]*" ]] ||
        fail "out/ holds other files: $(ls -A out)"
    ! readelf -d out/copy-awkward | grep NEEDED | grep -Ev '\[(lib(c|m|resolv)\.so|ld-linux)' ||
        fail "the binary needs more than the C library"
    (($(calls out/copy-awkward __asan) >= 1000 && $(calls out/copy-awkward __ubsan) <= 200)) ||
        fail "the binary does not look like one built with ASan alone"
    fuzzer 0 out/copy-awkward -runs=4
    says '^Done 4 runs'
    says 'Loaded 1 modules +\([0-9]{3,} inline 8-bit counters'

    expect 0 fuzz "$targets:copy/awkward" --cases 100 --seed 1 --json
    holds 'summary.reasons | any(.suspicion)'
    for count in 2 3 2^18; do
        echo "op=copy count=$count" >"$count.case"
    done
    fuzzer 0 out/copy-awkward ./*.case
    mkdir corpus
    fuzzer 0 out/copy-awkward -runs=500 corpus
    (($(find corpus -type f | wc -l) >= 3)) || fail "feedback made the engine keep nothing"
}

test_a_finding_is_a_crash_that_brink_takes_up() {
    build_as_clusterfuzzlite "$targets:copy/narrow"
    fuzzer 0 out/copy-narrow -runs=4
    unzip -q out/copy-narrow_seed_corpus.zip -d seeds
    fuzzer 0 out/copy-narrow -runs=0 seeds
    expect 0 replay seeds/*

    fuzzer 1 out/copy-narrow -runs=5000 -exact_artifact_path=crash
    grep -A2 '^Assertion failure' "$err" | sed -E 's/ [^ ]*targets.hip:[0-9]+$/ FILE/' | diff - <(
        echo "Assertion failure: copy/narrow wrong-value"
        echo "    #0 0x0 in copy_tiles FILE"
        echo "    #1 0x0 in launch_copy FILE"
    ) || fail "the crash does not name the kernel and its launcher"
    fuzzer 1 out/copy-narrow crash
    expect 1 replay crash --json
    holds 'findings | length == 1 and .[0].target == "copy/narrow"'
    expect 1 minimize crash --json
    holds 'findings[0].case | test("count=2\\^30\\+1 ")'
}

test_a_suspicion_that_holds_is_a_crash() {
    expect 0 build "$targets:copy/short_grid" --engine libfuzzer -o . --json
    holds '. == [.[0] | select(.type == "binary" and .binary == "./copy-short_grid")]'
    fuzzer 77 ./copy-short_grid -runs=5000 -exact_artifact_path=crash
    says '^Assertion failure: copy/short_grid unwritten$'
    expect 1 replay crash
}

test_a_target_that_exits_leaves_one_crash_file() {
    expect 0 build "$targets:copy/exits" --engine libfuzzer -o .
    mkdir corpus
    echo "op=copy count=1" >corpus/passes
    echo "op=copy count=2 # longer, so it runs second" >corpus/fails
    fuzzer 77 ./copy-exits -runs=0 corpus
    says '^Assertion failure: copy/exits crash$'
    cmp corpus/fails <(cat crash-*) || fail "the crash files are not the failing input"
}

test_afl_runs_a_binary_with_the_mutator() {
    expect 0 build "$targets:copy/narrow" --engine afl -o .
    mkdir seeds
    echo "no case" >seeds/text
    AFL_CUSTOM_MUTATOR_LIBRARY=$PWD/copy-narrow_mutator.so AFL_CUSTOM_MUTATOR_ONLY=1 AFL_DISABLE_TRIM=1 \
        AFL_NO_UI=1 AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 \
        AFL_BENCH_UNTIL_CRASH=1 afl-fuzz -i seeds -o afl -s 1 -t 25000 -V 120 -- ./copy-narrow >"$out" 2>"$err" ||
        fail "afl-fuzz failed"
    grep -lq '^op=copy' afl/default/queue/id* || fail "feedback made the engine keep nothing"
    expect 1 replay afl/default/crashes/id*
}

test_a_crash_gives_a_runner_no_command() {
    sed 's|"copy/gated"|"copy/##[error]"|' "$BRINK_ROOT/tests/campaign/gated.c" >named.c
    expect 0 build 'named.c:copy/##[error]' --engine libfuzzer -o out -- -I"$BRINK_ROOT/tests/campaign"
    echo 'op=copy count=700' >wrong.case
    fuzzer 77 out/copy----error- wrong.case
    says '^Assertion failure: copy/.*error'
    ! grep -Fq '##[' "$err" || fail "the target's name could steer a runner"
}

test_what_cannot_work_is_refused() {
    refuses 'give -o a folder' build "$targets" --engine libfuzzer
    refuses 'choose libfuzzer or afl' build "$targets" --engine other -o out
    refuses 'made from source' build ready.so --engine libfuzzer -o out
    CFLAGS=-fsanitize=memory refuses 'address, undefined or none' build "$targets" --engine libfuzzer -o out
    expect 3 build "$targets:copy/declines" --engine libfuzzer -o out
    says 'would test nothing'
    expect 2 build "$BRINK_ROOT/tests/cli/host.c" --engine libfuzzer -o out -- -Wl,--no-as-needed -ljansson
    says 'needs the shared library libjansson'
    CC=false expect 2 build "$targets:copy/narrow" --engine libfuzzer -o out
    [[ -z $(ls -A out) ]] || fail "a refused build left files"
}

run_tests "$@"
