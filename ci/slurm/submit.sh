#!/usr/bin/env bash
# Submits a campaign as a Slurm job array, and a job that merges its shards into FOLDER however they end. A later
# submission goes on from what all the shards found. Prints the numbers of the two jobs.
# Usage: ci/slurm/submit.sh SHARDS FOLDER [--wait] [SBATCH_OPTION...] -- TARGET... [FUZZ_OPTION...] [-- FLAG...]
set -euo pipefail

here=$(realpath "$(dirname "$0")")

refuse() {
    echo "brink: $*" >&2
    exit 2
}

usage="usage: ci/slurm/submit.sh SHARDS FOLDER [--wait] [SBATCH_OPTION...] -- TARGET... [FUZZ_OPTION...]"
[[ ${1:-} =~ ^[1-9][0-9]{0,5}$ && ${2:--} != -* ]] || refuse "$usage"
count=$1
folder=$(realpath --canonicalize-missing -- "$2")
shift 2

options=() waiting=()
while (($#)) && [[ $1 != -- ]]; do
    case $1 in
    --wait | -W) waiting=(--wait) ;;
    --array* | -a*) refuse "leave out $1: the first argument is the number of shards" ;;
    *) options+=("$1") ;;
    esac
    shift
done
(($# > 1)) || refuse "$usage"
shift
for word in "$@"; do
    case $word in
    --) break ;;
    --out | --out=* | --shard | --shard=*) refuse "leave out $word: each shard is given its own" ;;
    esac
done
program=$(command -v -- "${BRINK_PROGRAM:-brink}") || refuse "brink is not on the PATH: install it, or set BRINK_PROGRAM"
program=$(realpath -- "$program")

# Status 1 is kept for findings.
trap 'refuse "the campaign was not submitted: the messages above say why"' ERR

# The jobs are named after the folder, so that Slurm itself says whether it is in use.
name=brink-$(sha256sum <<<"$folder" | cut -c 1-8)
active=$(squeue --noheader --me --name "$name" --format %F | sort -u | xargs)
[[ -z $active ]] || refuse "$folder is in use by the jobs $active: wait for them, or choose another folder"

# The last submission's shards go, or one that never starts would be counted with its old results. They are merged
# first, since that job may have been cancelled.
bash "$here/merge.sh" "$program" "$folder"
rm -rf "$folder"/shards/shard-*

# In the name of a log, % starts a pattern.
mkdir -p "$folder/logs"
logs=${folder//%/%%}/logs
common=(--parsable --job-name "$name" --requeue --open-mode append)

# SIGTERM comes ahead of the time limit, so that a shard can finish its proofs and write its record.
array=$(sbatch --signal B:TERM@120 "${options[@]}" "${common[@]}" --array "1-$count" --output "$logs/%A-%a.log" \
    "$here/shard.sh" "$program" "$folder" "$count" "$@")
array=${array%%;*}
if [[ -f $folder/results.json ]]; then
    mv "$folder/results.json" "$folder/results.earlier.json"
fi
rm -rf "$folder/reports"
echo "shards: job $array"

status=0
merge=$(sbatch "${options[@]}" "${common[@]}" "${waiting[@]}" --dependency "afterany:$array" \
    --output "$logs/$array-merge.log" "$here/merge.sh" "$program" "$folder" "$count") || status=$?
if [[ -z $merge ]]; then
    scancel "$array"
    refuse "the merging job was not submitted, so the shards are cancelled"
fi
echo "merge: job ${merge%%;*}, into $folder"
if ((${#waiting[@]})); then
    [[ -f $folder/results.json ]] || refuse "the merging job wrote no report: see $folder/logs"
    cat "$folder/logs/$array-merge.log"
fi
exit "$status"
