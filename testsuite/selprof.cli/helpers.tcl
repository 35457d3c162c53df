# What the tests of the command share.

set FORGE $SCRATCH/forge-[pid]
file mkdir $SCRATCH
run_ok cc -I$ROOT $ROOT/testsuite/selprof.cli/forge.c -o $FORGE

# Writes one of forge.c's profiles, and returns its path.
proc forge {scenario {path ""} {number 0}} {
    if {$path eq ""} {
        set path $scenario.selprof
    }
    file mkdir [file dirname $path]
    run_ok $::FORGE $scenario $path $number
    return $path
}

# A line for forge.c's scenario "listed". Times are in microseconds.
proc line {name us args} {
    set usual {file /src/a.c mode auto calls 100 squares 0 short 0 long 0 calls_next 0}
    set with [dict merge $usual $args]
    dict with with {}
    return "$name\t$file\t$mode\t$calls [expr {round($us * 1000)}] $squares\
        [expr {round($short * 1000)}] [expr {round($long * 1000)}] $calls_next\n"
}

proc forge_run {folder text {start 0}} {
    write_file functions.txt $text
    forge listed $folder/forged.selprof $start
}

proc report {args} {
    run_ok $::SELPROF report {*}$args
}

proc report_fault {args} {
    run_failing 2 $::SELPROF report {*}$args
}

# The JSON report, through a jq filter.
proc query {filter args} {
    report {*}$args -o query.json
    string trim [run_ok jq -rc $filter query.json]
}

# These keys of one function, as a JSON array.
proc figures {name keys args} {
    query ".functions\[\] | select(.name == \"$name\") | \[.[join $keys ,.]\]" {*}$args
}

# What a shell command shows on a terminal of this width.
proc on_terminal {width command} {
    string map {\r ""} [run_ok env TERM=xterm script -qec "stty cols $width; $command" /dev/null]
}
