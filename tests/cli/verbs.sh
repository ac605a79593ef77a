#!/usr/bin/env bash
# Each verb does its job, prints the promised JSON, and exits 0 only when it has tested something.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"
copy=$BRINK_ROOT/tests/cli/targets.hip:copy

test_a_finding_is_shrunk_saved_and_replayed() {
    expect 1 fuzz "$copy/narrow" --cases 3000 --seed 1 --json
    holds 'map(.type) == ["finding", "boundary", "summary"]'
    holds 'findings[0] | .target == "copy/narrow" and .kind == "out-of-bounds" and (.site | test("targets.hip:[0-9]+$"))'
    holds 'findings[0] | (.case | test("count=2\\^31\\+1 ")) and (.passing | test("count=2\\^31 "))'
    holds 'summary | [.cases, .giant_cases, .giant_values_checked, .declined, .skipped, .inconclusive, .findings,
                      .seconds] | all(type == "number")'
    local folder
    folder=$(realpath "$(jq -r 'select(.type == "finding").directory' "$out")")
    cd /
    expect 1 replay "$folder"
    expect 0 replay "$folder/passing.txt"
    expect 0 replay "$folder" --target "$copy/correct"
}

test_minimize_shrinks_a_case_and_leaves_its_file() {
    echo 'op=copy count=4000000000 seed=9' | tee big.case >before
    expect 1 minimize big.case --target "$copy/narrow" --json
    holds 'findings[0] | (.case | test("count=2\\^31\\+1 ")) and (.passing | test("count=2\\^31 "))'
    cmp big.case before
    expect 1 minimize brink-out/findings/*
    expect 0 minimize big.case --target "$copy/correct"
}

test_a_suspicion_is_shrunk_and_confirmed() {
    expect 1 fuzz "$copy/by_ticket" --cases 300 --seed 1 --json
    holds 'summary | .findings == 1 and (.reasons | any(.suspicion))'
    holds 'findings[0] | .kind == "wrong-value" and (.case | test("count=2\\^22\\+1 "))'
    expect 1 replay brink-out/findings
    expect 1 minimize brink-out/findings/*
}

test_run_gives_each_status() {
    expect 0 run "$copy/narrow" count=2^31 --json
    holds 'summary.giant_cases == 1'
    expect 1 run "$copy/narrow" count=2^31+1
    expect 0 run "$copy/correct" count=2^20 --full
    expect 3 run "$copy/correct" count=2^33
    expect 3 run "$copy/declines"
}

test_a_seed_and_a_count_repeat_a_run() {
    local name
    for name in first again; do
        expect 0 fuzz "$copy/correct" --cases 2000 --seed 7 --json
        jq 'del(.seconds)' "$out" >"$name"
        ls -R brink-out/corpus >>"$name"
    done
    cmp first again
    expect 0 fuzz "$copy/correct" --cases 2000 --seed 8 --json
    holds 'summary.giant_values_checked != '"$(head -n -1 first | grep -m1 giant_values_checked | tr -dc 0-9)"
}

test_a_campaign_resumes_from_its_corpus_and_findings() {
    mkdir -p brink-out/corpus/copy-narrow
    echo 'not a case' >brink-out/corpus/copy-narrow/a
    echo 'op=copy count=2^31+5' >brink-out/corpus/copy-narrow/b
    expect 1 fuzz "$copy/narrow" --cases 1
    rm brink-out/corpus/copy-narrow/b
    expect 1 fuzz "$copy/narrow" --cases 1
    expect 0 fuzz "$copy/narrow" --cases 50 --where 'count<=100'
    expect 0 replay brink-out/corpus --target "$copy/narrow"
}

test_jobs_share_the_cases_and_report_a_finding_once() {
    expect 1 fuzz "$copy/narrow" --cases 3001 --jobs 3 --json
    holds '(findings | length == 1) and summary.cases == 3001'
}

test_targets_share_the_time() {
    expect 1 fuzz "$copy/correct" "$copy/narrow" --time 1s --where 'count>2^31' --json
    holds 'map(.type) == ["finding", "boundary", "boundary", "summary", "summary"] and (summaries | all(.cases > 0))'
}

test_first_stops_the_whole_run() {
    expect 1 fuzz "$copy/narrow" "$copy/correct" --time 1h --first --json
    holds 'summaries | map(.findings) == [1, 0] and .[1].cases == 0'
}

test_memory_caps_the_search() {
    expect 0 fuzz "$copy/narrow" --cases 1000 --seed 1 --memory 1GiB --json
    holds 'summary.giant_cases == 0 and summary.skipped == 0'
}

test_what_tested_nothing_is_not_green() {
    expect 3 fuzz "$copy/declines" --cases 100
    says 'no case was conclusive'
    expect 3 fuzz "$copy/declines_large" --cases 1000 --seed 1
    says 'giant'
    expect 0 fuzz "$copy/declines_large" --cases 1000 --seed 1 --where 'count<=1000'
    expect 3 fuzz "$copy/correct" "$copy/declines" --cases 500 --seed 1
    mkdir empty
    expect 3 replay empty
    echo '# only a comment' >empty/none.case
    expect 3 replay empty
    echo 'op=slice' >other.case
    expect 3 replay other.case --target "$copy/correct"
}

test_replay_takes_the_built_in_targets_of_each_operator() {
    printf '\xef\xbb\xbf# Saved on Windows\r\n\r\nop=slice shape=2^31+1 dtype=i8\r\n' >plain.case
    expect 0 replay plain.case --json
    holds 'summaries | any(.target == "slice/builtin" and .giant_cases == 1)'
}

test_replay_reports_one_cause_once() {
    printf 'count=%s\n' 5 2^31+1 2^31+999 7 >several.case
    expect 1 replay several.case --target "$copy/narrow" --json
    holds '(findings | length == 1) and summary.cases == 4'
    says 'several.case:3'
}

test_a_built_module_needs_no_compiler_and_remembers_its_device() {
    expect 0 build "$copy/narrow" -o 'my modules/copy.so' --json
    holds '.[0].device == "sim" and .[0].arch == "gfx90a"'
    PATH=/nowhere BRINK_CACHE=/proc/nowhere expect 1 fuzz 'my modules/copy.so:copy/narrow' --cases 3000 --seed 1
    PATH=/nowhere BRINK_CACHE=/proc/nowhere expect 1 replay brink-out/findings
    refuses 'built already' run 'my modules/copy.so' --device cuda
}

test_list_doctor_and_help() {
    expect 0 list --json
    holds 'any(.target == "slice/builtin" and .devices == ["sim", "hip", "cuda"])'
    holds 'any(.target == "segmented_reduce/cub" and .devices == ["cuda"])'
    expect 3 run segmented_reduce/cub --device sim
    expect 0 list "$copy/correct"
    says 'count +0 to 2\^36'
    expect 0 doctor --device sim --json
    holds 'any(.name == "sim" and .ready)'
    expect 0 --version
    says '^brink [0-9]+\.[0-9]+'
    local verb
    for verb in list fuzz run replay minimize repro build doctor; do
        expect 0 "$verb" --help
        says "brink $verb"
    done
}

run_tests "$@"
