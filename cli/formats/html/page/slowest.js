// The selected function's longest calls, as the format `slowest`. They are those of the whole run.

function makeCallPath(callers) {
    const steps = callers
        .map(id => (id ? nameLink(id) : "…"))
        .flatMap(step => [" > ", step])
        .slice(1);
    return element(
        "td",
        {className: "name path faint"},
        "from ",
        ...(steps.length ? steps : ["no selected caller"]),
    );
}

function makeSlowCall([duration, waited, start, label, callers, callees, others], index, all) {
    const isNewPath = `${callers}` !== `${all[index - 1]?.[4] ?? ""}`;
    const makeCallee = ([time, offset, depth, id]) => [
        time,
        "",
        offset,
        element("td", {className: "name", style: `padding-left: ${2 * depth + 3}ch`}, nameLink(id)),
    ];
    return [
        [element("td", {className: "strong"}, duration), waited, start, nameCell(label)],
        ...(isNewPath ? [["", "", "", makeCallPath(callers)]] : []),
        ...callees.map(makeCallee),
        ...(others
            ? [["", "", "", nameCell(faint(`and at least ${countOf(others, "shorter call")}`))]]
            : []),
    ];
}

function makeSlowest() {
    const calls = functions[shown.selected]?.slowest;
    if (!calls)
        return [
            remark(
                "This function has no slowest calls. They are the finished, clocked calls of " +
                    "`auto`, `time` and `trace` functions; firmware and profiles of format 1 have none.",
            ),
        ];
    const row = rowOf(aggregates[0], shown.selected);
    const isSampled = textOf(row, "total").startsWith("~");
    return [
        element(
            "h3",
            {},
            nameElement(shown.selected),
            faint(
                ` in the whole run: calls ${textOf(row, "calls")}, median ${textOf(row, "p50")}` +
                    (isSampled ? "; only the clocked ones are here" : ""),
            ),
        ),
        sheet("slowest", ["duration", "waited", "start", "call"], calls.flatMap(makeSlowCall)),
    ];
}
