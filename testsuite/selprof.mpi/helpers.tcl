# What the tests of jobs share.

# The tests may themselves run in a job.
foreach name [array names ::env -regexp {^(SLURM|OMPI|PMIX?|MPI|PALS|ALPS|FLUX)_}] {
    unset ::env($name)
}

proc report {args} {
    run_ok $::SELPROF report {*}$args
}

proc query {filter args} {
    report -o report.json {*}$args
    string trim [run_ok jq -c $filter report.json]
}

proc runs {} {
    lsort [glob -nocomplain -types d selprof.data/*]
}

# The calls of `work` in each run, from the fewest.
proc calls_by_run {} {
    lsort -integer [lmap run [runs] {query {.functions[] | select(.name == "work").calls} $run}]
}

# [rank, calls of `work`] for each process, and further fields of it.
proc calls_by_rank {{fields ""} args} {
    query "\[.processes\[\] | \[.rank, (\[.functions\[\] | select(.name == \"work\").calls\] | add) \
        $fields\]\]" --by process {*}$args
}

# Those fields of a function's spread, for one figure.
proc spread {name figure fields args} {
    query ".spreads\[\] | select(.name == \"$name\").$figure | \[$fields\]" --by process {*}$args
}

proc require_namespaces {} {
    if {[dict get [run unshare --map-root-user --uts --pid --net --fork true] status] != 0} {
        skip "this user cannot make namespaces"
    }
}
