#!/usr/bin/env bash
# Compares brink's search with three baselines on the zoo of planted bugs, and prints Markdown tables.
# docs/benchmark.md has the method. A run that is stopped goes on where it was.
set -euo pipefail

usage() {
    cat <<'TEXT'
usage: bench/zoo.sh [OPTION...]
  --searchers LIST  of brink, libfuzzer, hypothesis and fixed, with commas between (all)
  --bugs LIST       names or batches from the manifest, with commas between (all)
  --seeds N|A-B     the first N seeds, or those from A to B (10)
  --jobs N          runs at once, each on a core of its own (1)
  --results DIR     where each run's row is kept (build/zoo-results)
  --again           run again what has a row already
  --table           run nothing: print the rows that there are
  --seconds N       a baseline's limit; brink's is six times that (10)
  --cases N         a limit in cases too, for every searcher
  --manifest FILE   the bugs (tests/zoo/zoo.tsv)
  --build DIR       use the programs that are in DIR, and build none
TEXT
}

die() {
    echo "zoo.sh: $*" >&2
    exit 2
}

root=$(realpath "$(dirname "$0")/..")
searchers=brink,libfuzzer,hypothesis,fixed bugs='' seeds=10 jobs=1 seconds=10 cases='' again='' table='' build=''
results=$root/build/zoo-results manifest=$root/tests/zoo/zoo.tsv
while (($#)); do
    case $1 in
    --again | --table) declare "${1#--}=yes" ;;
    --searchers | --bugs | --seeds | --jobs | --results | --seconds | --cases | --manifest | --build)
        [[ -n ${2:-} ]] || die "$1 needs a value"
        declare "${1#--}=$2"
        shift
        ;;
    --help | -h) usage && exit ;;
    *) die "unknown option '$1': --help lists them" ;;
    esac
    shift
done

number='[1-9][0-9]{0,8}'
for option in jobs seconds ${cases:+cases}; do
    [[ ${!option} =~ ^$number$ ]] || die "--$option takes a positive whole number, not '${!option}'"
done
[[ $seeds =~ ^(($number)-)?($number)$ ]] || die "--seeds takes a count or a range such as 3-5, not '$seeds'"
first_seed=${BASH_REMATCH[2]:-1} last_seed=${BASH_REMATCH[3]}
((first_seed <= last_seed)) || die "--seeds $seeds is empty"
IFS=', ' read -r -a chosen_searchers <<<"$searchers"
for searcher in "${chosen_searchers[@]}"; do
    [[ $searcher =~ ^(brink|libfuzzer|hypothesis|fixed)$ ]] || die "unknown searcher '$searcher': --help lists them"
done
[[ -f $manifest ]] || die "there is no manifest $manifest"
manifest=$(realpath "$manifest") results=$(realpath --canonicalize-missing "$results")

names=()
declare -A class_of batch_of target_of matched
while IFS=$'\t' read -r name class batch _ target _ || [[ -n $name ]]; do
    [[ -n $name && $name != '#'* ]] || continue
    [[ $name =~ ^[[:alnum:]_-]+$ && $class =~ ^[0-9]+$ && -n $target && -z ${target_of[$name]:-} ]] ||
        die "$manifest: the line of '$name' needs a name of its own, a class, a batch, a trait and a target"
    class_of[$name]=$class batch_of[$name]=$batch target_of[$name]=${manifest%/*}/$target
    matched[$name]=yes matched[$batch]=yes
    if [[ -z $bugs || ,${bugs// /,}, == *,"$name",* || ,${bugs// /,}, == *,"$batch",* ]]; then
        names+=("$name")
    fi
done <"$manifest"
IFS=', ' read -r -a wanted <<<"$bugs"
for name in "${wanted[@]}"; do
    [[ -n $name && -n ${matched[$name]:-} ]] || die "$manifest has no bug or batch '$name'"
done
((${#names[@]})) || die "$manifest lists no bug"

# run_brink TARGET SEED: as a user runs it. Only a finding that brink went on to prove is printed, and so counted.
run_brink() {
    local limit=$((6 * seconds)) out status=0
    out=$(mktemp -d "$scratch/campaign.XXXXXX")
    "$build/brink" fuzz "$1" --first --seed "$2" --jobs 1 --time "${limit}s" ${cases:+--cases "$cases"} \
        --out "$out/out" --json >"$out/lines" 2>"$out/log" || status=$?
    if ((status > 1)); then
        tail -n 3 "$out/log" >&2
        return 1
    fi
    jq --slurp --argjson limit "$limit" '
        (map(select(.type == "finding"))[0] | values
         | {found: true, kind, case} + (.first_seen // error("the finding has no first_seen")))
        // (map(select(.type == "summary"))[0] | {found: false, cases, seconds: $limit})' "$out/lines" &&
        rm -rf "$out"
}

# run_one SEARCHER BUG SEED ROW: a row appears whole or not at all.
run_one() {
    local outcome part=$4.$BASHPID
    if [[ $1 == brink ]]; then
        outcome=$(run_brink "${target_of[$2]}" "$3") || return
    else
        outcome=$("$build/zoo_baseline" "$1" "${target_of[$2]}" "$3" "$seconds" "${cases:-$((1 << 62))}") || return
    fi
    jq --compact-output --arg searcher "$1" --arg bug "$2" --argjson seed "$3" --argjson class "$((10#${class_of[$2]}))" \
        --arg batch "${batch_of[$2]}" '{$searcher, $bug, $seed, $class, $batch} + .' <<<"$outcome" >"$part" &&
        mv "$part" "$4"
}

# work CORE: takes the runs that no other job has taken. Making a folder is what claims one.
work() {
    taskset --cpu-list --pid "$1" "$BASHPID" >/dev/null
    local position searcher bug seed row
    for position in "${!pending[@]}"; do
        mkdir "$scratch/$position" 2>/dev/null || continue
        read -r searcher bug seed row <<<"${pending[position]}"
        [[ ! -t 2 ]] || printf '\r\e[K%s' "$((position + 1)) of ${#pending[@]}: $searcher, $bug, seed $seed" >&2
        if ! run_one "$searcher" "$bug" "$seed" "$row"; then
            echo "zoo.sh: $searcher could not be run on $bug with seed $seed" >&2
            touch "$scratch/failed"
        fi
    done
}

run_pending() {
    if [[ -z $build ]]; then
        "$root/ci/build.sh" brink zoo_baseline >&2
    fi
    build=$(realpath "${build:-$root/build}")
    [[ -x $build/brink && -x $build/zoo_baseline ]] || die "$build lacks brink or zoo_baseline: build them"
    local cores=() ranges range files name job
    IFS=, read -r -a ranges < <(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status)
    for range in "${ranges[@]}"; do
        mapfile -t -O "${#cores[@]}" cores < <(seq "${range%-*}" "${range#*-}")
    done
    ((jobs <= ${#cores[@]})) || die "--jobs $jobs needs a core each, and there are ${#cores[@]}"
    mapfile -t files < <(for name in "${names[@]}"; do echo "${target_of[$name]%:*}"; done | sort -u)
    "$build/brink" build "${files[@]}" >/dev/null
    cd "$root"
    # Each job is a process group, so that all that it started can be ended with it.
    set -m
    for ((job = 1; job <= jobs; job++)); do
        work "${cores[-job]}" </dev/null &
        groups+=("-$!")
    done
    set +m
    wait
    groups=()
    [[ ! -t 2 ]] || printf '\r\e[K' >&2
}

groups=()
scratch=$(mktemp -d)
trap '((${#groups[@]} == 0)) || kill -- "${groups[@]}" 2>/dev/null; wait; rm -rf "$scratch"' EXIT

limits="$seconds s${cases:+ or $cases cases}"
mkdir -p "$results"
[[ -f $results/limits || -n $table ]] || echo "$limits" >"$results/limits"
[[ -n $table || $(<"$results/limits") == "$limits" ]] ||
    die "the rows in $results had a limit of $(<"$results/limits"), not $limits: give --results another folder"

rows=() pending=()
for ((seed = first_seed; seed <= last_seed; seed++)); do
    for name in "${names[@]}"; do
        for searcher in "${chosen_searchers[@]}"; do
            rows+=("$results/$searcher.$name.$seed.json")
            [[ -f ${rows[-1]} && -z $again ]] || pending+=("$searcher $name $seed ${rows[-1]}")
        done
    done
done
if [[ -z $table ]]; then
    kept=$((${#rows[@]} - ${#pending[@]}))
    ((kept == 0)) || echo "zoo.sh: $kept of ${#rows[@]} rows are from earlier runs; --again measures them anew" >&2
    ((${#pending[@]} == 0)) || run_pending
fi

present=()
for row in "${rows[@]}"; do
    [[ ! -f $row ]] || present+=("$row")
done
((${#present[@]})) || die "$results has none of these rows"
echo "CPU: $(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo), one core a run. Seeds $first_seed to $last_seed;" \
    "${#present[@]} of ${#rows[@]} runs. A baseline's limit is $(<"$results/limits")."
printf '%s\0' "${present[@]}" | xargs -0 cat | jq --slurp --raw-output --from-file "$root/bench/zoo/table.jq"
[[ ! -e $scratch/failed ]] || die "some runs failed, and have no new row"
