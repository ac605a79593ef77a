#!/usr/bin/env bash
# One task of the array that submit.sh makes. Its folder follows from its number, so a requeued task resumes.
# Usage: shard.sh PROGRAM FOLDER SHARDS FUZZ_ARGUMENT...
set -euo pipefail

program=$1 folder=$2 count=$3
shift 3
out=$folder/shards/shard-$SLURM_ARRAY_TASK_ID

if [[ -d $folder/corpus || -d $folder/findings ]]; then
    "$program" corpus merge "$folder" --out "$out"
fi

# brink takes this shell's place, and so gets the signal that Slurm sends ahead of the time limit.
exec "$program" fuzz --out "$out" --shard "$SLURM_ARRAY_TASK_ID/$count" --jobs "${SLURM_CPUS_PER_TASK:-1}" "$@"
