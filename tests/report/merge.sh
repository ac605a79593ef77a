#!/usr/bin/env bash
# brink report: shards come to what one campaign would have.
# shellcheck source=tests/report/consumers.sh
source "$BRINK_ROOT/tests/report/consumers.sh"

release=$BRINK_ROOT/tests/report/golden/release-0.1

test_each_finding_is_there_once_with_its_smallest_case() {
    local name
    for name in large small; do
        mkdir "$name"
        cp "${rooms%/*}"/{host.c,room.h} "$name"
    done
    (cd large && expect 1 fuzz host.c:total/short --where 'count>=9000' --cases 40 --out out)
    (cd small && expect 1 fuzz host.c:total/short --where 'count>=4097' --cases 60 --out out)
    mv large/out a
    mv small/out b
    expect 1 report a b --out merged --json
    holds '(findings | map(.case) == ["op=total count=4097 version=1"]) and summary.cases == 100'
    expect 1 report b a --out reversed
    cmp merged/reports/junit.xml <(sed s/reversed/merged/ reversed/reports/junit.xml)
    diff -r b/findings merged/findings

    # Neither a copy nor an earlier merge counts twice, and the merged folder needs no other.
    cp -r a copy
    expect 1 report a copy merged --out merged --json
    holds 'summary.cases == 100'
    rm -r a b copy large
    expect 1 report merged --out small/again
    all_say small/again 1 '1 new finding'
    expect 1 replay small/again/findings
}

test_one_shard_tests_what_another_did_not() {
    local gate=(--require 'needed>=2^16')
    expect 3 fuzz "$rooms:room/capped" --where 'bytes>=2^32' --cases 50 --shard 1/2 --out high "${gate[@]}"
    expect 0 fuzz "$rooms:room/capped" --where 'bytes<2^32' --cases 300 --shard 2/2 --out low "${gate[@]}"
    expect 0 report low high --out merged
    all_say merged 0 'No findings'
    file_holds merged/results.json '.targets[0] | .cases == 350 and .declined == 50 and
        (.boundary.quantities[0].limits[-1] | [.below.state, .above.state] == ["passed", "declined"])'
    expect 3 report low --out merged
    says 'only 1 of 2 shards'
    all_say merged 3 'Not fully tested'
    expect 0 fuzz "$rooms:room/capped" --where 'bytes<2^32' --cases 300 --shard 1/1 --out other
    expect 3 report low other --out merged
    says 'only 1 of 2 shards'
}

test_a_device_is_not_tested_by_another() {
    expect 0 fuzz "$rooms:room/wide" --cases 100 --out usual
    mkdir card
    jq '.runs[0].id = "another" | .targets[0] |= (.on = "cuda" | .skipped = .cases)' usual/results.json \
        >card/results.json
    expect 3 report usual card --out merged
    says 'room/wide on cuda was not tested'
}

test_a_killed_shard_is_never_green() {
    expect 0 fuzz "$rooms:room/wide" --cases 100 --out ended
    expect 1 fuzz "$rooms:room/narrow" --cases 300 --seed 1 --out found
    "$BRINK" fuzz "$rooms:room/wide" --time 100s --out killed >log 2>&1 &
    timeout 60 bash -c 'until grep -q fuzzing log; do sleep 0.05; done' || fail "it did not start"
    kill -KILL $!
    wait $! 2>/dev/null || true
    expect 3 report ended killed --out merged
    says 'killed was killed'
    all_say merged 3 Unfinished

    # As if the kill came between a finding's folder and the record.
    cp -r found/findings killed
    expect 1 report ended killed --out merged
    all_say merged 1 '1 new finding, and unfinished'
    sarif_holds merged '.results[0].locations[0].physicalLocation.region.startLine == 19'
}

test_a_shard_that_ends_after_a_merge_takes_its_own_place() {
    expect 1 fuzz "$rooms:room/narrow" --cases 300 --seed 1 --out ended
    expect 0 fuzz "$rooms:room/wide" --cases 100 --out ended
    mkdir running
    jq '.runs[0].state = "unfinished" | .targets = []' ended/results.json >running/results.json
    expect 3 report running --out merged
    expect 0 report merged ended --out merged
    says 'ended/findings/room-narrow-[0-9a-f]+ is left out'
    file_holds merged/results.json '(.runs | length == 1) and .targets[0].cases == 100'
}

test_a_folder_of_the_last_release_opens_whole() {
    expect 1 report "$release" --out merged --json
    holds 'findings | map([.target, .kind, .site, .function, .operands, .place, .expected, .actual, .bytes, .arch]) ==
        [["slice/gather", "wrong-value", "gather.cuh:11", "gather_kernel", "4294967296 narrowed to 0",
          "block (0, 0, 0), thread (0, 0, 0), output[0]", "-0.00021203868", "-0.013795862", 17179869224, "gfx90a"]]'
    holds 'findings[0] | (.source | test("GATHER_OFFSET")) and (.passing | test("^op=slice")) and
        .locations[1].line == 12'
    all_say merged 1 '1 new finding'
    diff -r "$release/findings" merged/findings
    says 'corpus for slice-gather'

    mkdir quiet
    cp -r "$release/corpus" quiet
    expect 3 report quiet --out merged
}

test_what_cannot_be_read_is_named_and_the_rest_kept() {
    expect 1 fuzz "$rooms:room/narrow" --cases 300 --seed 1 --out good
    mkdir empty cut later climbing
    head -c 500 good/results.json >cut/results.json
    jq '.version = 2' good/results.json >later/results.json
    jq '.findings[0].name = "../../x"' good/results.json >climbing/results.json
    echo secret >secret
    ln -s "$PWD/secret" "$(echo good/findings/*)/link"
    expect 2 report good empty cut later climbing missing --out merged
    says 'empty holds no results.json'
    says 'cut/results.json: line [0-9]+ is not JSON'
    says 'later release'
    says 'plain name'
    says missing
    all_say merged 2 'An error, and 1 new finding'
    if grep -Rq secret merged; then
        fail "a link was followed"
    fi

    cp good/results.json before
    refuses missing report good missing --out good
    cmp before good/results.json
    printf '\xef\xbb\xbf' | cat - before | sed 's/$/\r/' >good/results.json
    expect 1 report good --out good
}

run_tests "$@"
