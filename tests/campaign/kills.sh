#!/usr/bin/env bash
# Killed at any moment, or out of disk, a campaign keeps each finding that it announced, leaves no half-written
# file and no process, and resumes. KILLS sets the number of kills, and SEED their moments.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"
targets=("$BRINK_ROOT"/tests/cli/targets.hip:copy/{narrow,faults,exits,correct})
RANDOM=${SEED:-1}

# Every process of a run inherits this, whatever group or session it moves to.
mark=BRINK_TEST_MARK=$scratch

marked_processes() {
    grep -lsxzF -- "$mark" /proc/[0-9]*/environ || true
}

start() {
    set -m
    env "$mark" "$BRINK" "$@" >"$out" 2>"$err" &
    started=$!
    set +m
}

# The kernel passes a death down one generation at a time.
no_process_is_left() {
    for _ in {1..100}; do
        [[ $(marked_processes) ]] || return 0
        sleep 0.05
    done
    local left described
    mapfile -t left < <(marked_processes | cut -d/ -f3)
    described=$(ps -o pid,stat,comm -p "${left[*]}" || true)
    kill -KILL "${left[@]}"
    fail "processes are left: $described"
}

# Adds the folders that the last run announced to the file `announced`. A kill may cut its last line short.
note_findings() {
    jq --raw-input --raw-output 'fromjson? | select(.type == "finding").directory // empty' "$out" >>announced
}

folder_is_whole() {
    local folder=$1 directory name strays
    touch announced
    while read -r directory; do
        [[ -d $directory ]] || fail "$directory was announced, and is gone"
    done < <(sort -u announced)
    [[ -d $folder ]] || return 0
    for directory in "$folder"/findings/*/; do
        [[ -d $directory ]] || continue
        for name in failing.case report.md finding.json; do
            [[ -s $directory$name && $(tail -c 1 "$directory$name") == '' ]] || fail "$directory$name is not whole"
        done
    done
    strays=$(find "$folder" -path '*/corpus/*' -type f -exec sha1sum {} + | grep -Ev '^([0-9a-f]{40}) .*/\1$' || true)
    [[ ! $strays ]] || fail "these do not hold what their names say: $strays"
    find "$folder" -name '.?*' -prune -o \( -name '*.json' -o -name '*.sarif' \) -exec jq --exit-status type {} + \
        >/dev/null || fail "a JSON file is not whole"
    strays=$(find "$folder" \( -name '.?*' -o -path '*/corpus' -o -path '*/findings/*' \) -prune -o -type f -printf '%P\n' |
        grep -Evx '(boundaries/.*|results|results\.earlier|schedule)\.json|reports/(junit\.xml|brink\.sarif|summary\.md|index\.html)' || true)
    [[ ! $strays ]] || fail "stray files: $strays"
}

# A further run proves each announced finding again, and clears all staging away.
resumes() {
    local folder=$1 hidden
    expect 1 fuzz "${targets[@]}" --cases 20 --out "$folder" --json
    holds "\$announced | split(\"\\n\") - [\"\"] - (\$lines | findings | map(.directory)) == []" \
        --rawfile announced announced --slurpfile lines "$out"
    folder_is_whole "$folder"
    hidden=$(find "$folder" -name '.?*' ! -name .lock)
    [[ ! $hidden ]] || fail "staging is left: $hidden"
}

# The supervisor alone and its whole group take turns, as do the engines. Some runs start from nothing.
test_kills_at_random_moments() {
    local round engines=(libfuzzer libfuzzer afl) announcements=0
    expect 0 build "${targets[0]}"
    for ((round = 0; round < ${KILLS:-8}; round++)); do
        start fuzz "${targets[@]}" --time 3s --jobs 2 --engine "${engines[round % 3]}" --json
        sleep "$(printf '0.%03d' $((RANDOM % (round % 4 < 2 ? 1000 : 200))))"
        kill -KILL -- "$((round % 2 ? -started : started))" || fail "the run ended before its kill"
        wait "$started" 2>/dev/null || true
        no_process_is_left
        note_findings
        folder_is_whole brink-out
        if ((round % 4 == 3)); then
            resumes brink-out
            announcements=$((announcements + $(wc -l <announced)))
            rm -r brink-out announced
        fi
    done
    echo "$round kills, after $announcements announcements"
}

test_a_kill_after_an_announcement() {
    start fuzz "${targets[@]}" --time 1h --json
    timeout 100 grep -qm1 '"finding"' <(tail --pid "$started" -s 0.01 -n +1 -f "$out") || true
    kill -KILL "$started"
    wait "$started" 2>/dev/null || true
    note_findings
    [[ -s announced ]] || fail "nothing was announced"
    no_process_is_left
    folder_is_whole brink-out
    resumes brink-out
}

# The compiler reads a pipe that nobody writes, so it would never end by itself. The flag makes it a
# grandchild, as a linker is.
test_a_kill_ends_the_compilers() {
    mkfifo added.h
    cp "$BRINK_ROOT"/tests/cli/{host.c,copy.h} .
    start fuzz host.c -- -fno-integrated-cc1
    for _ in {1..400}; do
        marked_processes | sed 's/environ/cmdline/' | xargs grep -sqxz -- -cc1 && break
        sleep 0.05
    done
    kill -KILL "$started" || fail "the build did not wait"
    wait "$started" 2>/dev/null || true
    no_process_is_left
}

# Needs no privilege: past the limit, a write fails as it does on a full disk. Output goes through pipes.
test_writes_that_fail() {
    local kibibytes status
    expect 0 build "${targets[0]}"
    for kibibytes in 0 1 4 8 16; do
        status=0
        { (ulimit -f "$kibibytes" && exec env "$mark" "$BRINK" fuzz "${targets[@]}" --cases 300 --json) 2>&3 |
            cat >"$out"; } 3>&1 | cat >"$err" || status=$?
        [[ $status == 2 ]] || fail "with files of $kibibytes KiB, brink exited $status"
        says 'make room'
        no_process_is_left
        note_findings
        folder_is_whole brink-out
    done
    resumes brink-out
}

# Runs in a mount namespace of its own. The disk fills up while the first target runs, before any finding.
on_a_small_disk() {
    mkdir disk
    mount -t tmpfs -o size=3m brink disk
    mkfifo gate
    start fuzz "$BRINK_ROOT/tests/campaign/gated.c:copy/gated" --time 1h --out disk/out --json
    exec 3>gate
    cat /dev/zero >disk/filler 2>/dev/null || true
    exec 3>&-
    local status=0
    wait "$started" || status=$?
    [[ $status == 2 ]] || fail "on a full disk, brink exited $status"
    says 'room'
    holds 'findings | length == 1 and .[0].directory != null'
    no_process_is_left
    note_findings
    folder_is_whole disk/out
    rm disk/filler
    expect 1 replay disk/out/findings
    rm announced

    local free
    for free in 0 16 64 128 256 1100; do
        rm -rf disk/* announced
        head -c $((3072 - free))K /dev/zero >disk/filler
        expect 2 fuzz "${targets[@]}" --time 1m --jobs 2 --out disk/out --json
        says 'room'
        note_findings
        folder_is_whole disk/out
        rm disk/filler
        resumes disk/out
    done
    umount disk
}

test_a_full_disk() {
    if ! unshare --map-root-user --mount mount -t tmpfs brink "$PWD" 2>/dev/null; then
        echo "skipped: this machine allows no mount namespace"
        return
    fi
    unshare --map-root-user --mount bash "$BRINK_ROOT/tests/campaign/kills.sh" on_a_small_disk
}

run_tests "$@"
