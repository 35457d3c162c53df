#!/bin/bash
# What a call costs on other Linux machines, in instructions as qemu-user traces them.
# Tracing is so slow that each clocked probe also reads the processor clock, as after a wait.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

cat >calls.c <<'END'
#include <stdlib.h>
static volatile int sum;
__attribute__((noinline)) static void tiny(void) { sum++; }
int main(int argc, char **argv) { for (int calls = atoi(argv[1]); calls--;) tiny(); }
END

# The main thread's instructions in a run of so many calls.
traced() {
    "qemu-${target%%-*}" -L "/usr/$target" -singlestep -d exec,nochain ./calls "$1" 2>&1 |
        grep -c '^Trace 0'
}

# per_call FIRST MORE FLAG... leaves out start-up and the first calls.
per_call() {
    "$compiler" -O2 "${@:3}" calls.c -o calls
    calculate "($(traced $(($1 + $2))) - $(traced "$1")) / $2"
}

for machine in aarch64-linux-gnu:armv8-a aarch64-linux-gnu:armv8.1-a arm-linux-gnueabihf:armv7-a+fp; do
    target=${machine%:*} compiler=${machine%:*}-gcc processor=-march=${machine#*:}
    make --silent -C "$bench/.." BUILD="$(realpath --relative-base="$bench/.." "$(dirname "$selprof")/..")" TARGET_CC="$compiler"
    heading "Instructions added to a call on $machine"
    plain=$(per_call 1000 1000 "$processor")
    for row in 'count 1000 20000' 'time 100 200'; do
        read -r mode first more <<<"$row"
        read -ra flags <<<"$(selecting "$mode" "tiny $mode")"
        figure "$mode" "$(per_call "$first" "$more" "$processor" "${flags[@]}") - $plain"
    done
done
