# For the tests of server.c.

proc query {filter {folder profile}} {
    run_ok $::SELPROF report $folder -o report.json
    string trim [run_ok jq -c $filter report.json]
}

proc build_server {{mode auto} args} {
    build_fixture server.c "* $mode\n" -pthread {*}$args
}

# Runs ./prog with these steps, and checks its profile.
proc assert_served {args} {
    set checks [run_silently env SELPROF_OUT=profile ./prog {*}$args]
    assert_profile profile $checks
    regexp {(\d+) processes} $checks - processes
    assert_equal "\[$processes,false\]" [query {[.process_count, .incomplete]}]
}

proc assert_run_within {files mebibytes} {
    set paths [glob profile/*]
    assert {[llength $paths] <= $files} "there are [llength $paths] files"
    set size [tcl::mathop::+ {*}[lmap path $paths {file size $path}]]
    assert {$size <= $mebibytes << 20} "they have $size bytes"
}
