#!/usr/bin/env bash
# A campaign replays first, shares its time out, resumes from its folder, and keeps that folder small.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"
copy=$BRINK_ROOT/tests/cli/targets.hip:copy
host=$BRINK_ROOT/tests/campaign/gated.c:copy

# store FIRST LAST: a file in the corpus of copy/logged for each number, with a count from 600 to 699.
store() {
    mkdir -p brink-out/corpus/copy-logged
    seq "$1" "$2" | awk '{ name = sprintf("brink-out/corpus/copy-logged/%040x", $1)
                           print "op=copy count=" 600 + $1 % 100 >name; close(name) }'
}

corpus_size() {
    find brink-out/corpus -type f | wc -l
}

test_regression_cases_run_first_and_on_top_of_the_cases() {
    mkdir cases
    printf 'count=777\nop=slice\nop=copy count=333\n' >cases/a.case
    echo 'count=444' >b.case
    expect 0 fuzz "$host/logged" --replay cases --replay b.case --cases 5 --seed 1 --json
    holds 'summary.cases == 8'
    says 'other operators: 1, the first at cases/a.case:2'
    [[ $(head -n 3 log | cut -d' ' -f2 | xargs) == '777 333 444' ]] || fail "they did not run first: $(cat log)"
    expect 0 fuzz "$host/logged" --replay cases --cases 5 --where 'count<500'
    says 'leaves out 1 of the cases'
    echo 'count=many' >b.case
    refuses 'b.case:1' fuzz "$host/logged" --replay b.case
    refuses 'missing' fuzz "$host/logged" --replay missing
    mv cases/a.{case,txt}
    expect 3 fuzz "$host/logged" --replay cases --cases 5
    says 'cases holds no case to replay'
}

test_every_regression_case_runs_whatever_the_time_and_the_crashes() {
    { echo count=1013 && seq -f 'count=%g' 1 999 && echo count=1029; } >many.case
    expect 1 fuzz "$copy/exits" --replay many.case --time 1ms --json
    holds 'summary.cases > 1001 and (findings | length == 1 and .[0].first_seen.cases == 1)'
}

test_a_finding_that_no_longer_fails_is_said_to_be_fixed() {
    local fixed='map(select(.type == "fixed").directory)' directory
    expect 1 fuzz "$host/gated" --cases 200 --json
    directory=$(jq --raw-output 'select(.type == "finding").directory' "$out")
    expect 1 fuzz "$host/gated" --cases 1 --json
    holds "$fixed == [] and findings[0].first_seen.cases == 1"
    touch mended
    expect 0 fuzz "$host/gated" --cases 20 --json
    holds "$fixed == [\"$directory\"]"
    # What another build does says nothing of the one that failed.
    expect 0 fuzz "$host/gated" --cases 20 --json -- -DOTHER
    holds "$fixed == []"
    echo "#include \"${host%:*}\"" >namesake.c
    expect 0 fuzz namesake.c:copy/gated --cases 20 --json
    holds "$fixed == []"
}

test_a_seed_and_a_count_repeat_findings_and_corpus() {
    local name
    for name in first again; do
        expect 1 fuzz "$copy"/{narrow,exits,correct} --cases 800 --seed 3 --json
        jq 'del(.seconds, .first_seen.seconds)' "$out" >"$name"
        ls -R brink-out/corpus >>"$name"
    done
    cmp first again
}

test_shards_search_apart_and_each_repeats() {
    local shard run=0
    for shard in 1/2 2/2 2/2; do
        expect 0 fuzz "$host/logged" --cases 400 --seed 1 --shard "$shard"
        run=$((run + 1))
        cut -d' ' -f2 log >"counts$run"
        rm log
    done
    ! cmp --quiet counts1 counts2 || fail "two shards ran the same cases"
    cmp counts2 counts3
    for shard in 0/2 3/2 2 1/2/3 one/two /; do
        refuses 'I from 1 to N' fuzz "$host/logged" --shard "$shard"
    done
}

test_a_folder_takes_one_campaign_at_a_time() {
    mkfifo gate
    touch mended
    "$BRINK" fuzz "$host/gated" --cases 10 >/dev/null 2>&1 &
    local first=$!
    exec 3>gate
    cp brink-out/results.json before
    refuses 'another run of brink is using the folder' fuzz "$host/logged" --cases 10
    cmp before brink-out/results.json
    exec 3>&-
    wait "$first"
    expect 0 fuzz "$host/logged" --cases 10
}

test_targets_take_turns_in_processes_that_last() {
    expect 0 fuzz "$host"/logged{,_too} --time 1s --json
    holds 'summaries | all(.cases > 0)'
    (($(cut -d' ' -f1 log | sort -u | wc -l) == 2)) || fail "a paused target was started again"
    (($(cut -d' ' -f1 log | uniq | wc -l) > 2)) || fail "the targets took no turns"
}

test_one_process_at_a_time_holds_a_gpu() {
    PATH=$BRINK_ROOT/tests/gpu/stand_in/bin:$PATH \
        expect 1 fuzz "$BRINK_ROOT/tests/campaign/card.hip" --device hip --jobs 3 --cases 100 --time 1m --json
    holds 'summaries | map([.cases, .findings]) == [[100, 0], [100, 1], [100, 0]]'
    PATH=$BRINK_ROOT/tests/gpu/stand_in/bin:$PATH \
        expect 1 fuzz "$BRINK_ROOT/tests/campaign/card.hip" --device hip --jobs 3 --time 600ms --json
    holds 'summaries | all(.cases > 0)'
    [[ -f card && ! -f clash ]] || fail "two processes held the card"
}

test_what_was_learnt_about_time_is_kept() {
    mkdir brink-out
    echo '{"version": 1, "targets": {"other": {"quiet_seconds": 7}}}' >brink-out/schedule.json
    expect 0 fuzz "$host/logged" --time 100ms
    jq --exit-status '.targets | .other.quiet_seconds == 7 and has("copy-logged")' brink-out/schedule.json >/dev/null
    echo '{"vers' >brink-out/schedule.json
    expect 0 fuzz "$host/logged" --time 100ms
    jq --exit-status '.version == 1' brink-out/schedule.json >/dev/null
}

test_a_large_corpus_leaves_the_search_its_share_and_is_cut_back() {
    store 1 10100
    echo 'op=copy count=5' >brink-out/corpus/copy-logged/mine
    expect 0 fuzz "$host/logged" --cases 1000
    (($(grep -cv ' 6[0-9][0-9]$' log) >= 400)) || fail "the corpus took the run"
    (($(grep -c ' 6[0-9][0-9]$' log) >= 250)) || fail "the corpus was not run"
    (($(corpus_size) < 10000)) || fail "$(corpus_size) files are left"
    expect 0 fuzz "$host/logged" --cases 25000
    (($(corpus_size) == 2000)) || fail "$(corpus_size) files are left"
    [[ -f brink-out/corpus/copy-logged/mine ]] || fail "a user's file was removed"
}

# A run that stored what it already had would also take that for a gain, and forget where time pays.
test_runs_that_reach_nothing_new_add_nothing() {
    local before
    expect 0 fuzz "$host/logged" --cases 10000
    before=$(corpus_size)
    for _ in {1..5}; do
        expect 0 fuzz "$host/logged" --cases 500
    done
    (($(corpus_size) <= before + 1)) || fail "the corpus grew from $before files to $(corpus_size)"
}

test_a_small_corpus_is_never_thinned() {
    store 1 300
    expect 0 fuzz "$host/logged" --cases 2000
    (($(find brink-out/corpus -name '00000000*' | wc -l) == 300)) || fail "a stored case was removed"
}

test_a_users_own_files_in_the_folder_stay() {
    local name
    mkdir reports .staging
    for name in results.json reports/{junit.xml,brink.sarif,summary.md,index.html}; do
        echo '{"accuracy": 0.9}' >"$name"
        refuses "$name is not brink's" fuzz "$host/logged" --cases 5 --out .
        refuses "$name is not brink's" report elsewhere --out .
        refuses 'nknown option' fuzz "$host/logged" --misspelt --out .
        grep -q accuracy "$name" || fail "$name was replaced"
        : >"$name"
    done
    touch .staging/mine .draft-of-a-paper
    expect 0 fuzz "$host/logged" --cases 5 --out .
    expect 0 fuzz "$host/logged" --cases 5 --out .
    [[ -f .staging/mine && -f .draft-of-a-paper ]] || fail "a hidden file was removed"
}

test_a_run_that_is_stopped_among_its_replays_is_not_clean() {
    local status=0
    printf 'count=%s\n' 5 6 700 >three.case
    mkfifo gate next
    "$BRINK" fuzz "$host/gated" --replay three.case >"$out" 2>"$err" &
    exec 3>gate
    timeout 60 bash -c 'while [[ -e gate ]]; do sleep 0.01; done'
    mv next gate
    exec 3>&-
    exec 3>gate
    kill -TERM $!
    wait $! || status=$?
    exec 3>&-
    ((status == 3)) || fail "it exited $status, with the failing case not run"
    says 'before its replays had ended'
    expect 3 report brink-out

    "$BRINK" fuzz "$host/logged" --replay three.case >"$out" 2>"$err" &
    timeout 60 bash -c 'until sed -n 5p log 2>/dev/null | grep -q .; do sleep 0.01; done'
    kill -TERM $!
    wait $! || fail "a run that was stopped after its replays is not clean"
}

test_a_replayed_suspicion_that_is_left_unconfirmed_is_not_clean() {
    local status=0
    echo 'count=2^22+1' >suspect.case
    "$BRINK" fuzz "$copy/by_ticket" --replay suspect.case --where 'count<=2^22+1' >"$out" 2>"$err" &
    timeout 120 bash -c 'until compgen -G "brink-out/corpus/*/*" >/dev/null; do sleep 0.02; done'
    kill -TERM $!
    wait $! || status=$?
    # A slow machine may have got as far as confirming it.
    ((status == 3 || status == 1)) || fail "it exited $status"
}

run_tests "$@"
