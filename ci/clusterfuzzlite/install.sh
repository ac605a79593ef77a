#!/usr/bin/env bash
# Builds the brink that holds this file and installs it, as root in ClusterFuzzLite's builder image. That image's
# own clang comes without LLVM's shared library, libclang and llvm-link, so brink gets the system's beside it.
# Usage: install.sh [PREFIX]      /usr/local, unless told
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")

apt-get -qq update
apt-get -qq install --no-install-recommends ninja-build pkgconf zip \
    clang-19 libclang-19-dev libclang-rt-19-dev llvm-19-dev libamdhip64-dev librocprim-dev \
    libglib2.0-dev libjansson-dev libxxhash-dev libdlpack-dev

# The image's compiler and flags are for the fuzzers.
unset CC CXX CFLAGS CXXFLAGS
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
cmake -S "$root" -B "$build" -G Ninja -DBRINK_DEVELOP=OFF --log-level=WARNING
cmake --build "$build"
cmake --install "$build" --prefix "${1:-/usr/local}" >/dev/null
