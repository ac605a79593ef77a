#!/usr/bin/env bash
# Every decoy is left alone and reaches giant cases, and every sibling is found from an empty corpus.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"

# What each sibling's bug may show as. A signed index goes negative, or wraps all the way round into its buffer.
signed='out-of-bounds|wrong-value|wrapped-index|unwritten|overflow'
unsigned='wrong-value|wrapped-index|unwritten'
declare -A kinds=(
    [narrowing_guard]=out-of-bounds [size_switch]=$signed [split_address]=wrong-value [window_offset]=$unsigned
    [padded_grid]=$unsigned [wrapping_counter]=hang [counting_down]=$signed [staged_tiles]=$signed
    [pipelined]=$unsigned [odometer]=$signed [few_writers]=$signed [through_workspace]=out-of-bounds
    [cached_workspace]=out-of-bounds [in_pieces]=wrong-value [mended_later]=$signed [unused_padding]=out-of-bounds
    [two_passes]=$signed [persistent]=$signed [device_counter]=$signed [grid_barrier]=$signed
    [corrected_by_one]=$signed [pointer_table]=$signed [atomic_sums]=out-of-bounds [swap_loop]=out-of-bounds
    [locked_sums]=out-of-bounds [last_block]=out-of-bounds [garbage_lanes]=$unsigned [sum_in_memory]=$signed
    [count_read_back]=out-of-bounds [look_back]=wrapped-index [hash]=wrong-value [salt]=wrong-value
    [wrapping_data]=wrong-value [hash_table]=wrapped-index [ring]=wrapped-index
    [rebased_page]="$unsigned|out-of-bounds" [low_difference]=$signed [masked_page]=$signed [divided_page]=$signed
    [packed_tile]=$signed [carried_page]=$unsigned [sequence_number]=$signed [shared_bin]=$signed
    [barrier_in_loop]=$signed [shared_alias]=$signed [wrapping_slot]=out-of-bounds [hashed_thread]=$signed
)

# FILE:OPERATOR/NAME for each decoy.
mapfile -t decoys < <(grep -Ho '^DECOY("[^"]*' "$BRINK_ROOT"/tests/decoys/*.hip | sed 's/DECOY("//')
((${#decoys[@]} == ${#kinds[@]})) || fail "there are ${#decoys[@]} decoys, and kinds for ${#kinds[@]}"

test_decoys_are_quiet_and_reach_giant_cases() {
    local decoy cases most
    for decoy in "${decoys[@]}"; do
        cases=1000 most=0.1
        case $decoy in
        */persistent | */device_counter) cases=100 ;; # each case searches for the last tile
        */count_read_back) most=0.95 ;;               # only giant strides keep its count known
        */carried_page) most=0.2 ;;                   # a leap loses the carries
        */wrapping_slot) cases=0 ;;                   # to refute its suspicions takes a whole run
        esac
        ((cases > 0)) || continue
        expect 0 fuzz "$decoy" --cases "$cases" --seed 1 --jobs 1 --json
        holds "summary | .findings == 0 and .giant_cases > 0 and .inconclusive <= $most * .cases"
    done
}

test_a_counter_that_starts_over_is_no_ticket() {
    expect 3 run "$BRINK_ROOT/tests/decoys/hand_overs.hip:complement/wrapping_slot" count=2^35 --json
    holds 'findings == [] and .[0].outcome == "inconclusive"'
}

test_siblings_are_found() {
    local decoy
    for decoy in "${decoys[@]}"; do
        expect 1 fuzz "${decoy}_bug" --cases 200 --seed 1 --jobs 1 --first --json
        holds "findings | length == 1 and all(.kind | test(\"^(${kinds[${decoy##*/}]})$\"))"
    done
}

run_tests "$@"
