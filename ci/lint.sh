#!/usr/bin/env bash
# Checks format and lint, and changes nothing. `ci/setup.sh --lint` installs the tools, but for
# actionlint, which comes from the PATH or through micromamba.
# Usage: ci/lint.sh [FILE...]      every file of the project, unless told
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
if (($#)); then
    names=$(realpath --canonicalize-existing --relative-to="$root" -- "$@")
else
    names=$(git -C "$root" -c core.quotePath=false ls-files --cached --others --exclude-standard)
fi
mapfile -t files <<<"$names"
cd "$root"

formatted=() tidied=() shell=() python=() workflows=() actions=() pipelines=()
for file in "${files[@]}"; do
    [[ -f $file ]] || continue
    case $file in
    */golden/*) ;;
    *.c | *.cpp | *.hip | *.cu) formatted+=("$file") tidied+=("$file") ;;
    *.h | *.hpp | *.cuh) formatted+=("$file") ;;
    *.sh | .ci/run) shell+=("$file") ;;
    *.py) python+=("$file") ;;
    ci/github/action.yml) actions+=("$file") ;;
    .github/workflows/*.yml | ci/github/*.yml | ci/*/workflow.yml) workflows+=("$file") ;;
    .gitlab-ci.yml | ci/gitlab/*.yml) pipelines+=("$file") ;;
    esac
done

# Runs clang-tidy on one file, and on the project's headers that it includes. Targets are built by brink and
# not by CMake, so their flags are given here.
# shellcheck disable=SC2317 # xargs calls it
tidy() {
    local file=$1 options=(--quiet) output
    local includes=(-I. -Ifuzz/include -Ifuzz)
    local cuda=(-isystem fuzz/include/cuda_on_sim)
    local gpu=(-std=c++17 --cuda-host-only -nogpulib "${includes[@]}")
    if [[ $file == tests/* ]] && ! grep -qF "\"$PWD/$file\"" build/compile_commands.json; then
        # The targets among the tests make these mistakes on purpose.
        options+=("--checks=-bugprone-narrowing-conversions,-bugprone-implicit-widening-of-multiplication-result,\
-bugprone-misplaced-widening-cast,-bugprone-too-small-loop-variable,-bugprone-infinite-loop,-clang-analyzer-*")
    fi
    case $file in
    *.hip) options+=("$file" -- -x hip --rocm-path=/usr --offload-arch=gfx90a "${gpu[@]}") ;;
    *.cu)
        # Only the simulator's own CUDA headers are sure to be here, and they do not cover NVIDIA's libraries.
        if grep -qE '#include <(cub/(cub\.cuh|device/)|thrust/)' "$file"; then
            return 0
        fi
        options+=("$file" -- -x cuda --cuda-path=/dev/null -Xclang -target-sdk-version=12.4 -nocudainc
            "${cuda[@]}" -isystem fuzz/include/hip_on_cuda -include cuda_runtime.h "${gpu[@]}")
        ;;
    *.cpp) options+=("$file" -- -std=c++17 "${includes[@]}" "${cuda[@]}") ;;
    *) options+=(-p build "$file") ;;
    esac
    if ! output=$(clang-tidy-19 "${options[@]}" 2>&1); then
        grep -v 'warnings\? generated' <<<"$output"
        return 1
    fi
}
export -f tidy

tools=build/lint-tools

# Installs the Python packages that give the commands of the same names.
need_python_tools() {
    local name
    for name in "$@"; do
        if [[ ! -x $tools/bin/$name ]]; then
            python3 -m venv "$tools"
            "$tools/bin/pip" install --quiet "$@"
        fi
    done
}

check_schema() {
    need_python_tools check-jsonschema
    "$tools/bin/check-jsonschema" --builtin-schema "$@" | sed '/^ok -- /d'
}

need_actionlint() {
    PATH=$PATH:$PWD/build/actionlint/bin
    if command -v actionlint >/dev/null; then
        return
    fi
    if ! command -v micromamba >/dev/null; then
        echo "ci/lint.sh: the workflows need actionlint. Install it, or micromamba, which can fetch it." >&2
        return 1
    fi
    micromamba create --quiet --yes --prefix "$PWD/build/actionlint" --channel conda-forge actionlint >/dev/null
}

# actionlint reads no action's steps, so they are given to it as a workflow's, on the same lines.
action_as_workflow() {
    sed -e '/^description:/s/.*//' -e '1s/.*/on:/' -e '2s/.*/  workflow_dispatch:/' \
        -e '/^inputs:/,/^runs:/s/^./    &/' -e '/^  steps:/,$s/^./  &/' \
        -e 's/^ *runs:/jobs:\n  action:/' -e 's/^  using:.*/    runs-on: ubuntu-latest/' "$1" |
        sed -z 's/\n\njobs:/\njobs:/'
}

status=0
if ((${#formatted[@]})); then
    clang-format-19 --dry-run --Werror "${formatted[@]}" || status=1
fi
if ((${#shell[@]})); then
    shellcheck --external-sources "${shell[@]}" || status=1
fi
if ((${#python[@]})); then
    need_python_tools ruff mypy
    "$tools/bin/ruff" format --quiet --diff --no-cache --line-length 110 "${python[@]}" || status=1
    "$tools/bin/ruff" check --quiet --no-cache "${python[@]}" || status=1
    # Modules are named by their paths, since a target's file is named after the library that it imports.
    MYPYPATH=fuzz/python:tests/operators "$tools/bin/mypy" --strict --ignore-missing-imports --no-error-summary \
        --explicit-package-bases --cache-dir build/mypy "${python[@]}" || status=1
fi
if ((${#workflows[@]})); then
    need_actionlint && actionlint "${workflows[@]}" || status=1
fi
for file in "${actions[@]}"; do
    check_schema vendor.github-actions "$file" || status=1
    need_actionlint && action_as_workflow "$file" | actionlint -stdin-filename "$file" - || status=1
done
for file in "${pipelines[@]}"; do
    # The schema lets a hidden job hold anything, so it is checked as a visible one.
    if ! sed 's/^\./hidden-/' "$file" | check_schema vendor.gitlab-ci --default-filetype yaml -; then
        echo "$file does not fit GitLab's schema" >&2
        status=1
    fi
done
if ((${#tidied[@]})); then
    if [[ -f build/CMakeCache.txt ]]; then
        cmake build >/dev/null
    else
        cmake -S . -B build -G Ninja >/dev/null
    fi
    # shellcheck disable=SC2016 # the inner shell expands it
    printf '%s\0' "${tidied[@]}" | xargs -0 -n 1 -P "$(nproc)" bash -c 'tidy "$1"' tidy || status=1
fi
exit "$status"
