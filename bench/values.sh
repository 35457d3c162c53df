#!/bin/bash
# What `by=` and `+sum=` add to a `time` call of a tiny function.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

declare -A options=([time]=time [few]=by=kind [many]=by=value [text]=by=name [sum]=+sum=kind)
build kinds plain
for variant in "${!options[@]}"; do
    echo "tiny ${options[$variant]}" >"$variant.sel"
    build kinds "$variant"
done

read -r plain time few many text sum < <(./race -p 15 ./kinds.{plain,time,few,many,text,sum})
heading "Added to a call"
figure time "$time - $plain" ns
figure "by= an integer with 16 values" "$few - $plain" ns
figure "by= an integer with millions" "$many - $plain" ns
figure "by= a string of 7 characters" "$text - $plain" ns
figure "+sum=" "$sum - $plain" ns
target "by= an integer, to time" "($few - $plain) / ($time - $plain)" '<=' 1.25
