#!/usr/bin/env bash
# Wrong usage gets one line that names the remedy, and exit status 2.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"
copy=$BRINK_ROOT/tests/cli/targets.hip:copy
expect 0 build "$copy/correct" slice/builtin

test_unknown_names() {
    refuses "unknown verb 'fuz'" fuz slice
    refuses "unknown target 'slice/bultin'.*slice/builtin" fuzz slice/bultin
    refuses "unknown target 'slices'.*brink list" run slices
    refuses 'no file missing.hip' fuzz missing.hip
    refuses 'choose from copy/correct' run "$copy/missing"
    refuses 'choose sim' run slice/builtin --device tpu
    refuses 'brink fuzz --help' fuzz slice/builtin --fast
    refuses 'usage: brink replay' replay
}

test_bad_cases() {
    refuses "did you mean 'shape'" run slice/builtin shpe=3
    refuses 'step' run slice/builtin steps=0
    refuses 'too large' run slice/builtin shape=2^40,2^40
    refuses 'operator slice' run "$copy/correct" op=slice
    printf 'op=slice\nop=slise\n' >bad.case
    refuses "bad.case:2: .*slise" replay bad.case --target slice/builtin
    refuses 'holds 2 cases' minimize bad.case
    refuses 'missing.case' replay missing.case
    echo op=mine >own.case
    refuses 'own.case:1: .*give its file with --target' replay own.case
    printf '# brink-targit: slice/builtin\nop=slice\n' >bad.case
    refuses 'unknown directive' replay bad.case
}

test_bad_options() {
    refuses 'such as 500ms' fuzz slice/builtin --time soon
    refuses 'such as 500ms' fuzz slice/builtin --time 0
    refuses 'whole number' fuzz slice/builtin --cases -5
    refuses 'whole number' fuzz slice/builtin --jobs 1.5
    refuses 'whole number' fuzz slice/builtin --seed x
    refuses 'such as 512MiB' fuzz slice/builtin --memory lots
    refuses "did you mean 'dtype'" fuzz slice/builtin --where dtpe=f16
    refuses 'copy/correct' fuzz "$copy/correct" --where 'count>2^33'
}

test_unwritable_folders() {
    touch file
    refuses 'choose another with --out' fuzz slice/builtin --out file/out
    refuses 'choose another with --out' fuzz slice/builtin --out /proc
    BRINK_CACHE=$PWD/file refuses 'set BRINK_CACHE' run slice/builtin
}

test_a_missing_compiler() {
    # ROCm is found in its usual place whatever the PATH.
    [[ ! -e /opt/rocm/bin/hipcc ]] || return 0
    PATH=/nowhere refuses 'install' run slice/builtin --device hip
}

test_a_target_that_misuses_brink() {
    expect 2 fuzz "$copy/misuses" --cases 10
    says no_such_field
    echo 'int nothing;' >empty.c
    BRINK_CACHE=$PWD refuses 'add BRINK_TARGET' run empty.c
    printf '#include <stdlib.h>\n__attribute__((constructor)) static void leave(void) { exit(0); }\n' >leaves.c
    BRINK_CACHE=$PWD refuses 'while it was being loaded' run leaves.c
    echo 'not a module' >text.so
    refuses 'brink build' run text.so
}

test_a_compile_error_shows_the_users_line() {
    printf '\n\nint broken = ;\n' >broken.hip
    BRINK_CACHE=$PWD expect 2 run broken.hip
    says 'broken.hip:3:[0-9]+: error'
}

run_tests "$@"
