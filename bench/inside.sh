#!/bin/bash
# How true the rows of loops and parallel regions are, and what they cost.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

printf 'three_loops inside\nsweep\n' >parts.sel

for level in "-O0 few" -O3; do
    read -r flag argument <<<"$level"
    heading "Three loops of 70, 20 and 10% at $flag"
    build loops plain "$flag"
    build loops parts "$flag"
    read -r plain probed < <(./race -c 5 "./loops.plain $argument" "./loops.parts $argument")
    target "times plain" "$probed / $plain" '<=' 1.05
    planted=(70 20 10)
    while read -r share; do
        target "points off ${planted[0]}%" "sqrt(($share - ${planted[0]}) ^ 2)" '<=' 3
        planted=("${planted[@]:1}")
    done < <(query profiles '.functions | sort_by(.line) | map(.running_ns) | .[1:][] * 100 / .[0]')
    rm -r profiles
done

heading "A parallel region of 10 microseconds, with an imbalance of 50%"
build regions plain -fopenmp
build regions parts -fopenmp
read -r plain probed < <(./race 9 ./regions.plain ./regions.parts)
target "times plain" "$probed / $plain" '<=' 1.05
figure "imbalance" "$(query profiles '.functions[].team.imbalance // empty') * 100" %
