#!/usr/bin/env bash
# Measures `brink fuzz` on one core, from an empty corpus and with its defaults, beside the cost of one giant
# test in plain C. Prints a Markdown table with a row for each target, and both engines side by side.
# Usage: bench/run.sh [--time 10s] [--seed N] [--device NAME] [TARGET... | decoys]
# With no target it takes every built-in one, and `decoys` stands for those of tests/decoys.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
brink=$root/build/brink
time=10s seed=1 device=()
while [[ ${1:-} == -* ]]; do
    case $1:${2:-} in
    --time:?*) time=$2 ;;
    --seed:?*) seed=$2 ;;
    --device:?*) device=(--device "$2") ;;
    *)
        sed -n 's/^# Usage/usage/p' "$0" >&2
        exit 2
        ;;
    esac
    shift 2
done

"$root/ci/build.sh" brink baseline >&2
targets=("$@")
if [[ $* == decoys ]]; then
    mapfile -t targets < <(grep -Ho '^DECOY("[^"]*' "$root"/tests/decoys/*.hip | sed 's/DECOY("//')
fi
if ((${#targets[@]} == 0)); then
    for file in "$root"/targets/*/{builtin,deterministic}.*; do
        name=${file#"$root/targets/"}
        targets+=("${name%.*}")
    done
    mapfile -t targets < <(printf '%s\n' "${targets[@]}" | sort)
fi
"$brink" build "${device[@]}" "${targets[@]}" >/dev/null

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The supervisor shares the core with its worker: the last one that this process may use.
cores=$(taskset --cpu-list --pid $$)
one_core=(taskset --cpu-list "${cores##*[ ,-]}")

baseline=$("${one_core[@]}" "$root/build/baseline")
echo "CPU: $(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo), one core; $time a target and engine."
echo "Baseline: $baseline s to allocate, fill, copy and compare 2^31 bytes (warm, the median of three)."
echo "A cell with two figures has libFuzzer's, then AFL++'s."
echo
row='| %-36s | %19s | %19s | %22s | %14s | %8s | %19s |\n'
# shellcheck disable=SC2059 # the format is the constant above
printf "$row" Target Cases/s "Giant cases/s" "Values checked in each" Inconclusive Findings "Times the baseline"
echo '|---|--:|--:|--:|--:|--:|--:|'

worst=0
for target in "${targets[@]}"; do
    for engine in libfuzzer afl; do
        status=0
        rm -rf "$scratch/out"
        "${one_core[@]}" "$brink" fuzz "$target" "${device[@]}" --engine "$engine" --time "$time" --seed "$seed" \
            --jobs 1 --out "$scratch/out" --json >"$scratch/$engine" 2>"$scratch/log" || status=$?
        if ((status > 1)); then
            tail -n 3 "$scratch/log" >&2
            worst=$status
        fi
    done
    jq --raw-output --argjson baseline "$baseline" --slurpfile afl "$scratch/afl" '
        def grouped: if length > 3 then (.[:-3] | grouped) + "," + .[-3:] else . end;
        def whole: round | tostring | grouped;
        def measured: select(.type == "summary" and .cases > 0);
        def cells:
            [(.cases / .seconds | whole), (.giant_cases / .seconds | whole),
             (if .giant_cases > 0 then .giant_values_checked / .giant_cases | whole else "-" end),
             "\(1000 * .inconclusive / .cases | round / 10)%", .findings,
             (.giant_cases / .seconds * $baseline | whole)];
        measured | .target as $target
        | [cells, ($afl | map(measured | select(.target == $target) | cells)[0] // [])]
        | [$target] + (transpose | map("\(.[0]) / \(.[1] // "-")"))
        | @tsv' "$scratch/libfuzzer" |
        while IFS=$'\t' read -r -a cells; do
            # shellcheck disable=SC2059
            printf "$row" "${cells[@]}"
        done
done
exit "$worst"
