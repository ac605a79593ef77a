#!/usr/bin/env bash
# brink corpus: merging, pruning and promoting lose nothing.
# shellcheck source=tests/cli/expect.sh
source "$BRINK_ROOT/tests/cli/expect.sh"

file=$BRINK_ROOT/tests/known/unblamed.c

# cases FOLDER...: the distinct cases of the corpus entries there.
cases() {
    find "$@" -type f -regextype egrep -regex '.*/[0-9a-f]{40}' -exec cat {} + | sort -u
}

snapshot() {
    find "$@" -type f ! -name .lock -exec sha1sum {} + | sort
}

test_merge_campaigns() {
    expect 1 fuzz "$file" --cases 500 --seed 1 --out one -- -DLONG_LEFT
    expect 1 fuzz "$file" --cases 500 --seed 2 --out two -- -DABORTS
    echo secret >secret
    ln -s "$PWD/secret" "$(echo two/findings/*)/link"
    local before
    before=$(snapshot one two)
    expect 0 corpus merge one two --out all --json
    holds ".[0] | .findings == 2 and .cases == $(cases one two | wc -l) and .cases > 3"
    [[ $(cases all) == "$(cases one two)" && $(snapshot one two) == "$before" ]] || fail "cases differ"
    diff -r one/findings/* all/findings/"$(ls one/findings)"
    ! grep -Rq secret all || fail "a link was followed"
    expect 0 corpus merge two one all --out all --json
    holds '.[0] | .findings == 0 and .cases == 0'
    expect 1 replay all --json
    holds 'findings | length == 2'
}

test_merge_case_files() {
    printf '# Mine.\nCOUNT = 5\ncount=5\ncount=6\nop=slice\n' >mine.case
    expect 0 corpus merge mine.case --target "$file" --out all
    [[ $(cases all/corpus/copy-host | wc -l) == 2 ]] || fail "not two cases"
    expect 0 corpus merge all/corpus/copy-host --out plain
    [[ $(cases plain) == "$(cases all)" ]] || fail "cases differ"
    refuses 'say with --target' corpus merge plain --out all
}

test_a_bad_merge_writes_nothing() {
    echo 'op=slice shape=3' >good.case
    echo 'op=slice shpae=3' >bad.case
    refuses 'bad.case:1: ' corpus merge good.case bad.case --out all
    refuses 'missing: cannot open' corpus merge good.case missing --out all
    refuses 'usage' corpus merge good.case
    refuses 'unknown action' corpus marge good.case --out all
    [[ ! -e all ]] || fail "something was written"
}

test_prune() {
    local corpus=all/corpus/copy-host edited findings
    expect 1 fuzz "$file" --cases 300 --seed 1 --out all -- -DLONG_LEFT
    printf '%s\n' 'path='{left,middle,right}' count='{3..40} 'path=left count=80'{0,1} >many.case
    expect 0 corpus merge many.case --target "$file" --out all
    cp many.case $corpus/mine.case
    edited=$(grep -l 'path=middle count=39 ' $corpus/[0-9a-f]*)
    echo '# Keep this.' >>"$edited"
    findings=$(snapshot all/findings)

    local before
    before=$(snapshot all)
    expect 3 corpus prune "$file" --out all -- -DALWAYS
    refuses 'no corpus' corpus prune rotating_buffer --out all
    [[ $(snapshot all) == "$before" ]] || fail "a refused run removed something"

    expect 0 corpus prune "$file" --out all --json -- -DLONG_LEFT
    holds '.[0] | .removed > 90 and .kept >= 5 and .failing == 2'
    [[ -f $corpus/mine.case && -f $edited && $(snapshot all/findings) == "$findings" ]] || fail "a file is lost"
    local kept
    for kept in path={left,middle,right} count={800,801,3}; do
        [[ $(cases all) == *"$kept "* ]] || fail "no case has $kept"
    done
    expect 0 corpus prune "$file" --out $corpus --json -- -DLONG_LEFT
    holds '.[0].removed == 0'
}

test_promote() {
    mkdir project
    cp "$file" "$BRINK_ROOT/tests/known/operator.h" project
    cd project
    expect 1 fuzz unblamed.c --cases 500 --seed 1 -- -DLONG_LEFT
    expect 0 corpus promote brink-out --out tests/cases --name long --comment $'Why.\nbrink-device: none'
    grep -q '^# Caught wrong-value' tests/cases/long.case || fail "it does not say what it caught"
    ! grep -qF "$PWD" tests/cases/long.case || fail "it names this checkout"
    expect 0 corpus promote brink-out/findings/* --out tests/cases --name long.case
    says 'has the case already'
    echo 'op=slice shape=3' >other.case
    expect 0 corpus promote other.case --out tests/cases --name long
    says 'long-2.case'
    refuses 'holds no finding' corpus promote brink-out/corpus --out tests/cases
    refuses '--name' corpus promote other.case --out tests/cases --name ../up
    cd ..
    mv project moved
    expect 1 replay moved/tests/cases/long.case
    sed -i 's/count > 700;/false;/' moved/unblamed.c
    expect 0 replay moved/tests/cases/long.case
}

test_merge_takes_a_case_under_a_users_own_name() {
    mkdir -p one/corpus/copy-host
    echo 'op=copy count=7' >one/corpus/copy-host/mine
    expect 0 corpus merge one --out all
    [[ $(cases all) == 'op=copy count=7' ]] || fail "the case was left behind"
}

run_tests "$@"
