#!/bin/bash
# Whole programs with every function selected, beside the peers.
#
#     bench/programs.sh [PROGRAM...]
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

(($#)) || set -- duktape lua json images paths
for program; do
    argument=
    [[ $program != duktape ]] || argument=$bench/programs/mixed.js
    [[ $program != lua ]] || argument=$bench/programs/mixed.lua
    for variant in plain gprof gcov auto count time; do
        build "$program" $variant
    done
    [[ $program != images ]] || ./images.plain write
    SELPROF_OUT=$program.survey "./$program.auto" ${argument:+"$argument"} >/dev/null

    read -r plain gprof gcov auto count < <(./race 11 \
        "./$program".{plain,gprof,gcov,auto,count}" $argument")
    # On -pg, uftrace misses the inlined calls, as gprof does; with them it would write gigabytes.
    uftrace=$(./race 1 "uftrace record --no-libcall ./$program.gprof $argument")
    clocked=$(./race 1 "./$program.time $argument")
    rm -r uftrace.data profiles

    heading "$program: $plain ms plain"
    millions=$(query "$program.survey" '[.functions[].calls] | add / 1e6')
    figure "calls counted" "$millions" million
    # The peers miss the inlined calls, so these are per call of the source, not per call seen.
    figure "added to a call by count" "($count - $plain) / $millions" ns
    figure "added to a call by auto" "($auto - $plain) / $millions" ns
    figure "added to a call by time" "($clocked - $plain) / $millions" ns
    figure "added to a call by gprof" "($gprof - $plain) / $millions" ns
    figure "added to a call by uftrace" "($uftrace - $plain) / $millions" ns
    figure "gprof, to plain" "$gprof / $plain"
    figure "atomic gcov, to plain" "$gcov / $plain"
    figure "uftrace, to plain" "$uftrace / $plain"
    figure "auto, to plain" "$auto / $plain"
    figure "time, to plain" "$clocked / $plain"
    target "time added by auto, to that added by gprof" "($auto - $plain) / ($gprof - $plain)" '<=' 0.4
    target "count, to plain" "$count / $plain" '<=' 1.10
    error=$(query "$program.survey" '.functions | max_by(.total_ns) | .error_ns / 1e6')
    target "time added by auto, to the longest total's stated error" "($auto - $plain) / $error" '<=' 1
done
