// The source of the selected function, or of the one that it is a part of, as the format `source`.

const HOTTEST_LINES = 3;

// Where the selected function has nothing for a view: those that do, hottest first.
function offerOthers(heading, advice, has) {
    const rows = sortByFigure(
        shown.aggregate.rows.filter(row => !row.idle && has(row)),
        "total",
        state.kind,
    );
    const lines = rows.map(row => [
        textOf(row, "total", state.kind),
        textOf(row, "calls"),
        nameCell(nameLink(row.id)),
    ]);
    return [
        remark(advice),
        rows.length > 0 && sheet("others", [titleOf("total", state.kind), "calls", heading], lines),
    ];
}

function makeSourceLine([number, id, text], owner) {
    const row = rowOf(shown.aggregate, id),
        {base, distinction} = functions[id];
    const [entries, time, share] = row?.margins?.[state.kind] ?? ["", "", ""];
    const select = () => change({selected: id});
    const part = id > 0 && id !== owner && link(select, number ? base : base + distinction);
    return element(
        "tr",
        {className: row?.idle ? "faint" : "", ariaSelected: id === shown.selected},
        cell(entries),
        cell(time),
        barCell(share),
        cell(faint(number > 0 && `${number}`)),
        nameCell(element("code", {}, text), part),
    );
}

// A loop counts only with the time that is not in its calls.
function linkHottestLines({lines}, owner) {
    const timeOf = row =>
        numberOf(row, functions[row.id].kind === "call" ? "total" : "self", state.kind);
    const parts = lines
        .map(([, id]) => id !== owner && rowOf(shown.aggregate, id))
        .filter(row => row && timeOf(row) > 0)
        .sort((one, other) => timeOf(other) - timeOf(one));
    const links = parts
        .slice(0, HOTTEST_LINES)
        .map(({id}) => link(() => change({selected: id}), functions[id].base));
    return links.length ? [span("hottest", "hottest:"), ...links] : [];
}

function makeSource() {
    const owner = functions[shown.selected]?.owner ?? shown.selected,
        source = functions[owner]?.source;
    if (!source)
        return offerOthers(
            "functions with source",
            "To see a function's source with the time of each loop and call, add " +
                "`inside` to its rule and rebuild.",
            row => functions[row.id].source,
        );
    const table = sheet(
        "source",
        [
            "entries",
            titleOf("total", state.kind),
            "%",
            "line",
            span("", nameElement(owner, locationOf(owner)), ...linkHottestLines(source, owner)),
        ],
        [],
    );
    for (const line of source.lines.filter(([number, id]) => number || rowOf(shown.aggregate, id)))
        table.append(makeSourceLine(line, owner));
    return [source.obstacle && element("p", {className: "warning"}, source.obstacle), table];
}
