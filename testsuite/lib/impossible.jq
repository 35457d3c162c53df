# Prints a line for each relation that the rows of a report break. A null breaks none.

def ascending: map(values) | . == sort;

# Each figure is rounded to a nanosecond.
def check($run):
    (select([0, .min_ns, .mean_ns, .max_ns] | ascending | not) | "min <= mean <= max"),
    (select([.min_ns, .p50_ns, .p90_ns, .p99_ns, .max_ns] | ascending | not) | "percentiles ascend"),
    (select(.stddev_ns and .stddev_ns > (.max_ns - .min_ns) / 2 + 1) | "stddev <= half the range"),
    (select([0, .self_ns, .total_ns] | ascending | not) | "self <= total"),
    (select([0, .self_running_ns, .running_ns, .total_ns] | ascending | not) | "running <= total"),
    (select([.self_running_ns, .self_ns] | ascending | not) | "self running <= self"),
    (select(.error_ns and .error_ns > $run.busy_ns + 1) | "error <= the run"),
    (select($run.cpu_ns and .self_running_error_ns > ([$run.cpu_ns, .self_running_ns] | max) + 1)
        | "running error <= the processor time"),
    (select(.brief_calls + ([.unwound, .counted_calls] | max) > .calls) | "parts of calls <= calls"),
    (select((.window | not) and .open > .calls) | "open <= calls");

(., .threads[]?, .processes[]?) as $run
| (.window_ns != null) as $window
| $run.functions[]
| "\(.name) breaks \(. + {window: $window} | check($run)): \(del(.histogram))"
