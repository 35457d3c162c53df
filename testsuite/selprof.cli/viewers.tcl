# What the tests of the formats for viewers share.
source $srcdir/$subdir/helpers.tcl

# The functions of forge.c's scenario `hostile`, as a report prints them.
set HOSTILE_NAMES [list {=SUM(1,"2")} {</script><!--<img src=x onerror='document.body.remove()'>} \
    {a;b &amp; c} "back\\N\\" "gr\u00f6\u00dfe_\u540d\u524d" {two\x0alines#1} "bad\ufffdbyte"]

# Runs tangle.c, and returns the folder of its profile.
proc profile_tangle {} {
    write_file tangle.sel "*\ntally count\n"
    build_probed tangle.sel -O2 -pthread $::ROOT/testsuite/selprof.cli/tangle.c -o tangle
    run_ok env SELPROF_OUT=run ./tangle
    return run
}

# A dictionary from name to one key of the JSON report, for the functions in which that is above 0.
proc json_column {key args} {
    set filter ".functions\[\] | select(.$key > 0) | .name, .$key"
    lines_of [query $filter {*}$args]
}

# Two such dictionaries must agree, within a tolerance for figures that a reader has summed.
proc assert_same_column {wanted actual {tolerance 0}} {
    assert {[dict size $wanted] > 0}
    set actual [dict filter $actual value {[1-9]*}]
    assert_equal [lsort [dict keys $wanted]] [lsort [dict keys $actual]]
    dict for {name figure} $wanted {
        assert {abs($figure - [dict get $actual $name]) <= $tolerance} \
            "$name: $figure, but read as [dict get $actual $name]"
    }
}

# The texts of an SVG picture's elements with this tag.
proc svg_texts {tag svg} {
    lmap {- text} [regexp -all -inline "<$tag\\y\[^>\]*>(\[^<\]*)</$tag>" $svg] {
        string map {&lt; < &gt; > &quot; \" &#39; ' &#45; - &amp; &} $text
    }
}
