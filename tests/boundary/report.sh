#!/usr/bin/env bash
# The boundary report and its gate, on targets whose untested sides and lines are known.
# shellcheck disable=SC2016 # the dollars are jq's
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"

targets=$BRINK_ROOT/tests/boundary/targets.hip
quick=(--cases 400 --seed 1)

# marked WORD...: the numbers of the lines of targets.hip that end in one of those words, as a JSON list.
marked() {
    local IFS='|'
    grep -En "/\* ($*) \*/\$" "$targets" | cut -d: -f1 | jq --slurp --compact-output .
}

# reports FILTER [JQ OPTION...]: `holds`, with the only boundary as its input.
reports() {
    holds '
        def limit($name; $power): .quantities[] | select(.name == $name).limits[] | select(.limit == pow(2; $power));
        def never: [.lines.files[].functions[].never_lines[][0]] | sort;
        def ran: [.lines.files[].functions[].ran_lines[]];
        map(select(.type == "boundary")) | if length == 1 then .[0] else error("not one boundary") end | '"$1" "${@:2}"
}

test_sides_and_lines() {
    expect 0 fuzz "$targets:copy/whole" "${quick[@]}" --jobs 2 --json
    holds 'map(.type) == ["boundary", "summary"]'
    reports 'limit("input.elements"; 31) | .below == {state: "passed", nearest: 2147483647}
                                       and .above == {state: "passed", nearest: 2147483648}'
    reports 'limit("output.elements"; 32).above.state == "ruled-out"'
    reports 'never == $lines' --argjson lines "$(marked never)"
    reports '[.lines.files[].functions[].name] | sort == ["copy_tiles", "forgotten", "launch", "run_whole", "unchanged"]'
}

test_table() {
    expect 3 fuzz "$targets:copy/declining" "${quick[@]}"
    says '^  input.elements .*\|declined .*\|declined'
    says '^    likewise output.elements$'
    says "targets.hip:$(marked never | jq '.[1]') \(all of forgotten\)"
    [[ $(tail -n 1 "$out") != *targets.hip* ]] || fail "the summary is not last"
}

test_a_crash_loses_nothing() {
    expect 1 fuzz "$targets:copy/crashing" --cases 40 --seed 1 --json
    reports 'limit("input.elements"; 30).above == {state: "failed", nearest: 1073741824}'
    reports 'ran | contains($lines)' --argjson lines "$(marked crashes)"
    reports 'never | contains($lines)' --argjson lines "$(marked past_crash)"
}

test_calibration_does_not_count() {
    expect 0 fuzz "$targets:copy/wrapping" "${quick[@]}" --where 'count>=2^20' --json
    reports 'never | contains($lines)' --argjson lines "$(marked calibration)"
    reports 'ran | contains($lines)' --argjson lines "$(marked wraps)"
    reports 'limit("input.bytes"; 16).below.state == "ruled-out"'
}

test_each_cuda_target_has_its_own_kernel() {
    expect 0 fuzz "$BRINK_ROOT/tests/boundary/two.cu" --cases 20 --seed 1 --require lines --json
    holds 'map(select(.type == "boundary") | [.lines.files[].functions[].name]) | sort
           == [["backwards", "run"], ["forwards", "run"]]'
}

test_host_code() {
    cp "$BRINK_ROOT/tests/cli/"{host.c,copy.h} .
    expect 0 fuzz host.c --cases 50 --seed 1 --require lines
    says 'all 5 lines ran'
    expect 3 fuzz host.c --cases 50 --seed 1 --where count=0 --require 'lines=./host.c' --out empty
    says "does not meet 'lines=./host.c': these lines never ran: host.c:16$"
}

test_gate() {
    local whole=("$targets:copy/whole" "${quick[@]}")
    expect 0 fuzz "${whole[@]}" --require 'Input.Bytes >= 2**32, input.elements@2^31~1; input.span=2^31-1 # why' \
        --require "lines=targets.hip:$(marked wide | jq '.[0]')"
    expect 3 fuzz "${whole[@]}" --require 'input.elements>=2^32 input.bytes@2^31~3 lines=boundary/targets.hip'
    says "copy/whole does not meet 'input.elements>=2\^32': .*preconditions rule them out \(the largest value tested is 2\^32-257\)"
    says "'input.bytes@2\^31~3': from 2\^31-1 down, the nearest value tested is 2\^31-4$"
    says "never ran: .*targets.hip:$(marked never | jq -r 'join(", ")')$"
    expect 3 fuzz "$targets:copy/declining" "${quick[@]}" --require 'input.elements@2^24'
    says 'the target declined them'
}

test_bad_rows_are_refused_before_any_case() {
    local whole=(fuzz "$targets:copy/whole" --time 1h --require)
    refuses "did you mean 'input.bytes'" "${whole[@]}" 'input.btyes>=2^32'
    refuses "did you mean 'targets.hip'" "${whole[@]}" 'lines=target.hip'
    refuses 'no code of a target lies on those lines' "${whole[@]}" 'lines=targets.hip:1-2'
    refuses 'needs one of' "${whole[@]}" 'input.bytes'
    refuses '@ takes 2\^16' "${whole[@]}" 'input.bytes@1000'
    refuses 'not a whole number' "${whole[@]}" 'input.bytes>=4GiB'
    refuses 'names no row' "${whole[@]}" ' '
    refuses 'too long' "${whole[@]}" "$(printf 'lines %.0s' {1..2000})"
}

test_shards_meet_the_gate_together() {
    local rows
    rows="input.elements@2^31 lines=targets.hip:$(marked wide | jq '.[0]')"
    expect 0 fuzz "$targets:copy/whole" "${quick[@]}" --where 'count<2^31' --out low
    expect 0 fuzz "$targets:copy/whole" "${quick[@]}" --where 'count>=2^31' --out high
    expect 3 report low --out merged --require "$rows"
    says "does not meet 'input.elements@2\^31'"
    expect 0 report low high --out both --require "$rows"
    refuses 'did you mean' report low high --out bad --require 'input.element>0'
}

# The change is in a header that holds no code, so only the module shows it.
test_resumed_runs_add_up_until_the_code_changes() {
    cp "$BRINK_ROOT/tests/cli/"{host.c,copy.h} .
    local empty=(fuzz host.c --cases 50 --where count=0 --require lines=host.c)
    echo '#define ADDED 0' >added.h
    expect 0 fuzz host.c --cases 50
    expect 0 "${empty[@]}"
    says 'with earlier runs of this build'
    expect 3 "${empty[@]}" --seed 1
    echo '#define ADDED 1' >added.h
    expect 3 "${empty[@]}"
}

test_lines_are_unknown_in_python() {
    cat >plain.py <<'END'
import brink

@brink.target("rotating_buffer/plain", "")
def run():
    raise brink.Declined
END
    refuses 'it is unknown which lines run: .* Python' fuzz plain.py --time 1h --require lines=plain.py
}

run_tests "$@"
