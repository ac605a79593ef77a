#!/usr/bin/env bash
# Known findings with no blamed line, which only their cases tell apart; and the file that holds them.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"

file=$BRINK_ROOT/tests/known/unblamed.c

# accept BUG...: adds what a run finds to the file `known`.
accept() {
    rm -rf found
    expect 1 fuzz "$file" --cases 1500 --seed 1 --out found -- "${@/#/-D}"
    expect 0 known known found/findings --reason 'see #12: "later"'
}

# gate STATUS SEED BUG...
gate() {
    local bugs=("${@:3}")
    rm -rf brink-out
    expect "$1" fuzz "$file" --known known --cases 1500 --seed "$2" --json -- "${bugs[@]/#/-D}"
}

# finds_new PATTERN: there is one new finding, whose case matches.
finds_new() {
    holds "findings | map(select(.status == \"new\")) | length == 1 and (.[0].case | test(\"$1\"))"
}

test_a_second_bug_that_is_added_later() {
    local seed
    accept LONG_LEFT
    for seed in {1..8}; do
        gate 0 "$seed" LONG_LEFT
    done
    gate 1 1 LONG_LEFT LONG_RIGHT
    finds_new 'path=right count=901 '
    gate 1 1 LONG_LEFT RAGGED_MIDDLE
    finds_new 'path=middle count=15 '
    gate 1 1 LONG_LEFT LOWER_LEFT
    finds_new 'path=left count=501 '
}

test_a_second_bug_that_was_there_all_along() {
    echo 'path=left count=701' >left.case
    expect 0 known known left.case --target "$file" --reason first -- -DLONG_LEFT -DRAGGED_MIDDLE
    says 'may be another bug.*path=middle'
    gate 1 1 LONG_LEFT RAGGED_MIDDLE
    finds_new 'path=middle'
    expect 0 known known brink-out/findings --reason second
    gate 0 2 LONG_LEFT RAGGED_MIDDLE
    holds 'summary.known == 2'
    gate 0 2 RAGGED_MIDDLE
    holds 'summary | .known == 1 and .fixed == 1'
}

test_a_bug_that_strikes_now_and_then() {
    local seed
    accept NOW_AND_THEN
    for seed in {2..9}; do
        gate 0 "$seed" NOW_AND_THEN
    done
    gate 1 1 NOW_AND_THEN RAGGED_MIDDLE
    finds_new 'count=15 '
    # This one lies wholly among the entry's cases.
    gate 1 1 NOW_AND_THEN LOWER_LEFT
    says 'a case after .passes:. now fails'
}

test_another_kind_on_the_same_cases() {
    accept LONG_LEFT
    gate 1 1 ABORTS
    holds 'findings | map(.kind) == ["crash"]'
    says 'covers nothing'
    expect 0 known known brink-out/findings --reason aborts
    gate 0 2 ABORTS
}

test_not_seen_is_not_fixed() {
    accept LONG_LEFT
    expect 0 fuzz "$file" --known known --cases 100 --seed 1 --where 'count<9' --json -- -DLONG_LEFT
    holds 'summary | .known == 1 and .fixed == 0 and .known_cases == 0'
    gate 0 1 LONG_LEFT GUARD
    says 'known:4: fixed: .* is declined'
    # A fixed entry covers nothing.
    gate 1 1 LONG_RIGHT
    holds 'summary.fixed == 1'
}

test_a_target_that_always_fails_is_not_tested() {
    accept ALWAYS
    gate 3 1 ALWAYS
    says 'hit a known finding'
}

test_replay() {
    accept LONG_LEFT
    expect 1 replay found/findings
    expect 0 replay found/findings --known known --out replayed
    grep -q 'see #12' replayed/results.json || fail "the record lacks the reason"
    echo 'path=right count=901' >right.case
    expect 1 replay right.case --target "$file" --known known -- -DLONG_LEFT -DLONG_RIGHT
    expect 0 fuzz "$file" --cases 100 --out found --known known -- -DLONG_LEFT
}

test_a_guard_turns_a_replay_green() {
    echo 'path=left count=701' >left.case
    expect 1 replay left.case --target "$file" -- -DLONG_LEFT
    expect 0 replay left.case --target "$file" -- -DLONG_LEFT -DGUARD
    says 'has a guard'
    echo 'path=right count=701' >right.case
    expect 3 replay right.case --target "$file" -- -DLONG_LEFT -DGUARD
}

test_files_as_people_save_them() {
    local edit name
    accept LONG_LEFT
    cp found/findings/*/failing.case .
    for edit in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/ /\t/g' 's/$/\n \n/' 's/^/  /' 's/: / : /' \
        '/brink-\(source\|flag\|folder\)/!s/.*/\U&/' '/^#/!s/\([<>]\?[=,]\)/ \1 /g'; do
        for name in known failing.case; do
            sed "$edit" $name >edited-$name
        done
        expect 0 replay edited-failing.case --known edited-known --json
        holds 'summary | .known == 1 and .cases == 1 and .declined == 0'
        expect 1 replay edited-failing.case
    done
}

test_adding_keeps_what_the_file_held() {
    printf '# Ours.\r\nversion = 1' >real
    ln -s real known
    accept LONG_LEFT
    [[ -L known && $(head -n 1 real) == $'# Ours.\r' ]] || fail "the file was not kept"
    ! grep -qv $'\r$' real || fail "line endings are mixed"
    cp real before
    expect 0 known known found/findings
    says 'known:4: this entry covers the finding already'
    echo 'count=3' >passing.case
    refuses 'no case that fails' known known passing.case --target "$file" -- -DLONG_LEFT
    cmp real before
    refuses 'not a key|starts with|key: value' known passing.case found/findings
    [[ $(<passing.case) == count=3 ]] || fail "a file of another sort was changed"
}

test_bad_files_are_refused() {
    local row
    echo 'path=left count=701' >left.case
    expect 0 known good left.case --target "$file" -- -DLONG_LEFT
    refuses 'good:4: the entry has no reason' replay left.case --known good
    sed -i 's/^reason:/reason: one\nreason: two/' good
    for row in 's/version: 1/version: 2/;bad:2: .*later version' '/^version/d;starts with .version: 1' \
        's/^kind/knid/;bad:8: .knid. is not a key' '/^case/d;bad:4: .*no .case:' '/^kind/p;bad:9: .*already' \
        's/count=701/cuont=701/;bad:4: .*cuont' 's/^where:/where: count<9/;bad:4: .*does not meet'; do
        sed "${row%%;*}" good >bad
        refuses "${row#*;}" replay left.case --target "$file" --known bad -- -DLONG_LEFT
    done
    refuses 'missing: cannot open' fuzz "$file" --known missing
    head -c 20000 /dev/zero | tr '\0' a >long
    refuses 'long:1: the line has 20000 bytes, and may have 16383' fuzz "$file" --known long
    refuses 'long:1: the line has 20000 bytes, and may have 8191' replay long
    truncate -s 1G huge
    refuses 'may have 64 MiB' fuzz "$file" --known huge
    refuses 'may have 64 MiB' replay huge
}

run_tests "$@"
