#!/bin/bash
# Times each format against the table, on a forged profile of 1,000 functions.
#
#     bench/formats.sh [CALL_PATHS [ROUNDS]]
#     bench/formats.sh PROFILE [ROUNDS]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
selprof=${BUILD:-$root/build}/bin/selprof
profile=${1:-1000000}
rounds=${2:-5}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cc -O2 "$root/bench/race.c" -o "$scratch/race"
if [[ ! -e $profile ]]; then
    cc -O2 -I"$root" "$root/testsuite/selprof.cli/forge.c" -o "$scratch/forge"
    "$scratch/forge" wide "$scratch/wide.selprof" "$profile"
    profile=$scratch/wide.selprof
fi

formats=(table tree callers json csv callgrind folded dot html pprof)
if "$selprof" report "$profile" --format trace &>/dev/null; then
    formats+=(trace)
fi
commands=("${formats[@]/#/$selprof report $profile --format }")
# Some formats repeat the run's notes on standard error in every round.
read -ra times < <("$scratch/race" "$rounds" "${commands[@]}" 2> >(sort -u >&2))

printf '%-10s %9s %9s\n' format ms 'to table'
for index in "${!formats[@]}"; do
    echo "${formats[index]} ${times[index]} ${times[0]}"
done | awk '{ printf "%-10s %9.1f %8.2fx\n", $1, $2, $2 / $3 }'
