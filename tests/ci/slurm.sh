#!/usr/bin/env bash
# ci/slurm on a real Slurm of one node: the merged report holds each finding once, however the shards end.
# It needs root, slurm-wlm, munge and iproute2. The daemons run in namespaces of their own, with no network but
# loopback, and end with this script.
if [[ $$ != 1 ]]; then
    exec unshare --net --uts --pid --mount-proc --fork --kill-child bash "$0" "$@"
fi
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"

export SLURM_CONF=$scratch/slurm.conf BRINK_PROGRAM=$BRINK
target=segmented_reduce/rocprim
folder='100% of a campaign'

# eventually WHAT COMMAND...
eventually() {
    local deadline=$((SECONDS + 300))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "$1 did not happen: $(tail -n 5 "$scratch"/*.log)"
        sleep 0.3
    done
}

is_idle() {
    [[ $(sinfo --noheader --format %T) == idle ]]
}

start_slurm() {
    hostname localhost
    ip link set lo up
    # Slurm asks only for the kinds of address that the machine has, and 127.0.0.1 does not count as one.
    ip address add 127.0.0.2/8 dev lo
    mkdir "$scratch"/{state,spool}
    mungekey --create --keyfile "$scratch/munge.key"
    munged --force --key-file "$scratch/munge.key" --socket "$scratch/munge" --pid-file "$scratch/munge.pid" \
        --log-file "$scratch/munge.log" --seed-file "$scratch/munge.seed"
    cat >"$SLURM_CONF" <<TEXT
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$scratch/munge
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
SlurmctldLogFile=$scratch/slurmctld.log
SlurmdLogFile=$scratch/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=localhost Default=YES
TEXT
    slurmctld
    slurmd
    eventually "the node's start" is_idle
}

# submit STATUS ARGUMENT...: sets `array`.
submit() {
    BRINK=$BRINK_ROOT/ci/slurm/submit.sh expect "$@"
    array=$(sed -n 's/^shards: job //p' "$out")
}

is_queue_empty() {
    [[ -z $(squeue --noheader) ]]
}

has_finding() {
    jq --exit-status '.findings != []' "$folder/shards/shard-$1/results.json" &>/dev/null
}

is_pending() {
    [[ $(squeue --noheader --jobs "$1" --format %T) == PENDING ]]
}

merged() {
    jq --exit-status "${@:2}" "$1" "$folder/results.json" >/dev/null ||
        fail "does not hold of the merge: $1 $(tail -n 5 "$folder"/logs/*)"
}

# Some finding is in several shards, and the record and the reports hold every one just once.
holds_each_finding_once() {
    local all names
    all=$(jq --slurp '[.[].findings[].name] | sort' "$folder"/shards/*/results.json)
    # shellcheck disable=SC2016 # jq expands it
    merged '([.findings[].name] | sort) == ($all | unique) and ($all | length > (unique | length))' --argjson all "$all"
    names=$(jq -r 'unique[]' <<<"$all")
    [[ $(jq -r '[.runs[].results[].partialFingerprints["brinkFinding/v1"]] | sort[]' \
        "$folder/reports/brink.sarif") == "$names" ]] || fail "SARIF differs from the record"
    [[ $(grep -c '<failure' "$folder/reports/junit.xml") == $(wc -l <<<"$names") ]] || fail "JUnit differs"
    [[ $(LC_ALL=C ls "$folder/findings") == "$names" ]] || fail "the folders differ from the record"
    echo "  the shards' $(jq length <<<"$all") findings are $(wc -l <<<"$names") in the merge"
}

test_shards_with_findings_merge() {
    submit 1 3 "$folder" --wait -- "$target" --time 5s
    merged '.status == 1 and ([.runs[].shard.index] | sort) == [1, 2, 3] and .unmet == []'
    holds_each_finding_once

    # The next submission starts from those findings, and one of its shards never starts.
    local before
    before=$(jq '[.findings[].name]' "$folder/results.json")
    submit 0 2 "$folder" --hold -- "$target" --cases 1
    local first=$array
    [[ ! -e $folder/results.json && ! -e $folder/reports ]] || fail "the old reports are still there"
    submit 2 2 "$folder" -- "$target"
    says 'is in use'
    scancel "${first}_2"
    scontrol release "$(squeue --noheader --format %F | sort -u | paste -sd ,)"
    eventually "the merge" is_queue_empty
    # shellcheck disable=SC2016 # jq expands it
    merged '$before - [.findings[].name] == [] and (.unmet[0] | test("only 1 of 2"))' --argjson before "$before"
}

# Shard 1 is killed, 2 is requeued, and 3 nears its time limit, as 2 then does. Beside them, a campaign that is given
# no warning runs into its limit.
test_shards_that_end_badly_merge() {
    submit 0 1 unwarned --time 1 --signal B:CONT@1 -- "$target" --time 1h
    submit 0 3 "$folder" -- "$target" --time 1h
    local shard
    for shard in 1 2 3; do
        eventually "a finding in shard $shard" has_finding "$shard"
    done
    kill -KILL "$(pgrep --oldest --full -- "--shard 1/3")"
    scontrol requeue "${array}_2"
    scontrol update JobId="${array}_3" TimeLimit=1
    eventually "the requeue" is_pending "${array}_2"
    scontrol update JobId="${array}_2" StartTime=now TimeLimit=1
    eventually "the merge" is_queue_empty
    [[ -f $folder/shards/shard-2/results.earlier.json ]] || fail "the requeued shard did not run again"
    merged '.status == 1 and (.runs | sort_by(.shard.index) | map(.state)) == ["unfinished", "interrupted", "interrupted"]'
    holds_each_finding_once

    grep -q 'DUE TO TIME LIMIT' unwarned/logs/*-1.log || fail "the shard did not time out"
    folder=unwarned merged '.status == 1 and all(.findings[]; .kind != "crash")'
}

test_green_means_that_every_shard_ran() {
    local small=("$target" --where 'shape<=1000 segments<=100' --cases 100)
    submit 0 2 "$folder" --wait -- "${small[@]}"
    merged '.status == 0'
    submit 2 2 "$folder" --wait -- no_such_target
    merged '.status == 2'
    submit 2 2 "$folder" --partition none -- "${small[@]}"
    says 'was not submitted'
}

expect 0 build "$target"
start_slurm
run_tests "$@"
