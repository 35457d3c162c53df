// How the work is shared: the parallel regions, the selected function on each thread, all the
// threads, and a board's tasks and handlers.

const GROUP = {
    thread: {one: "thread", many: "threads"},
    process: {one: "process", many: "processes"},
    task: {one: "task or handler", many: "tasks and handlers"},
}[run.group];

const threadLink = thread =>
    link(() => change({thread, view: "top-down"}), aggregates[thread].name);

function makeRegions() {
    const all = shown.aggregate.regions.length ? shown.aggregate.regions : aggregates[0].regions;
    if (!all.length) return [];
    const lines = all.map(({id, cells}) => [...Object.values(cells), nameCell(nameLink(id))]);
    return [
        element("h3", {}, "Parallel regions, for each thread"),
        sheet("regions", [...Object.keys(all[0].cells), "region"], lines),
        remark(run.regionsLegend),
    ];
}

// In a region all threads take about as long, so their work tells more than their totals.
function makeSpread() {
    const {kind} = state,
        keys = ["total", "self", "calls", "mean", "max"];
    const members = aggregates
        .map((each, thread) => ({thread, row: rowOf(each, shown.selected)}))
        .filter(({thread, row}) => thread && row && !row.idle);
    if (!members.length) return [];
    const hasWork = members.some(({row}) => row.work);
    const amount = ({row}) => (hasWork ? row.work?.[0] : numberOf(row, "total", kind)) ?? 0;
    members.sort((one, other) => amount(other) - amount(one));
    const lines = members.map(member => {
        const {row, thread} = member;
        const [first, ...rest] = [
            ...(hasWork ? [row.work?.[1] ?? "-"] : []),
            ...keys.map(key => textOf(row, key, kind)),
        ];
        return [
            barCell(first, (100 * amount(member)) / amount(members[0])),
            ...rest,
            nameCell(threadLink(thread)),
        ];
    });
    const titles = [
        ...(hasWork ? ["work"] : []),
        ...keys.map(key => titleOf(key, kind)),
        GROUP.one,
    ];
    return [
        element(
            "h3",
            {},
            nameElement(shown.selected),
            ` ran in ${members.length} of ${aggregates.length - 1} ${GROUP.many}`,
        ),
        sheet("spread", titles, lines),
    ];
}

function makeTasks() {
    const lines = run.tasks.map(([running, share, name]) => {
        const thread = aggregates.findIndex(each => each.name === name);
        return [running, barCell(share), nameCell(thread > 0 ? threadLink(thread) : name)];
    });
    return lines.length > 0 && sheet("tasks", ["running", "%", "task or handler"], lines);
}

// Which threads are busy, and where each spends most of the chosen kind of time.
function makeOverview() {
    if (run.tasks.length || aggregates.length === 1) return [];
    const {kind} = state,
        others = run.kinds.length > 1 ? [1, 2, 0].filter(each => each !== kind) : [];
    const members = aggregates
        .map((aggregate, thread) => ({aggregate, thread, amount: aggregate.wholes[kind][0]}))
        .slice(1)
        .sort((one, other) => other.amount - one.amount);
    const lines = members.map(({aggregate, thread, amount}) => {
        const row = sortByFigure(aggregate.rows, "self", kind)[0];
        const place = row && numberOf(row, "self", kind) > 0 && [faint(" most in "), nameLink(row.id)];
        return [
            barCell(aggregate.wholes[kind][1], (100 * amount) / members[0].amount),
            ...others.map(each => aggregate.wholes[each][1]),
            nameCell(threadLink(thread), ...(place || [])),
        ];
    });
    const titles = [...[kind, ...others].map(each => run.kinds[each].name), GROUP.one];
    return [element("h3", {}, `All ${GROUP.many}`), sheet("overview", titles, lines)];
}

function makeThreads() {
    const made = [makeTasks(), ...makeRegions(), ...makeSpread(), ...makeOverview()].filter(Boolean);
    return made.length ? made : [remark("This function was not called.")];
}
