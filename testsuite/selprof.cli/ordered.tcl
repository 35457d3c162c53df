# Giving orders to ordered.c while it runs.

proc build_ordered {{rules "* standby\n"} args} {
    build_fixture ordered.c $rules -ldl {*}$args
}

proc build_library {} {
    write_file library.c "volatile int seen; void in_library(void) { seen++; }\n"
    build_probed case.sel -O2 -shared -fPIC library.c -o library.so
}

# Runs the body while ordered.c writes to ./live. Sets $program to its channel and $pid.
proc with_program {variables body} {
    upvar 1 program program pid pid
    set program [open |[list env SELPROF_OUT=live {*}$variables ./prog 2> errors] r+]
    fconfigure $program -buffering line
    gets $program
    set pid [pid $program]
    try {
        uplevel 1 $body
    } finally {
        catch {close $program}
    }
}

proc tell {order {number 0}} {
    upvar 1 program program
    puts $program "$order $number"
    gets $program
}

proc select {target rules} {
    write_file now.sel $rules
    run_silently $::SELPROF select $target now.sel
}

proc run_selecting {rules orders} {
    write_file now.sel $rules
    write_file orders $orders
    file delete -force out
    dict get [run_with_status 0 sh -c "$::SELPROF run -o out --select now.sel ./prog < orders"] err
}

proc require_listener {} {
    if {$::ARCHITECTURE ni {x86_64 aarch64}} {
        skip "only x86-64 and AArch64 can be switched while they run"
    }
}
