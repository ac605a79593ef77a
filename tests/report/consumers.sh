#!/usr/bin/env bash
# Reads reports as their consumers do. CTest gives the first argument: a Python that has junitparser.
# With BRINK_SARIF_SCHEMA naming the official schema's file, every SARIF file is validated against it too.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"

python=$1
shift
# shellcheck disable=SC2034 # the scripts that source this use it
rooms=$BRINK_ROOT/tests/report/rooms.c
unset GITHUB_WORKSPACE CI_PROJECT_DIR

# file_holds FILE FILTER [JQ OPTION...]
file_holds() {
    jq --exit-status "${@:3}" "$2" "$1" >/dev/null || fail "does not hold of $1: $2"$'\n'"$(head -c 6000 "$1")"
}

# junit_holds FOLDER FILTER [JQ OPTION...]: of the array that consume.py prints.
junit_holds() {
    "$python" "$BRINK_ROOT/tests/report/consume.py" "$1/reports/junit.xml" >"$scratch/junit.json"
    file_holds "$scratch/junit.json" "(map([.suite, .name]) | length == (unique | length)) and ($2)" "${@:3}"
}

# sarif_holds FOLDER FILTER [JQ OPTION...]: of the run, which must also have all that GitHub asks for.
sarif_holds() {
    local file=$1/reports/brink.sarif
    # shellcheck disable=SC2016 # jq's variables
    file_holds "$file" '.version == "2.1.0" and (."$schema" | length > 0) and (.runs | length == 1) and (.runs[0] |
        .tool.driver as $driver | $driver.name == "brink" and
        all($driver.rules[]; all(.id, .shortDescription.text, .fullDescription.text, .help.text; length > 0)) and
        all(.results[]; $driver.rules[.ruleIndex].id == .ruleId and (.level | IN("error", "note")) and
            (.message.text | length > 0) and (.partialFingerprints.primaryLocationLineHash | length > 0) and
            (.locations | length == 1) and all(.locations[], .relatedLocations[]; .physicalLocation |
                .region.startLine >= 1 and (.artifactLocation.uri | test("^[\\w.~%-][\\w.~%/-]*$")))))'
    file_holds "$file" ".runs[0] | $2" "${@:3}"
    if [[ ${BRINK_SARIF_SCHEMA:-} ]]; then
        "$python" -m jsonschema --instance "$file" "$BRINK_SARIF_SCHEMA" || fail "$file breaks the schema"
    fi
}

# all_say FOLDER STATUS HEADLINE: the record and its four reports agree on how the run ended.
all_say() {
    file_holds "$1/results.json" ".version == 1 and .status == $2"
    junit_holds "$1" "any(.result == \"failure\" or .result == \"error\") == ($2 != 0) and length > 0"
    sarif_holds "$1" ".invocations[0].exitCode == $2"
    grep -q "^## .* brink: $3\$" "$1/reports/summary.md" || fail "summary.md does not say: $3"
    grep -q "<title>brink: $3</title>" "$1/reports/index.html" || fail "index.html does not say: $3"
}

# Appends to rooms.c, in a folder named $hostile, targets whose names, comments and messages hold it too.
make_hostile_targets() {
    hostile=$'::error::"q\' *\\ $(touch pwned) `touch pwned` <img src=x onerror=alert(1)> ]]> &amp; |x| {0} '
    hostile+=$'@octocat #1 [a](www.example.com) ##[error] \e[31m\xff\n::warning::'
    local literal
    literal=$(printf '%s */ </script></style> ```' "$hostile" | od -An -v -to1 | tr -d '\n' | sed 's/ /\\/g')
    mkdir "$hostile"
    cp "$BRINK_ROOT/tests/report/room.h" "$hostile"
    cat >"$hostile/rooms.c" <<END
#include "room.h"
#include <stdio.h>
#include <stdlib.h>
static brink_status run_narrow(const brink_call *call) {
    *(int64_t *)brink_tensor(call, "room")->data = (uint32_t)brink_int(call, "bytes"); // */ ${hostile//$'\n'/ }
    if (brink_int(call, "bytes") < 0)
        abort(); // ${hostile//$'\n'/ }
    return BRINK_DONE;
}
BRINK_TARGET("room/narrow$literal", run_narrow, "");
static brink_status run_dying(const brink_call *call) {
    if (brink_int(call, "bytes") > 1000) {
        fputs("$literal" "$(printf '%s' "$hostile" | head -n 1 | od -An -v -to1 | tr -d '\n' | sed 's/ /\\/g')", stderr);
        abort();
    }
    return run_narrow(call);
}
BRINK_TARGET("room/dying", run_dying, "");
END
}
