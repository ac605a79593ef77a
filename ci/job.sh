#!/usr/bin/env bash
# All that a CI job does, on any service. It runs in the root of the project under test, takes its settings from
# the variables that docs/ci.md lists, and exits 0 only if the targets were tested and nothing new was found.
# Usage: ci/job.sh gate|nightly|gpu      runs that job, in brink-out/JOB
#        ci/job.sh key                   prints the name under which to cache .brink/program
set -euo pipefail
shopt -s globstar

root=$(realpath "$(dirname "$0")/..")
program=$PWD/.brink/program

refuse() {
    echo "brink: $*" >&2
    exit 2
}

# split ARRAY VARIABLE: the variable's words. Quotes and backslashes work as in a shell, and nothing is expanded.
split() {
    local text=${!2:-}
    mapfile -d '' "$1" < <(xargs --no-run-if-empty printf '%s\0' <<<"${text//$'\r'/}")
    wait $! || refuse "$2 has a quote with no end on its line"
}

# A build holds for one state of the sources, and one release of one system.
print_key() {
    {
        cat /etc/os-release
        (cd "$root" && find CMakeLists.txt ci/setup.sh cmake fuzz reference targets -type f -print0 |
            LC_ALL=C sort -z | xargs -0 sha256sum)
    } | sha256sum | cut -c 1-32
}

install_packages() {
    local packages as_root=()
    split packages BRINK_PACKAGES
    "$root/ci/setup.sh" --no-tests
    if ((${#packages[@]})); then
        ((EUID == 0)) || as_root=(sudo)
        "${as_root[@]}" apt-get -qq update
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get -qq install --no-install-recommends -- "${packages[@]}" >/dev/null
    fi
}

# The key is written last, so a build that was cut short is never taken for a whole one.
install_program() {
    local key build=$PWD/.brink/build
    key=$(print_key)
    if [[ $(cat "$program/key" 2>/dev/null) == "$key" ]] && "$program/bin/brink" --version; then
        return
    fi
    echo "Building brink"
    rm -rf "$program" "$build"
    cmake -S "$root" -B "$build" -G Ninja -DBRINK_DEVELOP=OFF --log-level=WARNING
    cmake --build "$build"
    cmake --install "$build" --prefix "$program" >/dev/null
    rm -rf "$build"
    echo "$key" >"$program/key"
}

# A pattern that matches nothing goes to brink as it is, which refuses it.
add_targets() {
    local words word matches
    split words BRINK_TARGETS
    ((${#words[@]})) || refuse "BRINK_TARGETS is empty: name your targets' files in it"
    for word in "${words[@]}"; do
        mapfile -t matches < <(compgen -G "$word" | LC_ALL=C sort)
        if [[ -e $word ]] || ((${#matches[@]} == 0)); then
            matches=("$word")
        fi
        arguments+=("${matches[@]}")
    done
}

# A folder of the usual name may hold no case yet, or something else. Corpus entries are named by their SHA-1.
holds_cases() {
    [[ -d $1 && $(find -L "$1" -regextype egrep -iregex '.*(\.case|/[0-9a-f]{40})' -print -quit) ]]
}

add_options() {
    local options flags word
    split options BRINK_OPTIONS
    split flags BRINK_FLAGS
    for word in "${options[@]}"; do
        [[ $word != --out && $word != --out=* ]] || refuse "take --out from BRINK_OPTIONS: the reports go to $out"
    done
    # A path that was given must be there, and the usual one need not.
    if [[ -n ${BRINK_KNOWN:-} || -e brink.known ]]; then
        arguments+=(--known "${BRINK_KNOWN:-brink.known}")
    fi
    if [[ -n ${BRINK_REGRESSIONS:-} ]] || holds_cases regressions; then
        arguments+=(--replay "${BRINK_REGRESSIONS:-regressions}")
    fi
    arguments+=("${options[@]}")
    if ((${#flags[@]})); then
        arguments+=(-- "${flags[@]}")
    fi
}

# The nights' findings stay out of a gate, since the change under test did not cause them.
borrow_corpus() {
    if [[ -d brink-out/nightly/corpus ]]; then
        cp -r brink-out/nightly/corpus "$out"
    fi
}

# Nobody can delete a folder inside a service's cache, so a fixed finding would be announced every night. Its case
# joins the corpus, under a name that is never pruned.
retire_fixed() {
    local target name corpus LC_ALL=C
    while IFS= read -r -d '' target && IFS= read -r -d '' name; do
        if [[ $name != */* && -f $out/findings/$name/failing.case ]]; then
            corpus=$out/corpus/${target//[^[:alnum:]_]/-}
            mkdir -p "$corpus"
            grep -v '^#' "$out/findings/$name/failing.case" >"$corpus/fixed-$name"
            rm -r "${out:?}/findings/$name"
        fi
    done < <(jq --join-output '.fixed[] | .target, "\u0000", .entry, "\u0000"' "$out/results.json")
}

job=${1:-}
out=brink-out/$job
case $#:$job in
1:key)
    print_key
    exit
    ;;
1:gate)
    arguments=(--time "${BRINK_TIME:-2m}")
    rm -rf "$out"
    ;;
1:nightly) arguments=(--time "${BRINK_TIME:-1h}") ;;
1:gpu) arguments=(--time "${BRINK_TIME:-30m}" --device "${BRINK_GPU:-}") ;;
*) refuse "usage: ci/job.sh gate|nightly|gpu|key" ;;
esac

# A job that fails early must not publish the reports of the one before it.
mkdir -p "$out"
rm -rf "$out/reports" "$out/results.json"
[[ $job != gpu || ${BRINK_GPU:-} =~ ^(cuda|hip)$ ]] || refuse "set BRINK_GPU to cuda or hip"
arguments+=(--out "$out" --jobs "$(nproc)")
add_targets
add_options

# Status 1 is kept for findings.
set -E
trap 'refuse "the job could not be set up: the messages above say why"' ERR
if [[ -z ${BRINK_PROGRAM:-} ]]; then
    # A GPU runner has its vendor's toolkit, which Debian's packages would fight with.
    [[ $job == gpu ]] || install_packages
    install_program
fi
[[ $job != gate ]] || borrow_corpus
trap - ERR

export BRINK_CACHE=${BRINK_CACHE:-$PWD/.brink/modules}
command=("${BRINK_PROGRAM:-$program/bin/brink}" fuzz "${arguments[@]}")
echo "\$ ${command[*]@Q}"
status=0
"${command[@]}" || status=$?
if ((status <= 1)); then
    retire_fixed
fi
exit "$status"
