#!/bin/bash
# The overhead that a report states, against the processor time that the probes really added.
#
#     bench/overhead.sh [PROGRAM...]
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

(($#)) || set -- duktape lua json images paths mesh waiting forks
declare -A arguments=([duktape]=$bench/programs/mixed.js [lua]=$bench/programs/mixed.lua [forks]=1000)
for program; do
    for variant in plain auto; do
        build "$program" $variant
    done
    [[ $program != images ]] || ./images.plain write
done

for machine in idle busy; do
    heading "Stated overhead, to the measured one where that is over 5%: $machine"
    [[ $machine == idle ]] || occupy_cores
    for program; do
        argument=${arguments[$program]:-}
        read -r plain auto < <(./race -c 7 "./$program".{plain,auto}" $argument")
        # Both are shares of the probed run's processor time.
        stated=$(query profiles '.overhead_ns / .cpu_ns')
        measured="(1 - $plain / $auto)"
        what="$program: $(printf '%.0f%% for %.0f%%' "$(calculate "100 * $stated")" "$(calculate "100 * $measured")")"
        if (($(awk "BEGIN { print ($measured > 0.05) }"))); then
            target "$what, off by" "exp(sqrt(log($stated / $measured) ^ 2))" '<=' 1.5
        else
            figure "$what, in points" "100 * ($stated - $measured)"
        fi
        rm -r profiles
    done
done
