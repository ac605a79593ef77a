#!/usr/bin/env bash
# Stand-ins for GitHub Actions and GitLab CI, which run one job of a template as the file spells it: its conditions,
# variables, commands, caches and uploads. Each job starts from a fresh copy of ./project, and only ./caches lasts.
# What it published is left in ./published, and it prints "skipped" if the event does not start it.

# Both services' conditions are made of ==, !=, &&, || and brackets, and give the value that decided them.
# shellcheck disable=SC2016 # jq expands these
expressions='
    def truthy: . != null and . != false and . != "";
    def evaluate($context):
        def operand:
            if test("^[\u0027\"]") then .[1:-1]
            elif . == "true" or . == "always()" then true
            elif . == "false" then false
            else (ltrimstr("$") / ".") as $path | $context | getpath($path) // "" end;
        def comparison:
            if test(" [=!]= ") then (. / " ") as [$a, $sign, $b] | (($a | operand) == ($b | operand)) == ($sign == "==")
            else operand end;
        def first_true: first(.[] | select(truthy)) // false;
        if test("\\([^()]+\\)") then sub("\\((?<inner>[^()]+)\\)"; .inner | evaluate($context) | truthy | tostring)
            | evaluate($context)
        else . / " || " | map(. / " && " | map(comparison) | if all(truthy) then last else false end) | first_true
        end;
    def expand($context): walk(if type == "string" then
        gsub("\\$\\{\\{ (?<inner>.*?) \\}\\}"; .inner | evaluate($context) | tostring) else . end);
    def exports: to_entries[] | "export \(.key)=\(.value // "" | tostring | @sh)";'

# Its path never changes, as on a hosted runner.
workspace=${scratch:?}/workspace

start_job() {
    place=$PWD
    rm -rf "$workspace" published
    mkdir -p caches published
    cp -r project "$workspace"
}

# pack ARCHIVE PATH...
pack() {
    tar --create --file "$1" --ignore-failed-read --warning=no-failed-read "${@:2}"
}

# gitlab JOB SOURCE: SOURCE is push or schedule.
gitlab() (
    local job status=0 entry paths
    start_job
    cd "$workspace" || exit
    job=$(yq --arg job "brink-$1" '.[.[$job].extends] * .[$job]' .gitlab-ci.yml)
    if ! CI_PIPELINE_SOURCE=$2 jq -e "$expressions"'.rules // [{if: "true"}] | any(.if | evaluate(env) | truthy)' \
        <<<"$job" >/dev/null; then
        echo skipped
        exit
    fi
    eval "$(jq -r "$expressions .variables | exports" <<<"$job")"
    job=${job//\$BRINK_JOB/$BRINK_JOB}
    for entry in $(jq -r '[.cache] | flatten[].key' <<<"$job"); do
        [[ ! -f $place/caches/$entry ]] || tar --extract --file "$place/caches/$entry"
    done
    bash -eo pipefail -c "$(jq -r '.before_script[], .script[]' <<<"$job")" || status=$?

    # shellcheck disable=SC2016 # jq expands it
    local when='select(.when == "always" or $status == 0)'
    while read -r -a paths; do
        pack "$place/caches/${paths[0]}" "${paths[@]:1}"
    done < <(jq -r --argjson status "$status" \
        "[.cache] | flatten[] | select(.policy != \"pull\") | $when | [.key] + .paths | join(\" \")" <<<"$job")
    while read -r entry junit; do
        [[ ! -d $entry ]] || cp -r "$entry" "$place/published/artifact"
        [[ ! -f $junit ]] || cp "$junit" "$place/published/junit.xml"
    done < <(jq -r --argjson status "$status" ".artifacts | $when | .paths[0] + \" \" + .reports.junit" <<<"$job")
    exit "$status"
)

# github_cache save|restore: a cache is known by its key and its paths, and is never written twice.
github_cache() {
    local exact=${with[key]//\//:} prefix=${with[restore-keys]:-${with[key]}} paths folder latest
    mapfile -t paths <<<"${with[path]%$'\n'}"
    folder=$place/caches/$(cksum <<<"${paths[*]}")
    mkdir -p "$folder"
    if [[ $1 == save ]]; then
        [[ -e $folder/$exact ]] || pack "$folder/$exact" "${paths[@]}"
        return
    fi
    echo "cache-primary-key=${with[key]}" >>"$GITHUB_OUTPUT"
    [[ ! -f $folder/$exact ]] || echo "cache-hit=true" >>"$GITHUB_OUTPUT"
    latest=$(compgen -G "$folder/${prefix//\//:}*" | sort | tail -n 1) || return 0
    tar --extract --file "$latest"
}

github_action() {
    local name
    export GITHUB_ACTION_PATH=$PWD/$uses
    context+=$(yq -r '.inputs | to_entries[] | "\ninputs.\(.key)=\(.value.default // "")"' "$uses/action.yml")
    for name in "${!with[@]}"; do
        context+=$'\n'"inputs.$name=${with[$name]}"
    done
    github_steps "$(yq -c '.runs.steps[]' "$uses/action.yml")"
}

# Carries out the step that `uses`, `with` and `run` describe.
github_step() (
    case $uses in
    "") bash -eo pipefail -c "$run" ;;
    ./*) github_action ;;
    actions/checkout@*) ;;
    actions/cache/save@*) github_cache save ;;
    actions/cache/restore@*) github_cache restore ;;
    actions/upload-artifact@*) cp -r "${with[path]}" "$place/published/artifact" ;;
    github/codeql-action/upload-sarif@*) cp "${with[sarif_file]}" "$place/published/brink.sarif" ;;
    *) fail "no stand-in for $uses" ;;
    esac
)

# github_evaluate FILTER [JQ OPTION...]: `context` holds lines such as github.job=gate, and the filter gets them as $context.
github_evaluate() {
    # shellcheck disable=SC2016 # jq expands these
    jq -r --arg lines "$context" "${@:2}" "$expressions"'
        (reduce ($lines | capture("(?<path>.*?)=(?<text>.*)"; "g")) as $line ({}; setpath($line.path / "."; $line.text)))
        as $context | '"$1"
}

# github_steps STEPS: after a failure, only the steps that say always() run.
github_steps() {
    local status=0 steps step described id due uses run outcome
    local -A with
    local -x GITHUB_OUTPUT=$place/output
    mapfile -t steps <<<"$1"
    for step in "${steps[@]}"; do
        # shellcheck disable=SC2016 # jq expands these
        described=$(github_evaluate 'expand($context) | @sh "id=\(.id // "") uses=\(.uses // "")",
            "due=\(.if // "true" | ($status == 0 or contains("always()")) and (evaluate($context) | truthy))",
            @sh "run=\([(.env // {} | exports), .run] | join("\n"))",
            "with=(\(.with // {} | to_entries | map(@sh "[\(.key)]=\(.value)") | join(" ")))"' \
            --argjson status "$status" <<<"$step") || fail "cannot read the step $step"
        eval "$described"
        : >"$GITHUB_OUTPUT"
        outcome=skipped
        if [[ $due == true ]]; then
            outcome=success
            github_step || status=$? outcome=failure
        fi
        context+=$'\n'"steps.$id.outcome=$outcome"$'\n'$(sed "s/^/steps.$id.outputs./" "$GITHUB_OUTPUT")
    done
    return "$status"
}

# github JOB EVENT: EVENT is push or schedule.
github() (
    local job context
    start_job
    cd "$workspace" || exit
    export GITHUB_STEP_SUMMARY=$place/published/summary.md
    printf -v context '%s\n' "github.job=$1" "github.event_name=$2" "github.run_id=$(date +%s%N)" \
        github.run_attempt=1 "vars.BRINK_GPU=${BRINK_GPU:-}"
    job=$(yq "{env} * .jobs.$1" .github/workflows/brink.yml)
    # shellcheck disable=SC2016 # jq expands it
    eval "$(github_evaluate 'if .if | evaluate($context) | truthy then .env | expand($context) | exports
        else "echo skipped; exit" end' <<<"$job")"
    github_steps "$(jq -c '.steps[]' <<<"$job")"
)
