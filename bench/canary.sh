#!/usr/bin/env bash
# Runs `brink canary`, and prints a Markdown table with a row for each target, and then each narrowing that was not caught.
# Usage: bench/canary.sh [--cases N] [--seed N] [--confirm TIME] [--memory SIZE] [TARGET...]
# With no target it takes every built-in one. It exits 1 if fewer than 95% of the overflowing narrowings are caught.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
options=()
while [[ ${1:-} == -* ]]; do
    case $1:${2:-} in
    --cases:?* | --seed:?* | --confirm:?* | --memory:?*) options+=("$1" "$2") ;;
    *)
        sed -n 's/^# Usage/usage/p' "$0" >&2
        exit 2
        ;;
    esac
    shift 2
done

"$root/ci/build.sh" brink >&2
if (($# == 0)); then
    mapfile -t builtins < <(cd "$root/targets" && printf '%s\n' */{builtin,deterministic}.* | sed 's/\.[a-z]*$//' | sort)
    set -- "${builtins[@]}"
fi

lines=$(mktemp)
trap 'rm -f "$lines"' EXIT
status=0
"$root/build/brink" canary "$@" "${options[@]}" --json >"$lines" || status=$?
if ((status > 1)) || jq --exit-status --slurp 'any(.type == "finding")' "$lines" >/dev/null; then
    echo "canary.sh: a target was not judged" >&2
    exit 2
fi

jq --raw-output --slurp '
    def count($results): map(select(.result | IN($results[]))) | length;
    def at_stake: count(["caught", "suspected", "missed"]);
    def share: "\(count(["caught"])) of \(at_stake)";
    def row($name; $seconds):
        [$name, (map(select(.to == "int")) | share), (map(select(.to == "unsigned")) | share),
         "\(1000 * count(["caught"]) / ([at_stake, 1] | max) | floor / 10)%",
         count(["suspected"]), count(["missed"]), count(["equivalent", "signed"]), count(["proven"]),
         count(["stayed_small"]), count(["undecided", "never_ran"]), ($seconds * 10 | round / 10)];
    map(select(.type == "narrowing")) as $all
    | map(select(.type == "canary")) as $totals
    | ["Target", "Caught as int", "Caught as unsigned", "Caught", "Suspected", "Missed", "Equivalent or signed", "Proven",
       "Stayed small", "Undecided or never ran", "Seconds"],
      ["---"] + [range(10) | "--:"],
      ($totals[] as $total | $all | map(select(.target == $total.target)) | row("`\($total.target)`"; $total.seconds)),
      ($all | row("All"; $totals | map(.seconds) | add))
    | "| " + join(" | ") + " |"' "$lines"
echo
jq --raw-output 'select(.result == "suspected" or .result == "missed")
    | "- `\(.target)`, \(.site | sub(".*targets/"; "")), `\(.operation)` at column \(.column) as \(.to): "
      + (if .kind then "suspected of \(.kind), but " else "" end) + .reason' "$lines"
jq --exit-status --slurp 'map(select(.type == "canary"))
    | 100 * (map(.caught) | add) >= 95 * (map(.caught + .suspected + .missed) | add)' "$lines" >/dev/null
