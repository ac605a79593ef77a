#!/usr/bin/env bash
# What the tests of the simulator's verdicts share: where the targets are, seeded cases, and one-case checks.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"

# shellcheck disable=SC2034 # the scripts that source this use them
decoys=$BRINK_ROOT/tests/decoys narrow=$BRINK_ROOT/tests/soundness/narrow.hip planted=$BRINK_ROOT/tests/soundness/planted.hip

state=1

# draw LEAST MOST: sets `drawn`. Bash's own generator differs between its releases.
draw() {
    state=$((state * 48271 % 2147483647))
    drawn=$(($1 + state % ($2 - $1 + 1)))
}

# print_case OPERATOR/NAME ELEMENTS SEED: a case with at least so many elements in its largest tensor.
print_case() {
    local count=$2 fields rows
    draw 1 32
    rows=$(((count + drawn - 1) / drawn))
    case $1 in
    complement*) fields="count=$count" ;;
    rolled*) fields="count=$count shift=$rows" ;;
    mixed/wrapping_data*) fields="count=$count way=polynomial" ;;
    mixed/salt*) fields="count=$count way=salt" ;;
    mixed/*) fields="count=$count" ;;
    probed/*) fields="buckets=$count count=$((drawn * 100))" ;;
    row_sums/garbage_lanes*) fields="rows=$((rows / 4 + 1)) width=$((drawn < 8 ? 4 * drawn : 32))" ;;
    row_sums/*) fields="rows=$drawn width=$rows" ;;
    scan*/* | reduce_by_key/*) fields="shape=$count values=varied" ;;
    slice/*) fields="shape=$drawn,$((rows + 1)) starts=1 ends=2^40 axes=1 steps=1" ;;
    segmented_reduce/*) fields="segments=$drawn length=$rows values=varied" ;;
    *) fail "no case for $1" ;;
    esac
    echo "op=${1%/*} $fields seed=$3"
}

# attempt ARGUMENT...: runs brink on cases of which any may fail.
attempt() {
    local status=0
    "$BRINK" "$@" --json >"$out" 2>"$err" || status=$?
    ((status != 2 && status <= 3)) || fail "brink $* exited $status"
}

# passes TARGET WORD...
passes() {
    expect 0 run "$@" --json
    holds '.[0].outcome == "pass"'
}

# finds KIND TARGET WORD...
finds() {
    expect 1 run "${@:2}" --json
    holds "findings | length == 1 and .[0].kind == \"$1\""
}

# is_inconclusive REASON TARGET WORD...
is_inconclusive() {
    expect 3 run "${@:2}" --json
    holds ".[0] | .outcome == \"inconclusive\" and (.reason | test(\"$1\"))"
}
