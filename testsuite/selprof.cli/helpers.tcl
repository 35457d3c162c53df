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

proc wait_until {condition} {
    for {set tries 0} {![uplevel 1 [list expr $condition]]} {incr tries} {
        if {$tries == 500} {
            error "still not true: $condition"
        }
        after 20
    }
}

# The socket's path is relative, since the whole may be too long for one.
proc tmux {args} {
    run_ok env -u TMUX LC_ALL=C.UTF-8 tmux -S tmux.socket -f /dev/null {*}$args
}

proc with_top {arguments body} {
    require_program tmux
    tmux new-session -d -x 120 -y 12 "$::SELPROF top $arguments; echo status \$?; read line"
    try {
        uplevel 1 $body
    } finally {
        tmux kill-server
    }
}

proc await_screen {expression} {
    if {[catch {wait_until {[regexp -line $expression [set screen [tmux capture-pane -p]]]}}]} {
        error "wanted /$expression/ on the screen:\n$screen"
    }
    return $screen
}
