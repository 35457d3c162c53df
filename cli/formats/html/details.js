// One function: its figures, the durations of its calls, and its callers and callees.

const MOST_NEIGHBOURS = 200;

function makeFigures(row) {
    const pairs = [
        ...["total", "self", "mean"].map(key => [key, timeText(row, key)]),
        ["error of total", durationText(row.error)],
        ...["calls", "unwound", "open"].filter(key => key === "calls" || row[key])
            .map(key => [key, countText(row[key])]),
        ...["p50", "p99", "max"].map(key => [key, durationText(row[key])]),
        ...METRICS.map(({title, text}) => [title, text(row) || "-"]),
    ];
    return element("dl", {}, ...pairs.filter(pair => pair[1] !== "-").map(([title, text]) =>
        element("div", {}, element("dt", {}, title), element("dd", {}, text))));
}

// On a logarithmic axis, with an octave to spare at each end.
function makeHistogram({histogram}) {
    const bars = [];
    for (let at = 0; at < histogram.length; at += 3)
        bars.push({from: histogram[at], to: histogram[at + 1], calls: histogram[at + 2]});
    if (!bars.length)
        return [];
    const octave = ns => Math.log2(Math.max(ns, 4));
    const low = octave(bars[0].from) - 1, span = octave(bars.at(-1).to) + 1 - low;
    const most = Math.max(...bars.map(bar => bar.calls));
    const position = ns => 100 * (octave(ns) - low) / span;
    const makeBar = ({from, to, calls}) => element("div", {
        title: `${durationText(from)} to ${durationText(to)}: ${countOf(calls, "call")}`,
        style: `left: ${position(from)}%; right: ${100 - position(to)}%; ` +
            `height: ${100 * calls / most}%`,
    });
    const ticks = [0, 0.25, 0.5, 0.75, 1].map(part => durationText(2 ** (low + span * part)));
    return [
        element("h3", {}, "Durations of calls"),
        element("div", {className: "histogram", role: "img", ariaLabel: "Histogram"},
                ...bars.map(makeBar)),
        element("div", {className: "axis"}, ...ticks.map(faint)),
    ];
}

function makeNeighbours(title, edges, select) {
    if (!edges.length)
        return "";
    const follow = id => {
        select(id);
        byId("details").querySelector("h2").focus();
    };
    const makeName = id => !id ? faint("no selected caller")
        : element("button", {title: functions[id].name, onclick: () => follow(id)},
                  functions[id].name);
    const makeLine = edge => element("tr", {},
        element("td", {className: "name"}, makeName(edge.id)),
        element("td", {}, countText(edge.calls)), element("td", {}, timeText(edge, "total")));
    const rest = edges.length - MOST_NEIGHBOURS;
    return element("table", {className: title.toLowerCase()},
        element("tr", {}, element("th", {className: "name"}, title),
                element("th", {style: "width: 14ch"}, "calls"),
                element("th", {style: "width: 80px"}, "total")),
        ...edges.slice(0, MOST_NEIGHBOURS).map(makeLine),
        rest > 0 && element("tr", {}, element("td", {className: "name faint"},
                                              `and ${countText(rest)} more`)));
}

function showDetails({aggregate, selected}, select) {
    const pane = byId("details"), row = aggregate.rowOf[selected];
    pane.scrollTop = 0;
    if (!selected) {
        pane.replaceChildren(faint("Select a function to see its callers, callees and durations."));
        return;
    }
    pane.replaceChildren(
        element("h2", {tabIndex: -1}, functions[selected].name),
        faint(functions[selected].location),
        row ? makeFigures(row) : element("p", {}, "It is not among the functions listed here."),
        ...(row ? makeHistogram(row) : []),
        makeNeighbours("Callers", neighbours(aggregate, selected, 1), select),
        makeNeighbours("Callees", neighbours(aggregate, selected, 0), select),
        ...(row ? flagsOf(row) : []).map(flag =>
            element("p", {className: "faint", style: "margin-top: 8px"},
                    `${flag.sign} ${flag.text}`)));
}
