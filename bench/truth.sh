#!/bin/bash
# Reported times and their errors, against the programs' own clocks and their times without probes.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

runs=5
for variant in auto time; do
    build lengths $variant
done
for program in waiting bursts shares; do
    build $program auto
done
build shares plain

median() { sort -g | sed -n "$(((runs + 1) / 2))p"; }

# column FILE NAME EXPRESSION prints the median of an awk expression over a function's lines.
column() { awk -v name="$2" "\$1 == name { print $3 }" "$1" | median; }

# record COMMAND... prints "name own-figure total running error self self-running error" for
# each function that the command prints a figure of. The errors are those of the running times.
record() {
    "$@" | sort >own || return
    query profiles '.functions[] | [.name, .total_ns, .running_ns, .running_error_ns, .self_ns,
        .self_running_ns, .self_running_error_ns] | join(" ")' | sort | join own -
    rm -r profiles
}

repeat() { for _ in $(seq $runs); do "$@" || return; done; }

percent_off() { echo "100 * sqrt(($1 - 1) ^ 2)"; }

# Wall time on a busy machine is mostly chance, so running time is compared. A driver's self time is
# next to none.
check_errors() {
    for mode in auto time; do
        repeat record "./lengths.$mode" >$mode.times
        target "% of $mode totals with the truth within their error" "$(awk '
            { within += ($4 - $2) ^ 2 <= $5 ^ 2 } END { print 100 * within / NR }' $mode.times)" '>=' 95
        target "% of $mode self times, the same" "$(awk '
            { within += ($7 - ($1 ~ /^drive/ ? 0 : $2)) ^ 2 <= $8 ^ 2 }
            END { print 100 * within / NR }' $mode.times)" '>=' 95
    done
    for name in drive_middling middling; do
        target "% by which $name, of 2 million 50 ns calls, is off" \
            "$(percent_off "$(column auto.times $name "\$4 / \$2")")" '<=' 5
    done
}

for machine in idle busy; do
    [[ $machine == idle ]] || occupy_cores
    heading "Times against those without probes, $runs runs: $machine"
    check_errors

    heading "Running time against the thread's own clock, % off: $machine"
    repeat record ./waiting.auto >waiting.times
    target "computing, sleeping and waiting for a lock" \
        "$(column waiting.times serve "$(percent_off "\$4 / \$2")")" '<=' 5
    target "20,000 waits of a few microseconds" \
        "$(column waiting.times converse "$(percent_off "\$4 / \$2")")" '<=' 5
    for placing in "" pinned "pinned realtime"; do
        read -ra words <<<"$placing"
        if repeat record ./bursts.auto 80 2000 300 600 "${words[@]}" >bursts.times; then
            target "sampled calls in bursts of 0.2 ms $placing" \
                "$(percent_off "$(column bursts.times filter "\$4 / \$2")")" '<=' 10
        else
            echo "  not measured: this user cannot run in real time"
        fi
    done

    heading "The error of a function with 5% of a second's run, in % of its running time: $machine"
    read -r plain auto < <(./race -c 3 ./shares.{plain,auto})
    rm -r profiles
    figure "processor time, to plain" "$auto / $plain"
    repeat record ./shares.auto >shares.times
    target clocked "$(column shares.times clocked "100 * \$5 / \$4")" '<=' 10
    target sampled "$(column shares.times sampled "100 * \$5 / \$4")" '<=' 20
done
