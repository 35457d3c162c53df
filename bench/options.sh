#!/bin/bash
# What `probes=` and `calls` add to one call of a tiny function.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

"$compiler" -O2 -c "$bench/programs/elsewhere.c"

# variant NAME RULE [FLAG...] makes tiny.NAME.
variant() {
    echo "$2" >"$1.sel"
    build tiny "$1" elsewhere.o "${@:3}"
}

build tiny plain elsewhere.o
variant own "tiny probes=start,end"
variant cyg "tiny probes=cyg"
variant beside "main probes=start,end"
variant library absent -DTINY_ELSEWHERE
for mode in count auto time; do
    variant "calls_$mode" "tiny calls $mode" -DTINY_ELSEWHERE
done

many=100000000 few=5000000
read -r plain own cyg beside library count auto time < <(./race -p 9 \
    ./tiny.{plain,own,cyg,beside,library,calls_count,calls_auto}" 1 $many" "./tiny.calls_time 1 $few")
heading "Added to a call of $plain ns"
figure "probes=START,END, both empty" "$own - $plain" ns
figure "probes=cyg, both empty" "$cyg - $plain" ns
figure "probes= on another function" "$beside - $plain" ns
figure "calls count" "$count - $library" ns
figure "calls auto" "$auto - $library" ns
figure "calls time" "$time - $library" ns
