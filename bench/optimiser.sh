#!/bin/bash
# What is left of GCC's optimisations at -O3 with every function selected.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

echo '*' >own.sel
echo '* count' >own_count.sel

# loops_of PROGRAM VARIANT PATTERN lists the places of the loops of which GCC said that.
loops_of() { sed -nE "s/^([^ ]+) optimized: +loop ($3).*/\1/p" "$1.$2.notes" | sort -u; }
kept() {
    local plain
    plain=$(loops_of "$1" plain vectorized)
    echo "100 * $(comm -12 <(echo "$plain") <(loops_of "$@") | wc -l) / $(wc -l <<<"$plain")"
}

for program in images matrices; do
    for variant in plain own own_count auto count; do
        build $program $variant -O3 -fopt-info-vec-loop-optimized=$program.$variant.notes
    done
    heading "% of the vectorised loops of $program that stay so"
    target '*' "$(kept $program own vectorized)" '>=' 95
    target '* count' "$(kept $program own_count vectorized)" '>=' 95
    for variant in auto count; do
        target "with the library's functions too, $variant" "$(kept $program $variant vectorized)" '>=' 95
        figure "the same, or else unrolled completely" "$(kept $program $variant 'vectorized|with')"
    done
done

for variant in plain auto count; do
    build mesh $variant -O3
done
read -r plain auto count < <(./race 11 ./mesh.{plain,auto,count})
heading "Numeric C++ with accessors: $plain ms plain"
target '*, to plain' "$auto / $plain" '<=' 1.15
target '* count, to plain' "$count / $plain" '<=' 1.10
read -r plain auto count < <(./race 11 ./matrices.{plain,auto,count})
heading "Eigen, with its own functions selected: $plain ms plain"
figure 'auto, to plain' "$auto / $plain"
figure 'count, to plain' "$count / $plain"

heading "Compiling one function with many calls at -O2, to plain"
for calls in 2000 8000; do
    {
        echo 'void use(int); static inline void put(int value) { use(value); } void all(void) {'
        seq -f 'put(%.0f);' $calls
        echo '}'
    } >calls.c
    read -r plain auto count < <(./race 5 "$compiler -O2 -c calls.c" \
        "$compiler -O2 $(flags_for own) -c calls.c" "$compiler -O2 $(flags_for own_count) -c calls.c")
    target "$calls calls, *" "$auto / $plain" '<=' 3
    target "$calls calls, * count" "$count / $plain" '<=' 3
done
