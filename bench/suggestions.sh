#!/bin/bash
# What the output of `selprof suggest` costs in processor time, when the survey and the runs are
# made on an idle machine and on a full one.
#
#     bench/suggestions.sh [PROGRAM...]
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

(($#)) || set -- duktape json images paths waiting

# try PROGRAM CONDITION
try() {
    local argument='' plain suggested
    [[ $1 != duktape ]] || argument=$bench/programs/mixed.js
    SELPROF_OUT=survey "./$1.auto" ${argument:+"$argument"} >/dev/null
    "$selprof" suggest survey >suggested.sel 2>/dev/null
    free_cores
    build "$1" suggested
    [[ $2 == idle ]] || occupy_cores
    read -r plain suggested < <(./race -c 11 "./$1".{plain,suggested}" $argument")
    free_cores
    target "$1, $2 ($(grep -c '^[^#]' suggested.sel) rules)" "$suggested / $plain" '<=' 1.05
    rm -r survey profiles
}

heading "the output of suggest, to plain"
for program; do
    build "$program" plain
    build "$program" auto
    [[ $program != images ]] || ./images.plain write
    try "$program" idle
    occupy_cores
    try "$program" "every core busy"
done
