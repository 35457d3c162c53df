# Lists the figures of a report or a timeline that every release must give alike, one a line.
# Other keys, the order of rows, and the estimates of error and overhead are free to change.

def identity: "\(.symbol) \(.file):\(.line)";

def lines($row; $keys): $keys[] as $key | "\($row): \($key) = \(.[$key] | tojson)";

def scope($where):
    .functions as $functions
    | lines($where; ["thread_count", "elapsed_ns", "busy_ns"]),
      (.functions[] | lines("\($where): \(identity)"; [
          "name", "mode", "calls", "unwound", "open", "brief_calls", "counted_calls",
          "total_ns", "self_ns", "mean_ns", "min_ns", "p50_ns", "p90_ns", "p99_ns", "max_ns",
          "sampled", "approximate", "recursive", "merged", "metrics"])),
      (.edges[]
       | (if .caller then $functions[.caller] | identity else "-" end) as $caller
       | lines("\($where): \($caller) -> \($functions[.callee] | identity)"; ["calls", "total_ns"]));

def report:
    lines("run"; ["programs", "process_count", "merged_paths", "incomplete"]),
    scope("run"),
    (.jobs[] | lines("job \(.job)"; ["rank_count", "host_count", "missing_ranks"])),
    (.unmatched_rules[] | "unmatched: \(.file):\(.line): \(.text)"),
    ((.processes, .threads | values)[] | scope([.host, .rank, .pid, .tid, .thread] | tojson));

# The first release gave wrong process numbers here, so a call is known by its thread.
def timeline: .traceEvents[] | select(.ph == "X") | [.tid, .name, .cat, .ts, .dur] | tojson;

if has("traceEvents") then timeline else report end
