// The trees that the flame graph draws. A frame's children are made when they are first needed, so
// neither the size nor the depth of a profile matters.

// The call paths of an aggregate in one kind of time, as arrays by path.
function readPaths(index, kind) {
    const list = (aggregates[index].paths ??= JSON.parse(byId(`paths-${index}`).textContent));
    const stride = 3 + run.kinds.length,
        size = list.length / stride;
    const [parent, id, depth, child, sibling] = [0, 0, 0, 0, 0].map(() => new Int32Array(size));
    const self = new Float64Array(size);
    for (let path = 1; path < size; path++) {
        parent[path] = list[path * stride];
        id[path] = list[path * stride + 1];
        self[path] = list[path * stride + 2 + kind];
        depth[path] = depth[parent[path]] + 1;
    }
    const width = self.slice();
    let count = 0,
        deepest = 0;
    for (let path = size - 1; path > 0; path--) {
        if (!width[path]) continue;
        width[parent[path]] += width[path];
        sibling[path] = child[parent[path]];
        child[parent[path]] = path;
        count += id[path] > 0;
        deepest = Math.max(deepest, depth[path]);
    }
    const outlineOf = path => readOutline(list[(path + 1) * stride - 1], kind);
    return {size, count, deepest, parent, id, self, width, child, sibling, outlineOf};
}

// The time at or beneath a function that matches, with none of it counted twice.
function matchedTime({size, parent, id, self}, matches) {
    const within = new Uint8Array(size);
    let sum = 0;
    for (let path = 1; path < size; path++) {
        within[path] = within[parent[path]] || matches[id[path]];
        sum += within[path] * self[path];
    }
    return sum;
}

// A frame has an `id`, a `width`, and what its tree needs. A tree adds `root`, and `grow(frame)`.
class Tree {
    constructor(paths, root) {
        this.paths = paths;
        this.root = {...root, id: 0, width: paths.width[0], start: 0, depth: 0};
    }

    // Widest first.
    childrenOf(frame) {
        if (!frame.children) {
            frame.children = this.grow(frame).sort((one, other) => other.width - one.width);
            let {start} = frame;
            for (const child of frame.children) {
                Object.assign(child, {parent: frame, depth: frame.depth + 1, start});
                start += child.width;
            }
        }
        return frame.children;
    }

    // Follows the keys from the root, as far as this tree has them.
    frameAt(keys) {
        let frame = this.root;
        for (const key of keys) {
            const child = this.childrenOf(frame).find(each => keyOf(each.id) === key);
            if (!child) break;
            frame = child;
        }
        return frame;
    }
}

// Callers above their callees. A frame is a call path.
class TopDown extends Tree {
    constructor(paths) {
        super(paths, {path: 0});
    }

    grow({path}) {
        const {id, width, child, sibling} = this.paths,
            frames = [];
        for (let each = child[path]; each; each = sibling[each])
            frames.push({id: id[each], width: width[each], path: each});
        return frames;
    }

    // The widest frame of a function that passes the test; or the root.
    widest(test) {
        const {size, parent, id, width} = this.paths,
            keys = [];
        let best = 0;
        for (let path = 1, most = 0; path < size; path++) {
            if (width[path] > most && test(id[path])) most = width[(best = path)];
        }
        for (; best; best = parent[best]) keys.push(keyOf(id[best]));
        return this.frameAt(keys.reverse());
    }
}

// Each function's self time, above the callers through which it came. A frame has the paths whose
// self time it holds, and for each the caller that is to come next.
class BottomUp extends Tree {
    constructor(paths) {
        const sources = [];
        paths.self.forEach((time, path) => time && sources.push(path));
        super(paths, {sources, next: sources});
    }

    grow({sources, next}) {
        const {parent, id, self} = this.paths,
            frames = new Map();
        next.forEach((path, index) => {
            if (!path) return;
            if (!frames.has(id[path]))
                frames.set(id[path], {id: id[path], width: 0, sources: [], next: []});
            const frame = frames.get(id[path]);
            frame.width += self[sources[index]];
            frame.sources.push(sources[index]);
            frame.next.push(parent[path]);
        });
        return [...frames.values()];
    }

    widest(test) {
        return this.childrenOf(this.root).find(frame => test(frame.id)) ?? this.root;
    }
}

// A few characters that stand for a function in the address, also in a later run's page.
function keyOf(id) {
    const hash = text =>
        [...text].reduce((sum, each) => Math.imul(sum ^ each.codePointAt(0), 16777619), 2166136261);
    return (functions[id].key ??= (hash(functions[id].label) >>> 0).toString(36));
}

function keysOf(frame) {
    const keys = [];
    for (; frame.parent; frame = frame.parent) keys.push(keyOf(frame.id));
    return keys.reverse();
}
