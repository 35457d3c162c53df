#!/bin/bash
# How often `selprof diff --fail-over 5%` is right about real runs, five a side, on an idle machine
# and on a full one.
#
#     bench/verdicts.sh [TRIALS]
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

trials=${1:-40}

selecting stages '*' '!mix' >/dev/null
build planted stages && mv planted.stages base
build planted stages && mv planted.stages same
build planted stages -DWORK=115 && mv planted.stages slow

# Prints the functions for which the latest trial fails this build.
failures() {
    local status=0
    "$selprof" diff --fail-over 5% --top 20 -o verdicts.json runs/base "runs/$1" || status=$?
    ((status != 2)) || exit 2
    ((status == 0)) || jq -r '.functions[] | select(.fails).name' verdicts.json
}

# try CONDITION
try() {
    local caught=0 false_alarms=0 slow same
    for ((trial = 0; trial < trials; trial++)); do
        for run in 1 2 3 4 5; do
            for program in base slow same; do
                SELPROF_OUT=runs/$program/$run "./$program" >/dev/null
            done
        done
        slow=$(failures slow)
        same=$(failures same)
        if [[ ${slow%%$'\n'*} == checksum ]]; then ((++caught)); fi
        if [[ -n $same ]]; then ((++false_alarms)); fi
        rm -r runs
    done
    heading "diff --fail-over 5%, 2,000 functions, five runs a side, $trials trials, $1"
    target "share that lead with a function made 15% slower" "$caught / $trials" ">=" 0.95
    target "share that fail an identical build" "$false_alarms / $trials" "<=" 0.05
}

try idle
occupy_cores
try "every core busy"
