#!/bin/bash
# The costs that do not depend on calls: start-up, linking, the runtime's size, and the commands.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

heading "Start-up and exit, linking, and size"
echo 'int main(void) { return 0; }' >empty.c
read -ra flags <<<"$(flags_for auto)"
"$compiler" -O2 -c empty.c -o plain.o
"$compiler" -O2 "${flags[@]}" -c empty.c -o probed.o
read -r plain probed < <(./race 30 "$compiler plain.o -o plain" "$compiler ${flags[*]} probed.o -o probed")
figure "linking a probed empty program, to a plain one" "$probed / $plain"
read -r plain probed < <(env -u SELPROF_OUT ./race 1000 ./plain ./probed)
target "running it, to the plain one's $plain ms" "$probed / $plain" '<=' 2
runtime=${flags[-1]#-L}/libselprof.so
target "the runtime's code and constants, in KB" \
    "$(size -A "$runtime" | awk '/^\.(text|rodata|plt)/ { sum += $2 } END { print sum }') / 1024" '<=' 32
figure "with its symbols and unwind tables" "$(size "$runtime" | awk 'NR == 2 { print $1 }') / 1024" KB

heading "Commands, on Duktape with every function selected"
cp "$bench/../configs/survey.sel" .
build duktape survey
build duktape gprof
SELPROF_OUT=run ./duktape.survey "$bench/programs/mixed.js" >/dev/null
uftrace record --no-libcall ./duktape.gprof "$bench/programs/mixed.js" >/dev/null
read -r uftrace < <(./race 1 "uftrace report")
read -r report suggest check flags_ms < <(./race 11 "$selprof "{"report run","suggest run"} \
    "$selprof check survey.sel duktape.survey" "$selprof flags --cc $compiler auto.sel")
figure flags "$flags_ms" ms
figure check "$check" ms
figure suggest "$suggest" ms
figure report "$report" ms
target "uftrace report on the same script, to report" "$uftrace / $report" '>=' 10

heading "report, a million call paths to 100,000"
cc -O2 -I"$bench/.." "$bench/../testsuite/selprof.cli/forge.c" -o forge
for paths in 100000 1000000; do
    ./forge wide $paths.selprof $paths
    /usr/bin/time -f %M -o $paths.memory "$selprof" report $paths.selprof >/dev/null
done
read -r small large < <(./race 5 "$selprof report "{100000,1000000}.selprof)
figure "a million" "$large" ms
figure "a million" "$(cat 1000000.memory) / 1024" MB
# A fifth over ten is for the caches, which hold the smaller one.
target "time" "$large / $small" '<=' 12
target "memory" "$(cat 1000000.memory) / $(cat 100000.memory)" '<=' 12
