#!/usr/bin/env bash
# Adds the cases and findings of FOLDER's shards to FOLDER. Given how many shards there should be, it also writes
# their reports and exits as the whole campaign should. It may be run again at any time.
# Usage: merge.sh PROGRAM FOLDER [SHARDS]
set -euo pipefail
shopt -s nullglob

program=$1 folder=$2 count=${3:-}

started=() recorded=()
for shard in "$folder"/shards/shard-*; do
    if [[ -d $shard/corpus || -d $shard/findings ]]; then
        started+=("$shard")
    fi
    if [[ -f $shard/results.json ]]; then
        recorded+=("$shard")
    fi
    # A requeued shard that was killed may not have come back to all that it had found.
    if [[ -f $shard/results.earlier.json ]] && grep -qs '"state": *"unfinished"' "$shard/results.json"; then
        recorded+=("$shard/results.earlier.json")
    fi
done

status=0
if ((${#started[@]})); then
    "$program" corpus merge "${started[@]}" --out "$folder" >&2 || status=2
fi
if [[ -n $count ]]; then
    # With no record at all, the reports say which one was looked for.
    "$program" report "${recorded[@]:-$folder/shards/shard-1}" --out "$folder" || status=$((status ? status : $?))
fi
exit "$status"
