# Building for the board of configs/qemu-cortex-m, and running on it.

set here [file dirname $test_file]
set FIRMWARE_CC arm-none-eabi-gcc
set boards_dir [list $ROOT/configs/qemu-cortex-m]

set processors {
    M0 -mcpu=cortex-m0
    M3 -mcpu=cortex-m3
    M4F -mcpu=cortex-m4/-mfloat-abi=hard
}

proc require_firmware_tools {} {
    require_program qemu-system-arm
    require_plugin $::FIRMWARE_CC
}

# Runs the body as a test, with the processor's board as DejaGnu's target.
proc board_test {processor name body} {
    selprof_test "$name, on $processor" [list on_board $processor $body]
}

proc on_board {processor body} {
    require_firmware_tools
    set name qemu-cortex-m/[dict get $::processors $processor]
    set ::board_variant_list [lrange [split $name /] 1 end]
    setup_target_hook $name qemu-cortex-m
    try {
        uplevel #0 $body
    } finally {
        pop_target
    }
}

proc firmware_flags {selection} {
    write_file case.sel $selection
    string trim [run_ok $::SELPROF flags --cc $::FIRMWARE_CC case.sel]
}

# Gives the compiler's messages.
proc try_firmware {source selection args} {
    string trim [default_target_compile [file join $::here $source] firmware.elf executable [list \
        "additional_flags=-O2 -Wall -Wextra -fchecking=2 -fdiagnostics-plain-output [firmware_flags $selection] [join $args]"]]
}

proc build_firmware {source selection args} {
    assert_equal "" [try_firmware $source $selection {*}$args]
}

# Gives what it sent to the UART. The fixtures write firmware.selprof.
proc run_firmware {args} {
    lassign [remote_load target firmware.elf $args] status output
    assert_equal pass $status
    return $output
}

proc profile_firmware {source selection args} {
    build_firmware $source $selection {*}$args
    run_firmware
}

proc report_field {filter} {
    write_file report.json [run_ok $::SELPROF report --format json firmware.selprof]
    string trim [run_ok jq -c $filter report.json]
}
