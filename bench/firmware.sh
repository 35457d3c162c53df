#!/bin/bash
# What probes cost on a Cortex-M, in instructions as QEMU counts them, and how true the figures are.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

compiler=arm-none-eabi-gcc
board=$bench/../configs/qemu-cortex-m
make --silent -C "$bench/.." BUILD="$(dirname "$selprof")/.." TARGET_CC=$compiler

# build SOURCE RULE FLAG...: for $cpu. An empty rule gives the plain program.
build() {
    flags=()
    [ -z "$2" ] || read -ra flags <<<"$(selecting firmware "$2")"
    $compiler -mcpu="$cpu" -O2 "${flags[@]}" "${@:3}" -nostdlib -T "$board/board.ld" -I"$board" \
        -Wl,--gc-sections "$1" "$board/board.c" -lgcc -o firmware.elf
}

emulate() {
    qemu-system-arm -M "$machine" -icount shift=6 -display none -monitor none -semihosting \
        -serial stdio -kernel firmware.elf "$@" </dev/null
}

# added RULE FLAG...: to a call, to a tenth of an instruction.
added() {
    build "$bench/programs/firmware.c" "$@"
    emulate | awk -v plain="$plain" '{ printf "%.1f", ($1 - plain) / 100 }'
}

# held_off RULE FLAG...: the most instructions from a `cpsid` to its `msr`, in the loop's last call.
held_off() {
    build "$bench/programs/firmware.c" "$@" -DCALLS=300
    emulate -singlestep -d exec,nochain -D steps >/dev/null
    arm-none-eabi-objdump -d firmware.elf | awk '
        NR == FNR { sub(":", "", $1); code[$1] = $0; next }
        /^Trace/ {
            split($0, words, "/"); pc = words[2]; sub(/^0*/, "", pc)
            if (pc == previous) next # QEMU starts an instruction again that reads a device
            previous = pc
            if (code[pc] ~ /cpsid/) count = 0; else count++
            if (code[pc] ~ /msr PRIMASK/) { before = last; last = count }
            if ($NF == "board_write_uart") exit
        }
        END { print (before > last ? before : last) }' - steps
}

# limit NAME VALUE MOST: a target on the Cortex-M3.
limit() {
    if [ "$cpu" = cortex-m3 ]; then target "$1" "$2" '<=' "$3"; else figure "$1" "$2"; fi
}

# The factor between the last profile's stated overhead and these instructions a call.
misstatement() {
    query firmware.selprof ".overhead_ns / .functions[0].calls / 64 / $1 | [., 1 / .] | max"
}

for pair in cortex-m0:microbit cortex-m3:mps2-an385; do
    cpu=${pair%:*} machine=${pair#*:}
    heading "Instructions added to a call on a $cpu"
    build "$bench/programs/firmware.c" ''
    plain=$(emulate)
    cost=$(added 'tiny count' -DCLOCK=TIMER)
    limit count "$cost" 8
    target "  stated overhead, off by a factor of" "$(misstatement "$cost")" '<=' 1.2
    cost=$(added tiny -DCLOCK=TIMER)
    limit "time, by a timer's counter" "$cost" 110
    target "  stated overhead, off by a factor of" "$(misstatement "$cost")" '<=' 1.2
    limit "  the longest with interrupts off" "$(held_off tiny -DCLOCK=TIMER)" 40
    figure "time, by SELPROF_SYSTICK" "$(added tiny -DCLOCK=SELPROF_SYSTICK)"
    figure "  the longest with interrupts off" "$(held_off tiny -DCLOCK=SELPROF_SYSTICK)"
    cost=$(added 'tiny trace' -DCLOCK=TIMER -DRING=1024)
    figure "trace, which takes the slow path" "$cost"
    target "  stated overhead, off by a factor of" "$(misstatement "$cost")" '<=' 1.2
    figure "  the longest with interrupts off" "$(held_off 'tiny trace' -DCLOCK=TIMER -DRING=1024)"
    limit "standby, asleep" "$(added 'tiny standby' -DCLOCK=TIMER)" 6
    figure "standby, timed" "$(added 'tiny time standby' -DCLOCK=TIMER)"
done

heading "Tasks"
build "$bench/../testsuite/selprof.firmware/scheduler.c" '* in scheduler.c'
own=$(emulate)
target "shares, off the scheduler's own by points" "$(query firmware.selprof "
    [(.tasks[] | select(.name | startswith(\"task \"))) as \$task
     | \$task.cpu_ns / .cpu_ns * 100 - {$own}[\$task.name] / 100 | fabs] | max")" '<=' 1

# flash SYMBOL...: what the largest variant of the runtime takes for these.
flash() {
    for library in "${flags[-1]#-L}"/thumb/*/*/libselprof.a; do
        arm-none-eabi-ld --entry=0 --gc-sections "${@/#/--undefined=selprof_}" \
            --defsym=selprof_{firmware,buffer,ring,histograms}=0 "$library" -o part.o
        arm-none-eabi-size part.o
        rm part.o
    done | sort -n | awk 'END { if (NR) print $1 + $2 }'
}

heading "Flash, in bytes"
plain_symbols=(firmware_{enter,leave,count}_v2 firmware_count_v2_preserving systick tick write)
target "time, count and SysTick" "$(flash "${plain_symbols[@]}")" '<=' 3072
figure "the same, with tail calls, optimised loops and setjmp" \
    "$(flash "${plain_symbols[@]}" firmware_{may_jump,jump,add,checkpoint,rewind}_v2)"
mapfile -t all < <(arm-none-eabi-nm "${flags[-1]#-L}"/thumb/v7-m/*/libselprof.a | sed -n 's/.* T selprof_//p')
target "everything" "$(flash "${all[@]}")" '<=' 8192
