#!/bin/bash
# What each metric adds to one call of a tiny function, beside `time` alone.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

echo 'unsigned long level; unsigned long own(void) { return level; }' >own.c
build tiny plain
calls=500000

heading "Added to a call"
for options in time +counter=own +cpu +faults +switches "+cpu +faults +switches" \
    +cycles +instructions +cache-misses +branch-misses; do
    echo "tiny $options" >metered.sel
    build tiny metered own.c
    SELPROF_OUT=trial ./tiny.metered 1 1 >/dev/null
    reason=$(query trial '.functions[0].unmeasured[]?')
    rm -r trial
    if [[ $reason ]]; then
        printf '  %-58s unavailable: %s\n' "$options" "$reason"
        continue
    fi
    read -r plain metered < <(./race -p 9 ./tiny.{plain,metered}" 1 $calls")
    figure "$options" "$metered - $plain" ns
done
