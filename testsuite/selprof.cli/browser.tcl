# Visiting a report's page in headless Chromium.

# Runs the steps, with visitor.js, in the page that `report` makes with these arguments. Returns the
# lines that they noted. The options are the window's -size, an -address to open, a further -script
# of this folder, and Chromium's -flags.
proc visit {arguments steps args} {
    require_program chromium
    set with [dict merge {-size 1400,900 -address "" -script "" -flags ""} $args]
    run_ok $::SELPROF report {*}$arguments -o page.html
    foreach name [concat visitor.js [dict get $with -script]] {
        append script [read_file $::ROOT/testsuite/selprof.cli/$name]
    }
    write_file visit.html \
        "[read_file page.html]<script>$script; visit(async () => {$steps})</script>"
    set page [run_ok $::ROOT/tools/headless-chromium --window-size=[dict get $with -size] \
        {*}[dict get $with -flags] --virtual-time-budget=10000 --dump-dom \
        file://[pwd]/visit.html[dict get $with -address]]
    assert {[regexp {<pre id="seen">([^<]*)</pre>} $page - seen]} "the page's script failed"
    lines_of [string map {&lt; < &gt; > &amp; &} $seen]
}

proc assert_lines {actual args} {
    assert_equal [join $args \n] [join $actual \n]
}
