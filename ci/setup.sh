#!/usr/bin/env bash
# Installs what brink needs on Debian 12, as root or through sudo. Does nothing when all is there.
# Usage: ci/setup.sh [--no-tests | --lint]
#   --no-tests  leaves out what only brink's own tests need
#   --lint      adds the tools of ci/lint.sh
set -euo pipefail

packages=(
    cmake make ninja-build pkgconf g++
    clang-19 libclang-19-dev libclang-rt-19-dev llvm-19-dev lld-19
    libamdhip64-dev librocprim-dev hipcc
    libglib2.0-dev libjansson-dev libxxhash-dev libdlpack-dev jq python3-numpy libpython3.11 afl++ zip
)
for_tests=(libcmocka-dev git python3-hypothesis python3-jsonschema python3-junitparser chromium cmark-gfm unzip yq)
case "$*" in
--no-tests) ;;
"") packages+=("${for_tests[@]}") ;;
--lint) packages+=("${for_tests[@]}" python3-venv clang-format-19 clang-tidy-19 shellcheck) ;;
*)
    echo "usage: ci/setup.sh [--no-tests | --lint]" >&2
    exit 2
    ;;
esac

if ! command -v apt-get >/dev/null; then
    echo "ci/setup.sh needs apt. Install your system's equivalents of these, then build with CMake: ${packages[*]}" >&2
    exit 2
fi

missing=()
for package in "${packages[@]}"; do
    if [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
        missing+=("$package")
    fi
done
if ((${#missing[@]} == 0)); then
    exit 0
fi

as_root=()
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "ci/setup.sh: run it once as root, or install sudo. Missing packages: ${missing[*]}" >&2
        exit 2
    fi
    as_root=(sudo)
fi

echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get -qq update
if ! log=$("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" 2>&1); then
    tail -n 20 <<<"$log" >&2
    echo "ci/setup.sh: apt-get failed. It needs the packages of Debian 12 (bookworm)." >&2
    exit 2
fi
