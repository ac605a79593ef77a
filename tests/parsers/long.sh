#!/usr/bin/env bash
# Fuzzes each parser under ASan and UBSan, and prints its executions and CPU seconds. Logs, corpora and any
# input that broke a parser stay in BUILD/parsers.
#   tests/parsers/long.sh [BUILD [SECONDS [NAME...]]]
set -euo pipefail
seeds=$(realpath "$(dirname "$0")/seeds")
build=$(realpath "${1:-build}")
seconds=${2:-600}
names=("${@:3}")
((${#names[@]})) || mapfile -t names < <(ls "$seeds")

status=0
TIMEFORMAT='%0U %0S'
for name in "${names[@]}"; do
    kept=$build/parsers/$name
    mkdir -p "$kept"
    result=clean
    { time "$build/tests/fuzz_parser_$name" -max_total_time="$seconds" -timeout=30 -print_final_stats=1 \
        -artifact_prefix="$kept-" "$kept" "$seeds/$name"; } >"$kept.log" 2>&1 || result="FAILED: see $kept.log"
    [[ $result == clean ]] || status=1
    read -r user system < <(tail -n 1 "$kept.log")
    executions=$(sed -n 's/^stat::number_of_executed_units: *//p' "$kept.log")
    echo "$name: $executions executions, $((user + system)) CPU seconds, $result"
done
exit $status
