// The selected function: its names and figures, and its callers and callees.

const MOST_NEIGHBOURS = 200;

const explainSigns = signs => [...signs].map(sign => `${sign} ${run.signs[sign]}`);

// The text stays selected, so that it can be copied by hand where a browser refuses.
function copyable(className, text) {
    const code = element("code", {className}, text);
    const onclick = ({target}) => {
        getSelection().selectAllChildren(code);
        target.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl-C";
    };
    return element("div", {className: "copyable"}, code, element("button", {onclick}, "Copy"));
}

function makeNames(id) {
    const rule = ruleOf(id),
        isShortened = !functions[id].owner && wholeName(id) !== functions[id].label;
    return [
        rule && element("div", {className: "labelled"}, faint("rule"), copyable("rule", rule)),
        functions[id].family &&
            element(
                "div",
                {className: "labelled"},
                faint("all of this name"),
                copyable("rule", functions[id].family),
            ),
        isShortened &&
            element(
                "details",
                {},
                element("summary", {className: "faint"}, "whole name"),
                copyable("whole", wholeName(id)),
            ),
    ];
}

function makeFigures(row) {
    const keys = [
        "self",
        "self %",
        "self error",
        "calls",
        "total",
        "total %",
        "total error",
        "mean",
        "p50",
        "p90",
        "p99",
        "max",
        "max run",
        "unwound",
        "open",
        ...METRIC_KEYS,
    ];
    const made = keys
        .map(key => [key, textOf(row, key, state.kind)])
        .filter(([, text]) => !isBlank(text))
        .map(([key, text]) =>
            element(
                "div",
                {title: key},
                element("dt", {}, briefTitleOf(key, state.kind)),
                element("dd", {}, text),
            ),
        );
    return element("dl", {}, ...made);
}

function makeNeighbours(title, edges) {
    const makeLine = ({id, outline}) => {
        const {total, share, calls, signs} = readOutline(outline, state.kind);
        return [
            Object.assign(barCell(total, share), {title: share}),
            calls,
            nameCell(
                id ? nameLink(id) : faint("no selected caller"),
                faint(signs && ` [${signs}]`),
            ),
        ];
    };
    const rest = edges.length - MOST_NEIGHBOURS;
    return [
        edges.length > 0 &&
            sheet(
                title.toLowerCase(),
                [titleOf("total", state.kind), "calls", title],
                edges.slice(0, MOST_NEIGHBOURS).map(makeLine),
            ),
        rest > 0 && remark(`and ${countOf(rest, "other")}`),
    ];
}

function makeDetails({aggregate, selected: id}) {
    if (!id) return [remark("No selected function was called here.")];
    const row = rowOf(aggregate, id),
        {scope, parent, base, distinction} = functions[id];
    const head = [
        element("h2", {tabIndex: -1, id: "function"}, parent + base + distinction),
        remark([locationOf(id), scope && `in ${scope.slice(0, -2)}`].filter(Boolean).join(", ")),
    ];
    if (!row) return [...head, element("p", {}, "It was not called here."), ...makeNames(id)];
    return [
        ...head,
        makeFigures(row),
        ...makeNames(id),
        ...makeNeighbours("Callers", neighbours(aggregate, id, 1, state.kind)),
        ...makeNeighbours("Callees", neighbours(aggregate, id, 0, state.kind)),
        element("div", {className: "durations"}, ...makeHistogram(row)),
        ...explainSigns(marksOf(row)).map(text => remark(text)),
    ];
}
