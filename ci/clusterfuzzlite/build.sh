#!/usr/bin/env bash
# Builds a fuzzer in $OUT for each target. ClusterFuzzLite and OSS-Fuzz run it at the top of your repository, and
# brink takes their compilers, sanitizer and engine from the environment.
# Usage: build.sh [TARGET...]      those below, unless told
set -euo pipefail
shopt -s nullglob

# Your target files, and their compiler flags.
targets=(fuzz/*.hip fuzz/*.cu)
flags=()

brink build "${@:-${targets[@]}}" --engine "$FUZZING_ENGINE" -o "$OUT" -- "${flags[@]}"
