#!/bin/bash
# Reports on a job of many ranks, each a real process with Slurm's variables and 100 functions.
#
#     bench/ranks.sh [RANKS]
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
unset SELPROF_OUT
ranks=${1:-10000}
functions=100

{
    printf 'void f%d(void) {}\n' $(seq $functions)
    echo 'int main(void) { for (int i = 0; i < 10; i++) {'
    printf 'f%d();\n' $(seq $functions)
    echo '} }'
} >job.c
read -ra flags <<<"$(selecting job '* time')"
"$compiler" "${flags[@]}" job.c -o job

# measure WHAT OPTION... reports on the newest run.
measure() {
    local seconds kilobytes bytes
    bytes=$(command time -o usage -f '%e %M' "$selprof" report "${@:2}" | wc -c)
    read -r seconds kilobytes <usage
    printf '  %-32s %7.2f s %8.1f MB of memory %8.1f MB of output\n' "$1" "$seconds" \
        "$(calculate "$kilobytes / 1000")" "$(calculate "$bytes / 1e6")"
}

for count in $((ranks / 10)) "$ranks"; do
    for ((rank = 0; rank < count; rank++)); do
        SLURM_JOB_ID=$count SLURM_STEP_ID=0 SLURM_PROCID=$rank SLURM_STEP_NUM_TASKS=$count ./job
    done
    heading "$count ranks of $functions functions"
    measure table
    measure tree --format tree
    measure 'table by process' --by process
    measure 'csv by process, top 5' --by process --format csv --top 5
    measure 'csv by process' --by process --format csv
    measure 'json by process' --by process --format json
    rm -r selprof.data
done
