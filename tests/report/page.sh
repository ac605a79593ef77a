#!/usr/bin/env bash
# The HTML page in headless Chromium, driven through the DevTools protocol on a pair of pipes.
# shellcheck source=tests/report/consumers.sh
source "$BRINK_ROOT/tests/report/consumers.sh"

mkfifo "$scratch/commands" "$scratch/answers"
# Its sandbox needs namespaces, which containers lack. No host name resolves, so it cannot call home.
HOME=$scratch chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --no-first-run \
    --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$scratch/profile" \
    --remote-debugging-pipe about:blank 3<"$scratch/commands" 4>"$scratch/answers" >"$scratch/browser.log" 2>&1 &
browser=$!
exec {commands}>"$scratch/commands" {answers}<"$scratch/answers"
trap 'kill "$browser" 2>/dev/null || true; wait "$browser" || true; rm -rf "$scratch" 2>/dev/null || true' EXIT
session=
asked=0

# Reads messages until one matches the pattern, and leaves it in $answer. All of them go to a log.
await() {
    while read -r -d '' -t 120 -u "$answers" answer; do
        echo "$answer" >>"$scratch/events"
        # shellcheck disable=SC2053 # it is a pattern
        [[ $answer != $1 ]] || return 0
    done
    fail "Chromium did not answer: $(tail -n 5 "$scratch/browser.log")"
}

# ask METHOD PARAMETERS
ask() {
    printf '{"id":%d,%s"method":"%s","params":%s}\0' $((++asked)) "$session" "$1" "$2" >&"$commands"
    await "{\"id\":$asked,*"
    [[ $answer != *"\"id\":$asked,\"error\""* ]] || fail "$1: $answer"
}

ask Target.createTarget '{"url":"about:blank"}'
ask Target.attachToTarget "$(jq -c '.result + {flatten: true}' <<<"$answer")"
session="\"sessionId\":$(jq .result.sessionId <<<"$answer"),"
ask Page.enable '{}'
ask Network.enable '{}'
ask Log.enable '{}'

# shows FOLDER WIDTH SCHEME: the page is sound at that width, and what page.js saw of it is in seen.json.
shows() {
    ask Emulation.setDeviceMetricsOverride "{\"width\":$2,\"height\":800,\"deviceScaleFactor\":1,\"mobile\":true}"
    ask Emulation.setEmulatedMedia "{\"features\":[{\"name\":\"prefers-color-scheme\",\"value\":\"$3\"}]}"
    : >"$scratch/events"
    ask Page.navigate "{\"url\":\"file://$PWD/$1/reports/index.html\"}"
    grep -q Page.loadEventFired "$scratch/events" || await '*Page.loadEventFired*'
    ask Runtime.evaluate "$(jq -Rsc '{expression: ., returnByValue: true}' "$BRINK_ROOT/tests/report/page.js")"
    jq .result.result.value <<<"$answer" >seen.json
    file_holds "$scratch/events" 'map(.method) | (map(select(. == "Network.requestWillBeSent")) | length == 1) and
        all(. != "Log.entryAdded")' --slurp
    file_holds seen.json ".width == $2 and .contrast >= 4.5 and (.brightness < 0.1) == (\"$3\" == \"dark\")"
    file_holds seen.json '.elements - ["a", "br", "code", "dd", "details", "div", "dl", "dt", "footer", "h1", "h2",
        "header", "i", "li", "main", "mark", "p", "span", "strong", "summary", "sup", "table", "tbody", "td", "th",
        "thead", "tr", "ul"] == []'
    file_holds seen.json '.attributes - ["aria-hidden", "class", "data-name", "href", "id", "open", "role", "scope",
        "title"] == [] and (.links - .ids | all(test("^\\.\\./findings/[\\w-]+/report.md$")))'
}

test_findings_limits_and_lines_on_any_screen() {
    expect 1 fuzz "$rooms" --cases 300 --seed 1
    shows brink-out 1280 light
    shows brink-out 1280 dark
    shows brink-out 360 dark
    shows brink-out 360 light
    file_holds seen.json '(.headline | test("1 new finding")) and (.faults | length == 1 and (.[0] | test("uint32_t")))
        and (.text | contains("4294967296 narrowed to 0") and contains("brink replay brink-out/findings/room-narrow"))
        and any(.never[]; contains("never runs"))'
    # Without colour, each state is told by its sign, and by its words to a screen reader.
    file_holds seen.json '(.legend | length == (unique | length)) and (.sides | map(.state) | unique) ==
        ["declined", "failed", "passed"] and (.sides | map(.sign) | unique | length == 3) and
        any(.sides[]; .name | test("^from 2\\^32: declined"))'
}

test_users_text_stays_text() {
    make_hostile_targets
    expect 1 fuzz "$hostile/rooms.c" --cases 100 --seed 1
    expect 2 report brink-out "$hostile/missing" --out merged
    shows merged 360 light
    file_holds seen.json 'all(.faults, .never, [.text]; any(contains("<img src=x onerror=alert(1)> ]]> &amp; |x|")))'
    file_holds seen.json '.text | contains("</script></style>") and contains("\\x1b[31m")'
}

run_tests "$@"
