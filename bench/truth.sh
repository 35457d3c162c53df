#!/bin/bash
# Reported totals against the same functions' times without probes.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

runs=15
for variant in plain auto time; do
    build lengths $variant
done
for run in $(seq $runs); do
    ./lengths.plain >>plain.times
    for mode in auto time; do
        SELPROF_OUT=$mode.$run ./lengths.$mode >/dev/null
        query "$mode.$run" '.functions[] | "\(.name) \(.total_ns) \(.error_ns)"' >>$mode.totals
    done
done
median() { sort -n | sed -n "$(((runs + 1) / 2))p"; }
for name in tiny brisk middling longer rare; do
    truth=$(awk -v name=$name '$1 == name { print $2 }' plain.times | median)
    printf '%s %s\n' $name "$truth" drive_$name "$truth"
done >truth

heading "Totals against the time without probes, $runs runs"
truth=$(awk '$1 == "middling" { print $2 }' truth)
figure "length of each of 10 million calls" "$truth / 1e7" ns
for name in drive_middling middling; do
    total=$(awk -v name=$name '$1 == name { print $2 }' auto.totals | median)
    target "% by which the total of $name is off" "100 * sqrt(($total / $truth - 1) ^ 2)" '<=' 5
done
for mode in auto time; do
    share=$(awk 'NR == FNR { truth[$1] = $2; next }
        $1 in truth { all++; within += ($2 - truth[$1]) ^ 2 <= $3 ^ 2 }
        END { print 100 * within / all }' truth $mode.totals)
    target "% of $mode totals with the truth within their error" "$share" '>=' 95
done
[[ ! -v VERBOSE ]] || { cat truth; sort auto.totals; }
