// The figures that the command wrote. Every text is the terminal's own, marks included; numbers
// serve only to sort and to draw. A "kind" is an index into run.kinds: wall, running or waiting.
//
//   functions    by number, from 1 on; see functions.c
//   aggregates   the whole run, and then each thread or process if there are several
//     rows       `texts` and `numbers` follow run.layout, with the metrics after them
//     edges      (caller, callee, calls, the total in each kind, outline) over and over
//   #paths-N     for each aggregate: (parent, function, the self time in each kind, outline) over
//                and over. Path 0 is the root, and function 0 is what a filter has left out.
//
// An outline is "calls|signs|metrics" and then ";total|share|self" for each kind, which is empty
// where it would repeat the first.

const figures = JSON.parse(byId("figures").textContent);
const {run, functions, aggregates} = figures;
const METRIC_KEYS = run.metrics.map(title => `+${title}`);

// A key -> where its figure stands, for each kind.
function placesOf(keys) {
    const places = new Map();
    [...keys, ...METRIC_KEYS].forEach((key, at) =>
        places.set(key, [...(places.get(key) ?? []), at]),
    );
    return places;
}

const TEXT_PLACES = placesOf(run.layout.texts),
    NUMBER_PLACES = placesOf(run.layout.numbers);
const placeIn = (places, key, kind) => places.get(key)[kind] ?? places.get(key)[0];

function textOf(row, key, kind = 0) {
    row.cells ??= row.texts.split("|");
    return row.cells[placeIn(TEXT_PLACES, key, kind)];
}

const numberOf = (row, key, kind = 0) => row.numbers[placeIn(NUMBER_PLACES, key, kind)];

// "self run" for "self", as the terminal has it.
const titleOf = (key, kind) => run.kinds[kind][key] ?? key.replace(/^\+/, "");

// An error or a share stands right after the time that it is of.
const briefTitleOf = (key, kind) => titleOf(key, kind).replace(/^\w+ (?=%|error)/, "");

function readOutline(outline, kind) {
    const [common, ...times] = outline.split(";");
    const [calls, signs, ...metrics] = common.split("|");
    const [total, share, self] = (times[kind] || times[0]).split("|");
    return {calls, signs, metrics, total, share, self};
}

function rowOf(aggregate, id) {
    aggregate.byId ??= new Map(aggregate.rows.map(row => [row.id, row]));
    return aggregate.byId.get(id);
}

const marksOf = row => (row.texts.includes("~") ? "~" : "") + textOf(row, "signs");
const hasMark = (row, mark) => Boolean(row) && marksOf(row).includes(mark);

// The rows that --only and --top leave.
const listedRows = aggregate => aggregate.chosen?.map(id => rowOf(aggregate, id)) ?? aggregate.rows;

// The larger first unless `sign` is -1. What was not measured, or never ran, comes last either way.
function sortByFigure(rows, key, kind, sign = 1) {
    const at = placeIn(NUMBER_PLACES, key, kind),
        calls = placeIn(NUMBER_PLACES, "calls");
    return [...rows].sort(
        ({numbers: one, idle = false}, {numbers: other, idle: otherIdle = false}) =>
            idle - otherIdle ||
            (one[at] === null) - (other[at] === null) ||
            sign * (other[at] - one[at] || other[calls] - one[calls]),
    );
}

function hottestRow(aggregate, kind) {
    aggregate.hottest ??= [];
    return (aggregate.hottest[kind] ??= sortByFigure(listedRows(aggregate), "self", kind)[0]);
}

// The callers of a function if `end` is 1, or its callees if it is 0; longest first.
function neighbours({edges}, id, end, kind) {
    const found = [],
        size = 4 + run.kinds.length;
    for (let at = 0; at < edges.length; at += size) {
        if (edges[at + end] === id)
            found.push({
                id: edges[at + 1 - end],
                calls: edges[at + 2],
                total: edges[at + 3 + kind] ?? -1,
                outline: edges[at + size - 1],
            });
    }
    return found.sort((one, other) => other.total - one.total || other.calls - one.calls);
}
