#!/bin/bash
# What a call costs on a Cortex-M, in instructions as QEMU counts them.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

compiler=arm-none-eabi-gcc
board=$bench/../configs/qemu-cortex-m
make --silent -C "$bench/.." BUILD="$(dirname "$selprof")/.." TARGET_CC=$compiler

# instructions CPU MACHINE FLAG...
instructions() {
    $compiler -mcpu="$1" -O2 "${@:3}" -nostdlib -T "$board/board.ld" -I"$board" \
        "$bench/programs/firmware.c" "$board/board.c" -lgcc -o firmware.elf
    qemu-system-arm -M "$2" -icount shift=6 -display none -monitor none -semihosting \
        -serial stdio -kernel firmware.elf </dev/null | sed 's/^0*//'
}

for pair in cortex-m0:microbit cortex-m3:mps2-an385; do
    machine=("${pair%:*}" "${pair#*:}")
    heading "Instructions added to a call on a ${machine[0]}"
    plain=$(instructions "${machine[@]}")
    read -ra flags <<<"$(selecting count 'tiny count')"
    figure count "$(instructions "${machine[@]}" "${flags[@]}" -DCLOCK=TIMER) - $plain"
    read -ra flags <<<"$(selecting time tiny)"
    for clock in TIMER SELPROF_SYSTICK; do
        figure "time, by $clock" "$(instructions "${machine[@]}" "${flags[@]}" -DCLOCK=$clock) - $plain"
        figure "the same, as the report estimates it" \
            "$(query firmware.selprof '.overhead_ns / .functions[0].calls') / 64"
    done
done

heading "Flash, in bytes"
target "the largest variant of the runtime, all of it" "$(
    arm-none-eabi-size "${flags[-1]#-L}"/thumb/*/*/libselprof.a | sort -n | awk 'END { print $1 + $2 }'
)" '<=' 3072
