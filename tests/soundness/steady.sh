#!/usr/bin/env bash
# What a sample proves in a block that has read unknown memory or taken a ticket, and of a position that is cast.
# The giant cases here are too large to run whole, so no verdict can come from that.
# shellcheck source=tests/soundness/cases.sh
source "$BRINK_ROOT/tests/soundness/cases.sh"

steady=$BRINK_ROOT/tests/soundness/steady.hip:complement

test_an_address_that_unknown_memory_decides_proves_nothing() {
    local way
    for way in operand branch early_return loop shared local escaped fetched; do
        passes "$steady/$way" count=3000
        attempt run "$steady/$way" count=2^35
        holds 'findings == [] and .[0].outcome != "declined"'
    done
}

test_any_other_address_is_still_proof() {
    finds out-of-bounds "$steady/narrow_index" count=2^35-1
    passes "$steady/narrow_index" count=2^31
}

test_a_cast_position_is_wrapped_unless_the_pointer_makes_up_for_it() {
    finds wrapped-index "$steady/pieces_bug" count=2^35
    passes "$steady/pieces_bug" count=2^32
    passes "$steady/pieces" count=2^35
}

test_alike_blocks_need_no_counting() {
    finds out-of-bounds "$steady/ticket_bug" count=2^42
    passes "$steady/ticket" count=2^42
}

test_a_loop_that_asks_what_is_left_can_hang() {
    finds hang "$steady/while_left_bug" count=2^33
    passes "$steady/while_left_bug" count=2^32-256
    passes "$steady/while_left" count=2^33
}

run_tests "$@"
