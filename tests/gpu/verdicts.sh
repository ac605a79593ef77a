#!/usr/bin/env bash
# The GPU back end gives each mistake its own verdict, and goes on after it. It runs on the stand-in card, or
# with BRINK_TEST_DEVICE=cuda or hip on a real one, where it causes three faults and no hang.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"

mistakes=$BRINK_ROOT/tests/gpu/mistakes.hip
device=${BRINK_TEST_DEVICE:-hip}
if [[ ! -v BRINK_TEST_DEVICE ]]; then
    PATH=$BRINK_ROOT/tests/gpu/stand_in/bin:$PATH
fi

# verdicts TARGET [OPTION...] reads lines "VERDICT CASE", where the verdict is an outcome or a kind of finding,
# and replays the cases in one worker. A kind that comes again is only noted, on standard error.
verdicts() {
    local lines wanted seen number=0 kinds=' '
    lines=$(cat)
    cut -d ' ' -f 2- <<<"$lines" | sed "s/^/op=${1%/*} /" >given.case
    "$BRINK" replay given.case --target "$mistakes:$1" --device "$device" --json "${@:2}" >"$out" 2>"$err" || true
    holds "summary.cases == $(wc -l <given.case)"
    while read -r wanted _; do
        number=$((number + 1))
        seen=$(jq --raw-output "select(.from == \"given.case:$number\") | .kind" "$out")
        [[ $kinds != *" $wanted "* ]] || wanted='a finding again'
        kinds+="${seen:+$seen }"
        seen=${seen:-$(sed -nE "s/^brink: given.case:$number: ([a-z ]+) on $(tr / . <<<"$1"):.*/\1/p" "$err")}
        [[ ${seen:-pass} == "$wanted" ]] || fail "case $number on $1 gave '${seen:-pass}', not '$wanted'"
    done <<<"$lines"
}

# The quick generators that fill the input are held against the reference at every element of the output.
test_every_kind_of_contents_is_filled_as_the_reference_says() {
    local dtype contents
    for dtype in i8 f16 bf16 i32 f32 i64 f64; do
        for contents in noise grid needles indices custom 'telescope spacing='{0,5,9}; do
            echo "pass dtype=$dtype shape=3001 shift=3 output_shift=1 contents=$contents"
        done
        echo "pass dtype=$dtype shape=2^16+77 strides=3 output_shift=5"
    done | verdicts copy/none
}

test_layouts_pass_in_one_arena() {
    verdicts copy/none <<END
pass shape=0
pass shape=2^22+3
pass shape=2^22+3
pass shape=2^22+3 contents=needles
pass dtype=i8 shape=3,40 strides=2^32-20,1 output_strides=2^31,2
pass dtype=f16 shape=5,7 strides=0,1 output_strides=1,9 odd=kept
pass dtype=i8 shape=100 odd=kept
pass shape=2^20
END
    holds 'summary.giant_cases == 1'
}

test_one_wrong_or_unwritten_element_among_many() {
    local cases=('dtype=i8 shape=2^17' 'dtype=f16 shape=2^17+1 output_shift=1' 'dtype=f64 shape=1'
        'shape=9,9 output_strides=20,2')
    printf 'wrong-value %s\n' "${cases[@]}" | verdicts copy/wrong_middle
    printf 'unwritten %s\n' "${cases[@]}" | verdicts copy/unwritten_middle
    verdicts copy/everything <<<'wrong-value shape=8 odd=kept'
}

test_stray_writes_leave_nothing_for_the_next_case() {
    verdicts copy/wrapped_write <<END
out-of-bounds shape=2,4 output_strides=2^31,1
pass shape=2,4 output_strides=2^31-4,1
pass shape=5
END
    verdicts copy/write_past_end <<END
out-of-bounds dtype=i8 shape=1001
out-of-bounds shape=2^20
pass shape=0
END
    says 'a write at byte 1001 of output, which has 1001 bytes'
    verdicts copy/write_between <<<'out-of-bounds shape=100 output_strides=2'
    verdicts copy/write_past_workspace <<<$'out-of-bounds shape=100\nout-of-bounds shape=2^20'
    says 'of a workspace'
    verdicts copy/wrapped_workspace <<<$'bad-plan shape=100\npass shape=0'
}

test_a_stray_read_is_told_from_a_wrong_value() {
    verdicts copy/wrapped_read <<END
out-of-bounds shape=2,4 strides=2^31,1
wrong-value dtype=i8 shape=2,4 strides=2^32,1
pass shape=2,4 strides=2^31-4,1
END
}

test_a_modified_input_is_not_kept() {
    verdicts copy/write_to_input <<<$'input-modified shape=2^20\ninput-modified shape=2^20'
}

# The middle of such an input is read-only once its size has come twice.
test_a_write_to_a_sealed_input_is_no_stray_access() {
    verdicts copy/write_to_odd_input <<END
pass dtype=i64 shape=2^23
pass dtype=i64 shape=2^23+2
input-modified dtype=i64 shape=2^23+1
END
    verdicts copy/restore_input <<<$'pass dtype=i64 shape=2^23\npass dtype=i64 shape=2^23'
}

test_sealed_pages_serve_other_sizes_and_other_tensors() {
    verdicts copy/none --memory 340MiB <<END
pass dtype=i64 shape=12582912
pass dtype=i64 shape=12582912 seed=1
pass dtype=i64 shape=2^23
pass dtype=i64 shape=29360128 strides=0
END
}

test_the_run_goes_on_after_a_fault() {
    verdicts copy/write_wild <<<$'out-of-bounds shape=3\npass shape=4'
    verdicts copy/block_too_large <<<'launch-error shape=3'
}

test_what_does_not_fit_is_skipped() {
    verdicts copy/none --memory 200MiB <<<$'skipped shape=2^26\npass shape=2^20\nskipped dtype=i8 shape=2^26-2^20'
    verdicts copy/own_memory <<<$'skipped shape=2^22\npass shape=16'
}

test_an_operator_with_no_reference() {
    verdicts reorder/none <<<$'pass dtype=i8 shape=2^16\npass shape=7,5 output_strides=1,8'
    verdicts reorder/unwritten_middle <<<$'unwritten shape=100\nunwritten dtype=f16 shape=100'
    verdicts reorder/doubled_middle <<<'wrong-value shape=100'
}

# Needles take both short cuts: the input's digest comes from the host, and the output's from stretches.
test_a_permutation_of_needles() {
    verdicts rearrange/none <<<$'pass shape=2^17+9 contents=needles\npass dtype=f16 shape=2^17 contents=needles'
    verdicts rearrange/doubled_middle <<<'wrong-value shape=2^17+9 contents=needles'
    says 'not a permutation'
}

test_a_range_is_held_at_its_top() {
    local dtype
    for dtype in i8 f16 i32 f32 f64; do
        echo "pass dtype=$dtype shape=2^16 contents=grid"
        echo "wrong-value dtype=$dtype shape=2^16 contents=grid spacing=1"
    done | verdicts bound/none
}

if [[ ! -v BRINK_TEST_DEVICE ]]; then
    test_idle_memory_is_given_back_to_the_target() {
        verdicts copy/own_memory <<<$'skipped dtype=i64 shape=2^23\npass shape=900'
    }

    test_plain_allocations_still_have_guards() {
        STAND_IN_CANNOT_MAP=1 verdicts copy/write_past_end <<<$'out-of-bounds shape=2^20\nout-of-bounds shape=9'
        says 'no trap zones'
        STAND_IN_CANNOT_MAP=1 verdicts copy/none --memory 200MiB <<END
pass shape=2^23
pass shape=2^20
skipped shape=2,4 strides=2^31,1
END
    }

    # Each finding ends its worker or soils the trap, and the campaign still runs all of its cases.
    test_a_campaign_goes_on_after_faults_and_stray_writes() {
        local runner name
        for runner in sim hip; do
            for name in write_wild write_past_end; do
                expect 1 fuzz "$mistakes:copy/$name" --device $runner --cases 30 --seed 1 --json \
                    --where 'input.span<=999 output.span<=999 input.elements<=999'
                holds 'summary.cases >= 30 and (findings | map(.kind) | unique) == ["out-of-bounds"]'
            done
        done
    }

    test_a_spare_makes_the_opening_imports_and_no_later_one() {
        echo 'import sys; is_ahead = "brink_target_0" not in sys.modules' | tee early.py >late.py
        cat >mine.py <<END
import brink, early
pass
import late

@brink.target("slice/mine")
def run():
    raise brink.Declined(f"ahead: {early.is_ahead} {late.is_ahead}")
END
        PYTHONPATH=$PWD "$BRINK" fuzz mine.py --device hip --cases 3 --seed 1 --memory 1MiB --json >"$out" 2>"$err" || true
        says 'ahead: True False'
    }

    test_a_hang_ends_its_worker() {
        verdicts copy/endless --timeout 1 <<<$'pass shape=0\nhang shape=1\npass shape=0'
    }
fi

run_tests "$@"
