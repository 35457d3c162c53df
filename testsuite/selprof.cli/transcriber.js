// Reads every figure off a report's page, for html.exp. It notes each line as the terminal would
// print it, after the options of the report that should have it. Those start with "some" where the
// report has further lines, which the page has no place for.

const transcribe = (options, ...cells) => note(`${options}\t${cells.flat(2).join(" ")}`);

// With whole names in place of the short ones.
function wholeText(original) {
    const copy = original.cloneNode(true);
    all(".function", copy).forEach(name => name.replaceWith(name.title));
    return copy.textContent;
}

const linesOf = sheetClass =>
    all(`.${sheetClass} tr:has(td)`).map(line => [...line.cells].map(wholeText));

function transcribeRow(options, id) {
    const shownFigures = new Map(
        all("dl div").map(each => [each.title, each.lastChild.textContent]),
    );
    const cells = [...byId(`function-${id}`).cells].map(each => each.textContent);
    shownFigures.set("signs", cells.at(-2));
    table.columns.slice(0, -1).forEach(({key}, index) => {
        if (!isBlank(cells[index]) && cells[index] !== shownFigures.get(key))
            throw new Error(
                `${key} is ${cells[index]} in the table, but ${shownFigures.get(key)} beside it`,
            );
    });
    const get = (...keys) => keys.map(key => shownFigures.get(key) ?? "");
    const rest = lengths => [
        get("calls", "unwound", "open", "mean", ...lengths, "max", ...METRIC_KEYS, "signs"),
        wholeName(id),
        functions[id].location,
    ];
    transcribe(
        `--only * ${options}`,
        get("self", "self error", "self %", "total"),
        rest(["p50", "p99"]),
    );
    transcribe(
        `some --sort p90 --only * ${options}`,
        get("total", "total error", "total %", "self"),
        rest(["p50", "p90", "p99"]),
    );
    if (textsOf(".axis .end").some(text => text !== `max ${get("max")}`))
        throw new Error(`the histogram of ${wholeName(id)} does not end at its max`);
}

// The terminal's lines also have self times, metrics and locations, which html.exp takes out.
function transcribeEdges(options) {
    for (const [sheetClass, lead] of [
        ["callers", "from"],
        ["callees", "calls"],
    ]) {
        for (const {
            cells: [total, calls, name],
        } of all(`.${sheetClass} tr:has(td)`))
            transcribe(
                `-f callers ${options}`,
                total.textContent,
                total.title,
                calls.textContent,
                lead,
                wholeText(name),
            );
    }
}

function transcribeFrames(options) {
    for (const waiting = [...flame.tree.childrenOf(flame.tree.root)]; waiting.length;) {
        const frame = waiting.pop();
        waiting.push(...flame.tree.childrenOf(frame));
        flame.describe(frame);
        const [, text, signs = ""] = textsOf("#frame .figures")[0].match(/^(.*?)( \[.*\])?$/);
        transcribe(
            `some -f tree ${options}`,
            text.match(/[~>]?\d[\d,.]*\d?( [num]?s\b|%)?/g).map(figure => figure.replace(/,$/, "")),
            wholeName(frame.id) + signs,
            functions[frame.id].location,
        );
    }
}

function transcribeSheets(options, id) {
    clickOn("#views button", "Values");
    linesOf("values").forEach(line => transcribe(`--only * ${options}`, line));
    clickOn("#views button", "Source");
    if (!functions[id].owner) {
        for (const {cells} of all(".source tr:has(td)")) {
            const [entries, time, share, number] = [...cells].map(wholeText);
            transcribe(
                `-f source ${options}`,
                entries,
                time,
                share,
                number,
                textsOf("code", cells[4]),
                number ? "" : textsOf(".link", cells[4])[0].split(" ")[0],
            );
        }
    }
    if (!state.thread) {
        clickOn("#views button", "Slowest");
        linesOf("slowest").forEach(line => transcribe("-f slowest", line));
        clickOn("#views button", "Threads");
        linesOf("regions").forEach(line =>
            transcribe(
                `--only * ${options}`,
                line,
                functions[aggregates[0].regions[0].id].location,
            ),
        );
    }
}

function transcribeAll() {
    // The history would not take this many steps in a moment.
    steps.record = () => {};
    for (let thread = 0; thread < aggregates.length; thread++) {
        enter("scope", "selectedIndex", thread, "change");
        for (const time of ["running", "waiting", "wall"]) {
            const options = `--time ${time}${thread ? " --by thread" : ""}`;
            clickOn("#times button", time);
            clickOn("#views button", "Top down");
            transcribeFrames(options);
            for (const {id, idle} of table.rows) {
                change({selected: id});
                transcribeRow(options, id);
                transcribeEdges(options);
                if (!idle) transcribeSheets(options, id);
            }
        }
    }
}
