// The durations of a function's calls, on a logarithmic axis that ends at the longest.

const LEAST_TICK_GAP = 20; // percent of the axis

// The bars that are too short for the clock to tell apart are one.
function findBars({histogram = []}) {
    const bars = [];
    for (let at = 0; at < histogram.length; at += 2) {
        const [from, fromText] = run.layout.bars[histogram[at]];
        const [to, toText] = run.layout.bars[histogram[at] + 1],
            calls = histogram[at + 1];
        const range = fromText === toText ? toText : `${fromText} to ${toText}`;
        if (fromText === toText)
            bars[0] = {from: to / Math.SQRT2, to, range, calls: calls + (bars[0]?.calls ?? 0)};
        else bars.push({from, to, range, calls});
    }
    return bars;
}

function makeHistogram(row) {
    const bars = findBars(row);
    if (!bars.length) return [];
    const octave = ns => Math.log2(Math.max(ns, 4)),
        longest = numberOf(row, "max") ?? 0;
    const low = octave(bars[0].from) - 1,
        high = octave(Math.max(bars.at(-1).to, longest));
    const position = ns => (100 * (octave(ns) - low)) / (high - low);
    const most = Math.max(...bars.map(bar => bar.calls));
    const isSampled = textOf(row, "total").startsWith("~");
    const makeBar = ({from, to, range, calls}) =>
        element("div", {
            title: `${range}: ${isSampled ? "~" : ""}${countOf(calls, "call")}`,
            style: `left: ${position(from)}%; right: ${100 - position(to)}%; height: ${(100 * calls) / most}%`,
        });

    // The right end of the axis is for the label of the longest call.
    const isBounded = !bars[0].range.includes(" to ");
    const ticks = run.layout.ticks.filter(
        ([ns]) => position(ns) > (isBounded ? 26 : 8) && position(ns) < 64,
    );
    const step = Math.ceil(LEAST_TICK_GAP / (position(1000) - position(100)));
    const makeTick = ([ns, text]) => element("span", {style: `left: ${position(ns)}%`}, text);
    return [
        element("h3", {}, "Durations of calls"),
        element(
            "div",
            {className: "histogram", role: "img", ariaLabel: "Histogram"},
            ...bars.map(makeBar),
            element("i", {style: `left: ${position(longest)}%`}),
        ),
        element(
            "div",
            {className: "axis faint"},
            isBounded && span("start", bars[0].range),
            ...ticks.filter((tick, index) => index % step === 0).map(makeTick),
            span("end", `max ${textOf(row, "max")}`),
        ),
    ];
}
