#!/bin/bash
# What the plugin does to compile time and to inlining.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

# compiling PROGRAM VARIANT prints the command.
compiling() { echo "$(source_of "$1") -O2 $(flags_for "$2") -c -o $1.$2.o"; }
compile() {
    local words
    read -ra words <<<"$(compiling "$1" "$2")"
    "${words[@]}" "${@:3}"
}

# Each inlined call site, by its place and callee, without the marks of clones.
inlined_sites() {
    compile "$1" "$2" -fopt-info-inline-optimized="$1.$2.inlined"
    sed -nE 's/^([^ ]+) optimized: +Inlin(ing|ed) (.*)\/[0-9]+ into .*/\1 \3/p' "$1.$2.inlined" |
        sed -E 's/\.(part|isra|constprop)(\.[0-9]+)?//g' | sort -u >"$1.$2.sites"
}

for program in duktape json; do
    # Every function that the program defines.
    build $program count
    SELPROF_OUT=$program.names ./$program.count "$bench/programs/mixed.js" >/dev/null
    query $program.names '.functions[].symbol' | sort -u >all.names
    awk 'NR % 20 == 7' all.names >twentieth.sel
    awk -v step=$(($(wc -l <all.names) / 5)) 'NR % step == 1' all.names >few.sel
    { seq -f 'absent_function_%.0f' 10000 && cat few.sel; } >crowded.sel
    echo absent_function >nothing.sel

    heading "Compiling $program at -O2"
    read -r plain few crowded count auto < <(./race 5 "$(compiling $program plain)" \
        "$(compiling $program few)" "$(compiling $program crowded)" \
        "$(compiling $program count)" "$(compiling $program auto)")
    figure plain "$plain / 1000" s
    target "a few functions, to plain" "$few / $plain" '<=' 1.03
    target "the same among 10,000 rules" "$crowded / $plain" '<=' 1.03
    target "* count" "$count / $plain" '<=' 1.4
    target "*" "$auto / $plain" '<=' 1.4

    for variant in plain auto twentieth; do
        inlined_sites $program $variant
    done
    kept() { echo "100 * $(comm -12 "$program".{plain,"$1"}.sites | wc -l) / $(wc -l <"$program.plain.sites")"; }
    target "% of inlined call sites kept, with *" "$(kept auto)" '>=' 95
    target "the same with one function in twenty" "$(kept twentieth)" '>=' 99
    compile $program nothing
    target "bytes that differ with nothing selected" \
        "$(cmp -l $program.{plain,nothing}.o 2>&1 | wc -l || true)" '==' 0
done
