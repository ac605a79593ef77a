#!/usr/bin/env bash
# Measures a campaign as a whole. BRINK names the program (build/brink).
#   bench/campaign.sh jobs [SECONDS [TARGET...]]     the cases of two jobs against those of one (20 s each)
#   bench/campaign.sh memory [SECONDS [TARGET...]]   the memory of all its processes, each minute (1800 s)
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
brink=${BRINK:-$root/build/brink}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The summaries' total of one field.
total() {
    jq --slurp "map(select(.type == \"summary\").$1) | add" "$scratch/lines"
}

# Findings are part of the work, so exit status 1 is no failure here.
campaign() {
    rm -rf "$scratch/out"
    "$brink" fuzz "$@" --out "$scratch/out" --json >"$scratch/lines" 2>"$scratch/log" || (($? == 1)) ||
        { cat "$scratch/log" >&2 && return 1; }
}

compare_jobs() {
    local seconds=$1 jobs cases=()
    for jobs in 1 2; do
        campaign "${@:2}" --time "${seconds}s" --jobs "$jobs" --seed 1
        cases+=("$(total cases)")
        echo "  $jobs: ${cases[-1]} cases, $(total findings) findings"
    done
    echo "  ratio: $(jq --null-input "100 * ${cases[1]} / ${cases[0]} | round / 100")"
}

descendants() {
    local child
    for child in $(pgrep --parent "$1"); do
        echo "$child"
        descendants "$child"
    done
}

# Proportional set sizes count a page once, however many processes share it.
watch_memory() {
    local seconds=$1 minute processes
    "$brink" build "${@:2}" >/dev/null
    campaign "${@:2}" --time "${seconds}s" --jobs 2 &
    local runner=$!
    printf 'minute\tprocesses\tMiB\tcorpus files\n'
    for ((minute = 1; minute * 60 <= seconds; minute++)); do
        sleep $((minute == 1 ? 55 : 60))
        mapfile -t processes < <(descendants "$runner" | sed 's|.*|/proc/&/smaps_rollup|')
        ((${#processes[@]})) || break
        printf '%d\t%d\t%s\t%d\n' "$minute" "${#processes[@]}" \
            "$({ cat "${processes[@]}" 2>/dev/null || true; } | awk '/^Pss:/ { sum += $2 } END { printf "%.1f", sum / 1024 }')" \
            "$(find "$scratch/out/corpus" -type f | wc -l)"
    done
    wait "$runner"
    jq --raw-output 'select(.type == "summary") | "\(.target): \(.cases) cases, \(.findings) findings, \(.seconds | round) s"' \
        "$scratch/lines"
}

case ${1:-} in
jobs)
    targets=("${@:3}")
    ((${#targets[@]})) || targets=(slice/builtin "$root/tests/cli/targets.hip:copy/narrow")
    for target in "${targets[@]}"; do
        echo "$target"
        compare_jobs "${2:-20}" "$target"
    done
    ;;
memory)
    targets=("${@:3}")
    ((${#targets[@]})) || targets=(slice/builtin segmented_reduce/builtin memory_coloring/builtin
        "$root"/tests/cli/targets.hip:copy/{narrow,faults})
    watch_memory "${2:-1800}" "${targets[@]}"
    ;;
*)
    echo "usage: bench/campaign.sh jobs|memory [SECONDS [TARGET...]]" >&2
    exit 2
    ;;
esac
