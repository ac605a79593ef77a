#!/usr/bin/env bash
# Scores the search on the zoo, from an empty corpus and bounded by cases. It passes only if every bug is found
# and shrunk to within 1.1 times the least memory, nine reports in ten name the planted line, and every twin
# is quiet and reaches giant cases.
# Usage: [ONLY=REGEX] [CASES=N] [TWIN_CASES=N] tests/zoo/score.sh [SEED...]      ONLY picks rows of zoo.tsv
set -euo pipefail

zoo=$(realpath "$(dirname "$0")")
brink=${BRINK:-$zoo/../../build/brink}
seeds=("${@:-1}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
lines=$scratch/lines
runs=0 found=0 named=0 small=0 quiet=0

# Leaves brink's JSON in $lines. Findings and untested targets are scored; an error of the harness ends the run.
ask() {
    local status=0
    "$brink" "$@" --json >"$lines" 2>"$scratch/errors" </dev/null || status=$?
    if [[ $status != [013] ]]; then
        cat "$scratch/errors" >&2
        echo "brink $* exited $status" >&2
        exit 2
    fi
}

# fuzz TARGET CASES SEED
fuzz() {
    rm -rf "$scratch/out"
    ask fuzz "$zoo/$1" --cases "$2" --seed "$3" --jobs 1 --first --out "$scratch/out"
}

# score_bug NAME TARGET SEED LEAST_BYTES: counts the run, and prints its columns.
score_bug() {
    local file=${2%%:*} line kind site bytes cases remarks=()
    line=$(grep -nF "/* planted: $1 */" "$zoo/$file" | cut -d: -f1)
    fuzz "$2" "${CASES:-50000}" "$3"
    if ! IFS=$'\t' read -r kind bytes cases site < <(jq --raw-output \
        'select(.type == "finding") | [.kind, .bytes, .first_seen.cases // "?", .site] | @tsv' "$lines"); then
        printf 'MISSED'
        return
    fi
    found=$((found + 1))
    if [[ ${site##*/} == "$file:$line" ]]; then
        named=$((named + 1))
    else
        remarks+=("BLAMES ${site##*/}, not $line")
    fi
    if ((bytes * 10 <= $4 * 11)); then
        small=$((small + 1))
    else
        remarks+=("SHRUNK only to $(jq --raw-output 'select(.type == "finding") | .case' "$lines")")
    fi
    printf '%-13s %5s %4d.%02d  %s' "$kind" "$cases" $((bytes / $4)) $((bytes * 100 / $4 % 100)) "${remarks[*]}"
}

# score_twin TARGET SEED
score_twin() {
    local trouble
    fuzz "$1" "${TWIN_CASES:-300}" "$2"
    trouble=$(jq --raw-output --slurp '
        map(select(.type == "finding") | "TWIN FAILS with \(.kind): \(.case)")[0] //
        if any(.type == "summary" and .giant_cases > 0) then "" else "TWIN has no giant case" end' "$lines")
    [[ -n $trouble ]] || quiet=$((quiet + 1))
    printf ' %s' "$trouble"
}

printf '%-24s %5s %4s  %-13s %5s %7s\n' bug class seed kind cases memory
while IFS=$'\t' read -r name class _ _ target twin smallest _; do
    read -ra fields <<<"$smallest"
    ask run "$zoo/$twin" "${fields[@]}"
    least=$(jq 'select(.outcome == "pass") | .bytes' "$lines")
    if [[ -z $least ]]; then
        echo "$twin does not pass the smallest case of its bug" >&2
        exit 1
    fi
    for seed in "${seeds[@]}"; do
        runs=$((runs + 1))
        printf '%-24s %5s %4s  ' "$name" "$class" "$seed"
        score_bug "$name" "$target" "$seed" "$least"
        score_twin "$twin" "$seed"
        echo
    done
done < <(grep -v '^#' "$zoo/zoo.tsv" | grep -E -- "${ONLY:-.}")

echo "of $runs runs: $found found, $named name the planted line, $small shrunk within 1.1 times, $quiet twins quiet"
((runs > 0 && found == runs && named * 10 >= runs * 9 && small == runs && quiet == runs))
