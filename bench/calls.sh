#!/bin/bash
# What a probe adds to one call of a tiny function, beside the peers and the bare clock.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

for variant in plain count auto time trace gprof gcov uftrace; do
    build tiny $variant
done
"$compiler" -O2 -pthread -DREAD_CLOCK "$bench/programs/tiny.c" -o tiny.clock

many=200000000 few=5000000
for threads in 1 2; do
    read -r plain count auto gprof gcov time trace clock uftrace < <(./race -p 9 \
        ./tiny.{plain,count,auto}" $threads $many" ./tiny.{gprof,gcov,time,trace,clock}" $threads $few" \
        "uftrace record --no-libcall ./tiny.uftrace $threads $few")
    heading "Added to a call of $plain ns, threads: $threads"
    for variant in count auto time trace clock gprof gcov uftrace; do
        figure $variant "${!variant} - $plain" ns
    done
    target "time, to two clock reads" "($time - $plain) / ($clock - $plain)" '<=' 1.2
    target "time, to uftrace" "($time - $plain) / ($uftrace - $plain)" '<=' 0.333
    target "trace, to time" "($trace - $plain) / ($time - $plain)" '<=' 1.1
    target "auto, to gprof" "($auto - $plain) / ($gprof - $plain)" '<=' 0.2
    target "count, to atomic gcov" "($count - $plain) / ($gcov - $plain)" '<=' 0.1
    costs[threads]="$count/$plain $auto/$plain $time/$clock"
done

# Against the plain loop or the bare clock, which a second thread slows too. 5% is for noise.
heading "A call with a second thread, to the same with one"
read -ra alone <<<"${costs[1]}"
read -ra together <<<"${costs[2]}"
modes=(count auto time)
for index in "${!modes[@]}"; do
    target "${modes[index]}" "(${together[index]}) / (${alone[index]})" '<=' 1.05
done
