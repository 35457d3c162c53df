// The figures that html.c wrote. Times are nanoseconds, or null if they were not measured.
//
//   functions  [name, place] for each; number 0 stands for "no caller"
//   scopes     the whole run, then each thread or process, which alone have the paths
//     rows     an array of ROW_KEYS for each function; a histogram is (from, to, calls) triples
//              and after these, [figure, text] for each of the run's metrics
//     edges    (caller, callee, marks, calls, total) over and over
//     paths    (parent, function, calls, self) over and over; path 0 is the root

const ROW_KEYS = ["id", "marks", "calls", "unwound", "open", "total", "self", "error", "mean",
                  "min", "p50", "p90", "p99", "max", "histogram"];
const EDGE_SIZE = 5, PATH_SIZE = 4;

const figures = JSON.parse(byId("figures").textContent);
const functions = figures.functions.map(([name, place]) => ({name, place}));
const SAMPLED = figures.run.marks.find(mark => mark.sign === "~").bit;

const METRICS = figures.run.metrics.map((title, index) => {
    const key = `metric${index}`;
    const text = row => row[`${key} text`].replace(" us", " µs");
    return {title, key, place: ROW_KEYS.length + index, text};
});

const marksOf = row => figures.run.marks.filter(mark => row.marks & mark.bit);
const timeText = (row, key) =>
    durationText(row[key], row.marks & (key === "self" ? SAMPLED | figures.run.sampledSelf : SAMPLED));

function mergePaths(lists) {
    if (lists.length === 1)
        return lists[0];
    const merged = [0, 0, 0, 0], known = new Map();
    for (const list of lists) {
        const places = new Int32Array(list.length / PATH_SIZE);
        for (let path = 1; path < places.length; path++) {
            const at = path * PATH_SIZE, parent = places[list[at]], id = list[at + 1];
            const key = parent * functions.length + id;
            if (!known.has(key))
                known.set(key, merged.push(parent, id, 0, 0) / PATH_SIZE - 1);
            places[path] = known.get(key);
            merged[places[path] * PATH_SIZE + 2] += list[at + 2];
            merged[places[path] * PATH_SIZE + 3] += list[at + 3];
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

function openScope(index) {
    const {busy, rows, edges} = figures.scopes[index];
    const owners = index ? [figures.scopes[index]] : figures.scopes;
    const lists = owners.map(owner => owner.paths).filter(list => list.length > PATH_SIZE);
    const scope = {busy, edges, tree: growTree(mergePaths(lists)), rows: [], rowOf: []};
    for (const values of rows) {
        const row = {...functions[values[0]]};
        ROW_KEYS.forEach((key, place) => row[key] = values[place]);
        METRICS.forEach(({key, place}) => [row[key], row[`${key} text`]] = values[place]);
        scope.rows.push(scope.rowOf[row.id] = row);
        if (row.self > (scope.hottest?.self ?? -1))
            scope.hottest = row;
    }
    return scope;
}

// The callers of a function if `end` is 1, or its callees if it is 0; longest first.
function neighbours({edges}, id, end) {
    const found = [];
    for (let at = 0; at < edges.length; at += EDGE_SIZE) {
        if (edges[at + end] === id) {
            const [marks, calls, total] = edges.slice(at + 2, at + EDGE_SIZE);
            found.push({id: edges[at + 1 - end], marks, calls, total});
        }
    }
    return found.sort((one, other) => other.total - one.total || other.calls - one.calls);
}
