# What the benchmarks share. Each runs in a scratch folder, and prints a row for each figure.
# shellcheck shell=bash
set -euo pipefail

bench=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
selprof=$(realpath "${BUILD:-$bench/../build}/bin/selprof")
compiler=${TARGET_CC:-gcc}
scratch=$(mktemp -d)
spinners=()
trap 'free_cores; rm -rf "$scratch"' EXIT
cd "$scratch"
export SELPROF_OUT=$scratch/profiles

# Keeps every core busy, until free_cores or the end of the script.
occupy_cores() {
    for _ in $(seq "$(nproc)"); do
        while :; do :; done &
        spinners+=($!)
    done
}

free_cores() {
    ((${#spinners[@]} == 0)) || kill "${spinners[@]}"
    spinners=()
}

cc -O2 "$bench/race.c" -o race

calculate() { awk "BEGIN { printf \"%.4f\", $1 }"; }
heading() { printf '\n%s\n' "$1"; }

# figure WHAT EXPRESSION [UNIT]
figure() { printf '  %-58s %10.2f %s\n' "$1" "$(calculate "$2")" "${3:-}"; }

# target WHAT EXPRESSION RELATION BOUND
target() {
    local verdict
    verdict=$(awk "BEGIN { print (($2) $3 $4) ? \"met\" : \"MISSED\" }")
    printf '  %-58s %10.3f %-3s %-6s %s\n' "$1" "$(calculate "$2")" "$3" "$4" "$verdict"
}

# selecting NAME RULE... writes NAME.sel and prints its flags.
selecting() {
    printf '%s\n' "${@:2}" >"$1.sel"
    "$selprof" flags --cc "$compiler" "$1.sel"
}

# These libraries are system headers, which only a rule with `in` reaches.
selecting_all() { selecting "$1" "* $1" "* in nlohmann/* $1" "* in stb/* $1" "* in eigen3/* $1"; }

# The flags of a variant, as words. Any other name is that of a selection file.
flags_for() {
    case $1 in
    plain) ;;
    gprof) echo -pg ;;
    gcov) echo -fprofile-arcs -fprofile-update=atomic ;;
    uftrace) echo -finstrument-functions ;;
    auto | count | time | trace | standby) selecting_all "$1" ;;
    *) "$selprof" flags --cc "$compiler" "$1.sel" ;;
    esac
}

# source_of PROGRAM prints its compiler, and the one source file that has its weight.
source_of() {
    case $1 in
    duktape) echo "$compiler -I/usr/share/duktape /usr/share/duktape/duktape.c" ;;
    lua) echo "$compiler -DLUA_USE_POSIX $(find /usr/share/cargo/registry/lua52-sys-*/lua/src -name '*.c' ! -name luac.c -printf '%p ')" ;;
    mesh) echo "${compiler/gcc/g++} $bench/programs/mesh.cc" ;;
    matrices) echo "${compiler/gcc/g++} -DNDEBUG -isystem /usr/include/eigen3 $bench/programs/matrices.cc" ;;
    json) echo "${compiler/gcc/g++} $bench/programs/json.cc" ;;
    *) echo "$compiler $bench/programs/$1.c" ;;
    esac
}

# build_command PROGRAM VARIANT prints the words that make PROGRAM.VARIANT.
build_command() {
    local host=
    [[ $1 != duktape ]] || host=$bench/programs/duktape_host.c
    echo "$(source_of "$1") $(flags_for "$2") $host -O2 -pthread -lm -o $1.$2"
}

# build PROGRAM VARIANT [FLAG...] makes it.
build() {
    local words
    read -ra words <<<"$(build_command "$1" "$2")"
    "${words[@]}" "${@:3}"
}

# query PATH FILTER applies a jq filter to a report.
query() { "$selprof" report --format json "$1" | jq -r "$2"; }
