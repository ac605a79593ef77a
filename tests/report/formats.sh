#!/usr/bin/env bash
# What a campaign or a replay leaves in its folder, however it ends.
# shellcheck source=tests/report/consumers.sh
source "$BRINK_ROOT/tests/report/consumers.sh"

test_a_finding_is_in_every_report_at_its_line() {
    mkdir -p .git src build
    cp "$rooms" "${rooms%/*}/room.h" src
    cd build
    expect 1 fuzz ../src/rooms.c --cases 300 --seed 1
    all_say brink-out 1 '1 new finding'
    junit_holds brink-out 'map([.suite, .result]) == [["room/capped", "passed"], ["room/narrow", "passed"],
        ["room/narrow", "failure"], ["room/wide", "passed"]] and
        (.[2] | all(.message, .body; contains("src/rooms.c:19") and contains("4294967296 narrowed to 0")))'
    sarif_holds brink-out '.invocations[0].executionSuccessful and (.results | map(.locations[0].physicalLocation |
        [.artifactLocation.uri, .region.startLine]) == [["src/rooms.c", 19]])'
    file_holds brink-out/results.json '.findings[0].locations[0] | .first == 16 and (.lines[3] | test("uint32_t"))'
    local command status
    for command in replay run; do
        status=0
        PATH=${BRINK%/*}:$PATH bash -c "$(jq -r ".findings[0].$command" brink-out/results.json)" >"$out" || status=$?
        [[ $status == 1 ]] || fail "the $command command exited $status"
    done

    local before
    before=$(jq -c '.runs[0].results[0].partialFingerprints' brink-out/reports/brink.sarif)
    sed -i '1a // A line that moves the others.' ../src/rooms.c
    expect 1 replay brink-out/findings --out replayed
    all_say replayed 1 '1 new finding'
    sarif_holds replayed ".results[0] | .partialFingerprints == $before and
        .locations[0].physicalLocation.region.startLine == 20"
}

test_a_finding_outside_the_repository_has_a_relative_location() {
    expect 1 fuzz "$rooms:room/narrow" --cases 300 --seed 1
    sarif_holds brink-out '.results[0].locations[0].physicalLocation.artifactLocation.uri |
        test("^outside-repository/.*/rooms.c$")'
    printf '#include "%s"\n\nBRINK_TARGET("room/mine", run_narrow, "");\n' "$rooms" >mine.c
    expect 1 fuzz mine.c:room/mine --cases 300 --seed 1
    sarif_holds brink-out '.results[0] | (.locations[0].physicalLocation | .artifactLocation.uri == "mine.c" and
        .region.startLine == 3) and .relatedLocations[0].physicalLocation.region.startLine == 19'
}

test_known_and_fixed_findings() {
    cp "$rooms" "${rooms%/*}/room.h" .
    expect 1 fuzz rooms.c:room/narrow --cases 300 --seed 1 --out first
    expect 0 known brink.known first/findings/* --reason 'Ask @octocat'
    expect 0 fuzz rooms.c:room/narrow --cases 300 --seed 1 --known brink.known
    all_say brink-out 0 'No new findings'
    junit_holds brink-out 'map(.result) == ["passed", "skipped"]'
    sarif_holds brink-out '.results | map([.level, .suppressions[].justification]) == [["note", "Ask @octocat"]]'
    expect 0 report first --known brink.known --out sorted
    all_say sorted 0 'No new findings'
    expect 1 fuzz rooms.c:room/narrow --cases 50 --where 'bytes=2^32' --out failing
    expect 3 report failing --known brink.known --out sorted
    says 'every conclusive case hit a known finding'

    sed -i 's/uint32_t/int64_t/g' rooms.c
    expect 0 fuzz rooms.c:room/narrow --cases 300 --seed 1 --known brink.known --out mended
    all_say mended 0 'No findings'
    grep -q 'remove that entry: .Ask @octocat' mended/reports/summary.md || fail "the entry is not called fixed"
    expect 0 report mended brink-out --out both
    file_holds both/results.json '.fixed == [] and (.findings | length == 1)'
}

test_no_green_report_outlives_a_run_that_is_not() {
    local clean=(fuzz "$rooms:room/wide" --cases 100)
    expect 0 "${clean[@]}"
    all_say brink-out 0 'No findings'
    expect 2 "${clean[@]}" --no-such-option
    all_say brink-out 2 'An error stopped the run'
    junit_holds brink-out '.[0].message | test("no-such-option")'
    expect 2 fuzz missing.c
    expect 0 report brink-out/results.earlier.json --out earlier
    expect 2 report --out earlier
    [[ ! -e earlier/reports/junit.xml ]] || fail "a merge that failed left its reports"

    expect 3 fuzz "$rooms:room/capped" --cases 100 --require 'needed>=2^32'
    all_say brink-out 3 'Not fully tested'
    expect 3 fuzz "$rooms:room/capped" --cases 100 --where 'bytes>=2^32'
    junit_holds brink-out '.[0] | .result == "error" and (.message | test("no case was conclusive"))'
    sarif_holds brink-out '.invocations[0].executionSuccessful == false'

    expect 2 fuzz --no-such-option --out unmade
    [[ ! -e unmade ]] || fail "a command line that was refused made a folder"
}

test_a_signal_leaves_whole_reports() {
    local signal
    for signal in TERM KILL; do
        "$BRINK" fuzz "$rooms:room/narrow" --time 100s --out "$signal" --json >"$signal.log" 2>&1 &
        timeout 60 bash -c "until grep -q '\"finding\"' $signal.log; do sleep 0.05; done" || fail "no finding came"
        refuses 'another run' fuzz "$rooms:room/wide" --cases 1 --out "$signal"
        kill "-$signal" $!
        wait $! 2>/dev/null || true
    done
    all_say TERM 1 '1 new finding'
    file_holds TERM/results.json '.runs[0].state == "interrupted" and .targets[0].cases > 0'
    all_say KILL 1 '1 new finding, and unfinished'
}

test_users_text_stays_text() {
    make_hostile_targets
    expect 1 fuzz "$hostile/rooms.c" --cases 100 --seed 1 --out "$hostile/out"
    cat "$out" "$err" >log
    expect 1 report "$hostile/out" --out merged
    cat "$out" "$err" >>log
    expect 1 report "$hostile/out" --out merged --json
    cat "$out" "$err" >>log
    expect 2 report "$hostile/missing" --out refused
    cat "$out" "$err" >>log
    all_say merged 1 '2 new findings'
    all_say refused 2 'An error stopped the run'
    local file
    for file in log {merged,refused}/reports/*; do
        iconv -f UTF-8 -t UTF-8 "$file" >/dev/null || fail "$file is not UTF-8"
        if grep -Eq '^\s*::|##\[|[[:cntrl:]]' "$file"; then
            fail "$file could steer a runner or a terminal: $(grep -E '^\s*::|##\[|[[:cntrl:]]' "$file")"
        fi
    done
    junit_holds merged '[.[] | select(.result == "failure") | .message, .body] |
        length == 4 and all(contains("<img src=x onerror=alert(1)> ]]> &amp; |x|"))'
    sarif_holds merged 'all(.results[].message.text; contains("{{0}}") and (contains("](") | not))'

    # GitHub makes mentions and links of any text that is not code.
    for file in {merged,refused}/reports/summary.md merged/findings/*/report.md; do
        cmark-gfm --unsafe -e table -e autolink "$file" | tr '\n' ' ' >rendered
        grep -q octocat rendered || fail "$file lacks the text"
        if sed -E 's#<code[^>]*>[^<]*</code>##g' rendered | grep -Eq 'octocat|example|<img|<a '; then
            fail "$file shows users' text outside code"
        fi
    done

    local command status
    while read -r command; do
        status=0
        PATH=${BRINK%/*}:$PATH bash -c "$command" >"$out" 2>"$err" || status=$?
        [[ $status == 1 ]] || fail "exited $status: $command"
    done < <(jq -r '.findings[] | .replay, .run' "$hostile/out/results.json")
    for file in merged/findings/*/failing.case; do
        expect 1 repro "$file" --check --out checked
    done
    [[ ! $(find . -name pwned) ]] || fail "a command was run"
}

test_a_summary_fits_in_a_comment() {
    expect 1 fuzz "$rooms:room/narrow" --cases 300 --seed 1
    mkdir many
    jq '.findings |= [range(1500) as $i | .[0] | .name += "-\($i)" | .target += "-\($i)"]' \
        brink-out/results.json >many/results.json
    expect 1 report many --out merged
    all_say merged 1 '1,500 new findings'
    (($(wc -c <merged/reports/summary.md) < 65536)) || fail "summary.md is too long for a comment"
    grep -q 'more did not fit' merged/reports/summary.md || fail "what was left out is not named"
}

run_tests "$@"
