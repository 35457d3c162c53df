// What the line above the flame graph says of a frame.

function rootFigures({count}) {
    const time = `${run.kinds[state.kind].name} time`;
    return count
        ? `100% is ${shown.aggregate.wholes[state.kind][1]} of ${time}; ${countOf(count, "call path")}`
        : `No call path has ${time} here.`;
}

// As the format `tree` has them.
function pathFigures(paths, path) {
    const {total, share, self, calls, signs, metrics} = paths.outlineOf(path);
    return (
        [
            !isBlank(total) && `${titleOf("total", state.kind)} ${total} (${share})`,
            `${titleOf("self", state.kind)} ${self}`,
            `calls ${calls}`,
            ...metrics.map((text, index) => text && `${run.metrics[index]} ${text}`),
        ]
            .filter(Boolean)
            .join(", ") + (signs && ` [${signs}]`)
    );
}

function callerFigures(frame) {
    let callee = frame;
    while (callee.depth > 1) callee = callee.parent;
    const row = rowOf(shown.aggregate, callee.id),
        {kind} = state;
    const self = row ? `${titleOf("self", kind)} ${textOf(row, "self", kind)}` : "time";
    if (frame === callee)
        return `${self} (${textOf(row, "self %", kind)}), calls ${textOf(row, "calls")}`;
    return `${percentOf(frame.width, callee.width)} of the ${self} of ${functions[callee.id].base} came through`;
}

function frameFigures(tree, frame) {
    if (!frame.parent) return rootFigures(tree.paths);
    if (!frame.id) return percentOf(frame.width, shown.aggregate.wholes[state.kind][0]);
    return tree instanceof TopDown ? pathFigures(tree.paths, frame.path) : callerFigures(frame);
}
