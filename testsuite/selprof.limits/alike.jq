# The figures in which two reports differ. Sampled times and all errors are estimated from the whole
# of a profile, and one rate of the clock serves a whole archive.
def counts: "calls", "open", "unwound", "brief_calls", "counted_calls", "recursive", "merged",
    "approximate", "sampled";
def times: "total_ns", "self_ns", "running_ns", "min_ns", "max_ns";

def figures($place; $is_clocked):
    (counts as $key | {key: "\($place) \($key)", value: .[$key] | tojson}),
    (times as $key | select($is_clocked) | {key: "\($place) \($key)", value: .[$key]});

def table:
    . as $report
    | ([.functions[] | select(.sampled and .calls > .brief_calls)] == []) as $is_clocked
    | [.functions[] | select(.name != "filler") | "\(.symbol)@\(.file):\(.line)" as $place
       | figures($place; $is_clocked or .mode != "auto"),
         {key: "\($place) weights", value: [.histogram[]?.calls] | add | tojson},
         {key: "\($place) slowest", value: [.slowest[]?.value] | length | tojson},
         {key: "\($place) longest", value: .slowest[0]?.duration_ns},
         (.metrics | to_entries[] | {key: "\($place) \(.key)", value: .value | tojson}),
         (.values[]? | figures("\($place) \(.value)"; true))]
      + [.edges[] | {
            key: "\([.caller, .callee] | map(if . then $report.functions[.].symbol else "-" end))",
            value: .calls}] | group_by(.key) | map({key: .[0].key, value: map(.value) | add})
    | from_entries;

map(table) as [$one, $other]
| ($one + $other | keys[]) as $key
| [$one[$key], $other[$key]]
| select(if all(type == "number") and ($key | startswith("[") | not) then (.[0] - .[1] | fabs) > 0.005 * max + 20 else .[0] != .[1] end)
| "\($key): \(.)"
