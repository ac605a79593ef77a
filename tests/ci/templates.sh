#!/usr/bin/env bash
# A project that copies a template and fills it in is red on a new bug, green on a known one, and keeps its corpus.
# Usage: templates.sh [TEST...]
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"
# shellcheck source=tests/ci/services.sh
source "$BRINK_ROOT/tests/ci/services.sh"

record=published/artifact/results.json
export BRINK_PROGRAM=$BRINK BRINK_OPTIONS='--cases 150 --jobs 1'
unset BRINK_GPU BRINK_KNOWN BRINK_REGRESSIONS BRINK_PACKAGES GITHUB_WORKSPACE CI_PROJECT_DIR

repository="$scratch/brink's repository"
git init --quiet "$repository"

# serve PATH...: commits those parts of brink to the repository that the jobs fetch from.
serve() {
    (cd "$BRINK_ROOT" && cp -r --parents "$@" "$repository")
    git -C "$repository" add .
    git -C "$repository" -c user.name=test -c user.email=test@localhost commit --quiet --allow-empty --message Test
}

serve CMakeLists.txt ci cmake/package fuzz/base reference/inputs.h targets/slice

# adopt [TARGETS]: a project with the template, filled in as its first lines say.
adopt() {
    local file=project/.gitlab-ci.yml
    [[ $service == gitlab ]] || file=project/.github/workflows/brink.yml
    cp -rT "$BRINK_ROOT/tests/ci/sample" project
    mkdir -p "$(dirname "$file")"
    sed -e "s|\(BRINK_REPOSITORY: \)\"\"|\1\"$repository\"|" -e "s|\(BRINK_TARGETS: \)\"\"|\1${1-./**/*.brink.hip}|" \
        -e "s|\(BRINK_FLAGS: \)\"\"|\1-I'$BRINK_ROOT'|" "$BRINK_ROOT/ci/$service/brink.yml" >"$file"
}

narrow() {
    sed -i "s/const int64_t $1 =/const int $1 =/" project/src/copy.hip
}

# job STATUS JOB [EVENT]
job() {
    local status=0 event=schedule
    [[ $2 != gate ]] || event=push
    # Each state of the kernel is built once, for both services.
    if [[ -v BRINK_PROGRAM ]]; then
        BRINK_CACHE=$scratch/modules/$(cksum <project/src/copy.hip | tr ' ' -)
        export BRINK_CACHE
    fi
    "$service" "$2" "${3:-$event}" >"$out" 2>"$err" || status=$?
    [[ $status == "$1" ]] || fail "the job $2 exited $status, not $1"
}

recorded() {
    jq --exit-status "$1" "$record" >/dev/null || fail "does not hold of the record: $1"
}

# The artifact has every report, and the service was handed those that it can show.
published() {
    local name shown=(junit.xml)
    [[ $service == gitlab ]] || shown=("$@")
    for name in junit.xml brink.sarif summary.md index.html; do
        [[ -s published/artifact/reports/$name ]] || fail "the artifact lacks $name"
    done
    for name in "${shown[@]}"; do
        cmp "published/$name" "published/artifact/reports/$name" || fail "the service was not given $name"
    done
}

# has_corpus_of FOLDER: the last job had every case of that earlier one.
has_corpus_of() {
    local names
    names=$(cd "$1/corpus" && find . -type f)
    [[ -n $names ]] || fail "$1 has no corpus"
    (cd published/artifact/corpus && xargs ls <<<"$names" >/dev/null) || fail "the corpus of $1 was lost"
}

test_the_life_of_a_bug() {
    adopt
    narrow left
    job 1 nightly
    published summary.md brink.sarif
    recorded '[.findings[] | .status, .source] == ["new", "const int left = i;"]'
    mv published/artifact first

    # One case is too few to find the bug again, or to grow that corpus.
    BRINK_OPTIONS='--cases 1' job 1 nightly
    has_corpus_of first
    recorded '.findings | length == 1'

    # The artifact is all that it takes to accept the finding.
    cp -r first "$workspace/download"
    (cd "$workspace" && expect 0 known brink.known download/findings/* --reason 'Seen' --time 1s)
    cp "$workspace/brink.known" project
    job 0 gate
    published summary.md brink.sarif
    has_corpus_of first
    recorded '[.findings[].status] == ["known"]'

    # A folder that only has the usual name is not replayed.
    mkdir project/regressions
    echo 'None yet.' >project/regressions/README
    narrow right
    job 1 gate
    published summary.md brink.sarif
    recorded '[.findings[] | select(.status == "new").source] == ["const int right = i;"]'

    # A regression case is replayed, however little is searched.
    (cd "$workspace" && expect 0 corpus promote brink-out/gate/findings/* --out regressions)
    cp -r "$workspace/regressions" project
    BRINK_OPTIONS='--cases 1' job 1 gate
    says "'--replay' 'regressions'"

    adopt
    rm project/brink.known
    job 0 nightly
    recorded '(.fixed | length) == 1 and .findings == []'
    job 0 nightly
    recorded '.fixed == []'
    compgen -G 'published/artifact/corpus/copy-sample/fixed-*' >/dev/null || fail "the fixed case was lost"

    # The last night was green, and its reports must not stand in for this one's.
    BRINK_OPTIONS="--where 'count" job 2 nightly
    says 'BRINK_OPTIONS has a quote with no end'
    [[ ! -e published/artifact/reports && ! -e $record ]] || fail "an earlier night's reports were published"
}

test_an_error_and_an_untested_target_are_red() {
    # shellcheck disable=SC2016 # it must stay text
    adopt 'fuzz/$(touch>expanded).hip'
    job 2 gate
    published summary.md
    recorded '.status == 2'
    [[ ! -e $workspace/expanded && ! -e published/brink.sarif ]] || fail "a setting was run, or alerts were closed"

    adopt
    BRINK_OPTIONS="--cases 1 --require input.elements@2^31" job 3 gate
    published summary.md

    adopt ''
    job 2 gate
    says 'BRINK_TARGETS is empty'
}

test_only_a_schedule_reaches_the_gpu_runner() {
    adopt
    job 0 nightly push
    says '^skipped$'
    job 0 gpu
    says '^skipped$'
    BRINK_GPU=hip job 0 gpu push
    says '^skipped$'
    BRINK_GPU=hip BRINK_PROGRAM=false job 1 gpu
    says "'--device' 'hip'"
    BRINK_GPU=yes job 2 gpu
    says 'set BRINK_GPU to cuda or hip'
}

# Not named test_*, since it builds brink.
installs_once() {
    unset BRINK_PROGRAM BRINK_CACHE
    serve LICENSE bench cmake docs fuzz reference targets
    adopt
    narrow left
    job 1 nightly
    says '^Building brink'
    job 1 gate
    recorded '.findings | length == 1'
    ! grep -Ei '^building' "$out" "$err" || fail "brink or the target was built again"
}

for service in github gitlab; do
    echo "== $service"
    run_tests "$@"
done
