// The figures that html.c wrote. Times are nanoseconds, or null if they were not measured.
//
//   functions  [name, location] for each; number 0 stands for "no caller"
//   aggregates the whole run, then each thread or process, which alone have the paths
//     rows     an array of ROW_KEYS for each function; a histogram is (from, to, calls) triples
//              and after these, [figure, text] for each of the run's metrics
//     edges    (caller, callee, flags, calls, total) over and over
//     paths    (parent, function, calls, self) over and over; path 0 is the root

const ROW_KEYS = ["id", "flags", "calls", "unwound", "open", "total", "self", "error", "mean",
                  "min", "p50", "p90", "p99", "max", "histogram"];
const EDGE_SIZE = 5, PATH_SIZE = 4;

const figures = JSON.parse(byId("figures").textContent);
const functions = figures.functions.map(([name, location]) => ({name, location}));
const SAMPLED = figures.run.flags.find(flag => flag.sign === "~").bit;

const METRICS = figures.run.metrics.map((title, index) => {
    const key = `metric${index}`;
    const text = row => row[`${key} text`].replace(" us", " µs");
    return {title, key, index: ROW_KEYS.length + index, text};
});

const flagsOf = row => figures.run.flags.filter(flag => row.flags & flag.bit);
const timeText = (row, key) =>
    durationText(row[key],
                 row.flags & (key === "self" ? SAMPLED | figures.run.sampledSelf : SAMPLED));

function mergePaths(lists) {
    if (lists.length === 1)
        return lists[0];
    const merged = [0, 0, 0, 0], known = new Map();
    for (const list of lists) {
        const mergedIndex = new Int32Array(list.length / PATH_SIZE);
        for (let path = 1; path < mergedIndex.length; path++) {
            const at = path * PATH_SIZE, parent = mergedIndex[list[at]], id = list[at + 1];
            const key = parent * functions.length + id;
            if (!known.has(key))
                known.set(key, merged.push(parent, id, 0, 0) / PATH_SIZE - 1);
            mergedIndex[path] = known.get(key);
            merged[mergedIndex[path] * PATH_SIZE + 2] += list[at + 2];
            merged[mergedIndex[path] * PATH_SIZE + 3] += list[at + 3];
        }
    }
    return merged;
}

// Arrays by path, with no recursion, so that neither size nor depth matters. A path's children
// are linked widest first; 0 ends the list.
function growTree(paths) {
    const size = paths.length / PATH_SIZE;
    const [parent, id, calls, self] = [0, 1, 2, 3].map(field =>
        new Float64Array(size).map((zero, path) => paths[path * PATH_SIZE + field]));
    const width = self.slice(), start = new Float64Array(size);
    const [depth, child, sibling] = [0, 0, 0].map(() => new Int32Array(size));
    for (let path = size - 1; path > 0; path--)
        width[parent[path]] += width[path];
    const order = new Int32Array(size - 1).map((zero, index) => index + 1);
    for (const path of order.sort((one, other) => width[one] - width[other])) {
        sibling[path] = child[parent[path]];
        child[parent[path]] = path;
    }
    for (let path = 0; path < size; path++) {
        for (let each = child[path], left = start[path]; each; each = sibling[each]) {
            depth[each] = depth[path] + 1;
            start[each] = left;
            left += width[each];
        }
    }
    return {size, parent, id, calls, self, width, start, depth, child, sibling};
}

function openAggregate(index) {
    const {busy, rows, edges} = figures.aggregates[index];
    const owners = index ? [figures.aggregates[index]] : figures.aggregates;
    const lists = owners.map(owner => owner.paths).filter(list => list.length > PATH_SIZE);
    const aggregate = {busy, edges, tree: growTree(mergePaths(lists)), rows: [], rowOf: []};
    for (const values of rows) {
        const row = {...functions[values[0]]};
        ROW_KEYS.forEach((key, index) => row[key] = values[index]);
        METRICS.forEach(({key, index}) => [row[key], row[`${key} text`]] = values[index]);
        aggregate.rows.push(aggregate.rowOf[row.id] = row);
        if (row.self > (aggregate.hottest?.self ?? -1))
            aggregate.hottest = row;
    }
    return aggregate;
}

// The callers of a function if `end` is 1, or its callees if it is 0; longest first.
function neighbours({edges}, id, end) {
    const found = [];
    for (let at = 0; at < edges.length; at += EDGE_SIZE) {
        if (edges[at + end] === id) {
            const [flags, calls, total] = edges.slice(at + 2, at + EDGE_SIZE);
            found.push({id: edges[at + 1 - end], flags, calls, total});
        }
    }
    return found.sort((one, other) => other.total - one.total || other.calls - one.calls);
}
