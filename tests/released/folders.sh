#!/usr/bin/env bash
# A campaign's folder from release 0.1.0 opens whole in every verb that reads one, and its cases mean the same.
# That release made it with `brink fuzz copies.cu --cases 30 --out campaign`.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"
project=$BRINK_ROOT/tests/released/golden/0.1.0
released=$project/campaign
copies=$project/copies.cu
narrow=copy-narrow-4d895bd44805
folded=copy-folded-e34fc30b1372

both_findings='findings | map([.target, .kind, .case]) | sort == [
    ["copy/folded", "launch-error", "op=copy count=2^31 version=1"],
    ["copy/narrow", "out-of-bounds", "op=copy count=2^31+1 version=1"]]'

# still_holds FOLDER PATH: each released file under PATH is in the folder, unchanged.
still_holds() {
    local file
    while IFS= read -r file; do
        cmp "$released/$file" "$1/$file" || fail "$1 lost $file"
    done < <(cd "$released" && find "$2" -type f)
}

test_replay() {
    expect 1 replay "$released/findings" --json
    holds "$both_findings"
    holds 'findings | all(.operands == "2147483648 narrowed to -2147483648")'
    expect 0 replay "$released"/findings/*/passing.txt --json
    holds 'summaries | map(.giant_cases) == [1, 1]'
    expect 0 replay "$released/corpus" --target "$copies:copy/narrow" --json
    holds 'summary | .cases == 19 and .giant_cases == 19'
}

test_fuzz_goes_on_from_it() {
    local count
    cp -r "$released" campaign
    COUNTS_FILE=$PWD/counts expect 1 fuzz "$copies" --cases 100 --out campaign --json
    holds "$both_findings"
    while read -r count; do
        grep -qx "$((count))" counts || fail "the stored case with count=$count did not run"
    done < <(sed -E 's/.* count=([^ ]+) .*/\1/; s/\^/**/' "$released"/corpus/*/*)
    still_holds campaign corpus

    # A finding keeps its folder, unless another line is now blamed. The old folder then stays beside the new.
    holds "findings | map(.directory == \"campaign/findings/$narrow\") | sort == [false, true]"
    still_holds campaign "findings/$folded"
}

test_fuzz_sees_its_findings_fixed() {
    cp -r "$project"/* .
    sed -i 's/(int)position/position/; s/extents + 1, 0)/extents + 1, int64_t{0})/' copies.cu
    expect 0 fuzz copies.cu --cases 100 --out campaign --json
    holds "map(select(.type == \"fixed\") | .directory) | sort ==
        [\"campaign/findings/$folded\", \"campaign/findings/$narrow\"]"
}

test_report() {
    expect 1 report "$released" --out merged --json
    holds "$both_findings"
    still_holds merged findings
}

test_corpus() {
    expect 0 corpus merge "$released" --out merged
    still_holds merged .
    expect 0 corpus prune "$copies" --out merged --json
    holds 'map(.kept + .removed) == [10, 9] and all(.kept > 0)'
    still_holds merged findings

    expect 0 corpus promote "$released"/findings/* --out regressions
    expect 1 replay regressions --target "$copies" --json
    holds 'findings | length == 2'
}

test_known() {
    expect 0 known brink.known "$released"/findings/* --reason 'From the last release' --time 1s
    expect 0 replay "$released/findings" --known brink.known --json
    holds 'findings | map(.status) == ["known", "known"]'
}

# Modules are not kept across releases. Each ends in a line of JSON that names the one that built it.
test_its_modules_are_refused() {
    expect 0 build "$copies" -o copies.so
    LC_ALL=C sed -i '$s/\("brink": *"\)[^"]*/\10.1.0/' copies.so
    refuses 'copies.so was built by brink 0.1.0: build it again' fuzz copies.so
}

run_tests "$@"
