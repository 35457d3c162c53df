#!/bin/bash
# Many children, and many threads that are alive at once.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

heading "2,000 children that each call a selected function and exit"
build forks plain
build forks auto
read -r plain probed < <(./race -c 11 ./forks.{plain,auto}" 2000")
target "processor time of each, to the plain one's $(calculate "$plain / 2000") ms" "$probed / $plain" '<=' 1.3
SELPROF_OUT=children ./forks.auto 2000
figure "the run's size" "$(du -sk children | cut -f1) / 1024" MB

heading "2,000 starts of that program in one run"
figure "the run's size" "$(
    for _ in $(seq 2000); do SELPROF_OUT=starts ./forks.auto 1; done
    du -sk starts | cut -f1
) / 1024" MB

heading "Duktape with every function selected, on 2,000 live threads"
read -ra flags <<<"$(flags_for auto)"
"$compiler" -O2 -pthread "${flags[@]}" -I/usr/share/duktape /usr/share/duktape/duktape.c \
    "$bench/programs/duktape_threads.c" -lm -o threads
for count in 1 2000; do
    SELPROF_OUT=$count ./threads $count
    "$selprof" report $count -o $count.json
done
# Duktape seeds its hashes and sorts at random, so only the compiler's and the API's counts are fixed.
read -r compared wrong < <(jq -rs '
    map([.functions[] | select(.name | test("^duk_(_parse_|_expr|_emit|lexer_|bi_json|create_heap|destroy_heap)"))
         | {(.name): .calls}] | add) as [$one, $all]
    | [$one | to_entries[] | select(.value > 0) | .value * 2000 != $all[.key]]
    | "\(length) \(map(select(.)) | length)"' 1.json 2000.json)
target "threads counted" "$(jq '.functions[] | select(.name == "serve").calls' 2000.json)" '==' 2000
target "of $compared functions, those without 2,000 times one thread's calls" "$wrong" '==' 0
figure "the profile's size" "$(du -sk 2000 | cut -f1) / 1024" MB
jq -r '"  " + .notes[]' 2000.json
