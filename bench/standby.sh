#!/bin/bash
# Standby probes: asleep, switched on, and in a survey.
#
#     bench/standby.sh [PROGRAM...]
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

# With a store in it, the function's entry and exit cannot share a patch point.
for variant in plain time; do
    build tiny $variant -DWITH_STORE
done
build tiny standby -DWITH_STORE
"$compiler" -O2 -pthread -DWITH_STORE -DREAD_CLOCK "$bench/programs/tiny.c" -o tiny.clock
"$compiler" -O2 -pthread -pie -fPIE -DTINY_ELSEWHERE "$bench"/programs/{tiny,elsewhere,uprobes}.c -o tiny.uprobes
for mode in count auto time; do
    echo "tiny $mode" >tiny-$mode.sel
done
# shellcheck disable=SC2034 # they are read by name
read -r plain asleep clock compiled count auto time < <(./race -p 9 ./tiny.{plain,standby,clock,time}" 1 5000000" \
    "env SELPROF_SELECT=tiny-"{count,auto,time}".sel ./tiny.standby 1 5000000")
heading "Added to a call of $plain ns by standby probes"
for variant in asleep count auto time; do
    figure $variant "${!variant} - $plain" ns
done
figure "time, compiled in" "$compiled - $plain" ns
target "time, to two clock reads" "($time - $plain) / ($clock - $plain)" '<=' 1.3
if uprobes=$(./tiny.uprobes 1 200000); then
    target "time, to a uprobe's entry and return" "($time - $plain) / ($uprobes - $plain)" '<=' 0.02
else
    echo "  The kernel does not let this user attach uprobes."
fi

text_of() { size -A "$1" | awk '$1 == ".text" { print $2 }'; }

(($#)) || set -- duktape lua json images paths
for program; do
    argument=
    [[ $program != duktape ]] || argument=$bench/programs/mixed.js
    [[ $program != lua ]] || argument=$bench/programs/mixed.lua
    # A short build is timed more often, as one interruption is a large part of it.
    rounds=1
    [[ $program != paths ]] || rounds=21
    read -r plain_build standby_build < <(./race -c $rounds "$(build_command "$program" plain)" \
        "$(build_command "$program" standby)")
    [[ $program != images ]] || ./images.plain write
    read -r plain asleep survey < <(./race 11 "./$program".{plain,standby}" $argument" \
        "env SELPROF_SURVEY=5 ./$program.standby $argument")
    heading "$program with * standby: $plain ms plain"
    target "asleep, to plain" "$asleep / $plain" '<=' 1.05
    target ".text, to plain" "$(text_of "$program.standby") / $(text_of "$program.plain")" '<=' 1.2
    target "compile time, to plain" "$standby_build / $plain_build" '<=' 1.15
    target "survey, to plain" "$survey / $plain" '<=' 1.15

    # totals SETTING prints each function's total in one run.
    totals() {
        rm -rf run
        env "$1" SELPROF_OUT=run "./$program.standby" ${argument:+"$argument"} >/dev/null
        query run '.functions[] | select(.total_ns) | "\(.symbol) \(.total_ns)"'
    }
    least() { sort -k1,1 -k2,2g | awk '!seen[$1]++'; }
    for _ in 1 2 3 4 5; do totals SELPROF_SURVEY=5; done | least |
        awk "\$2 >= 0.025 * $plain * 1e6" >candidates
    worst=0
    while read -r symbol first; do
        echo "$symbol time" >alone.sel
        # In turns, as the machine's speed drifts.
        for _ in 1 2 3 4 5; do
            totals SELPROF_SURVEY=5 | awk -v symbol="$symbol" '$1 == symbol' >>surveyed
            totals SELPROF_SELECT=alone.sel >>selected
        done
        surveyed=$(least <surveyed | awk "{ total = \$2 } END { print total ? total : $first }")
        alone=$(least <selected | awk '{ sum += $2 } END { print sum }')
        rm surveyed selected
        # It has 5% of the run by either figure, so a total that is too short is found too.
        worst=$(awk "BEGIN {
            off = $surveyed > $alone ? $surveyed - $alone : $alone - $surveyed
            is_large = ($surveyed > $alone ? $surveyed : $alone) >= 0.05 * $plain * 1e6
            print (is_large && off * 100 / $alone > $worst ? off * 100 / $alone : $worst) }")
    done <candidates
    target "% by which the survey's worst large total is off" "$worst" '<=' 15
    rm -r profiles
done

heading "Switching a running process with 100,000 functions"
awk 'BEGIN {
    print "#include <stdio.h>\n#include <time.h>\n#include <unistd.h>\nvolatile int sum;"
    for (i = 0; i < 100000; i++) printf "void f%d(void) { sum += %d; }\n", i, i
    print "int main(void) { for (puts(\"\"), fflush(stdout);; usleep(200)) f50000(); }"
}' >many.c
read -ra flags <<<"$(selecting sleeping '* standby')"
"$compiler" -O0 "${flags[@]}" many.c -o many
echo f50000 >one.sel
for round in 1 2 3 4 5; do
    exec 3< <(SELPROF_OUT=many$round exec ./many)
    pid=$!
    read -ru 3
    start=$EPOCHREALTIME
    "$selprof" select $pid one.sel >/dev/null
    # The first probe makes the profile. A count is in it by the time the program next sleeps.
    until compgen -G "many$round/*" >/dev/null && [[ $(<"/proc/$pid/stat") == *') S '* ]]; do :; done
    calculate "$EPOCHREALTIME - $start"
    echo
    kill $pid
    (($(query many$round '.functions[0].calls') > 0))
done >delays
target "seconds from select to the first recorded call" "$(sort -n delays | sed -n 3p)" '<=' 0.2
