// The page's state, and the controls that change it. Everything is drawn from the state alone.

const VIEWS = {
    "top-down": {title: "Top down", Tree: TopDown},
    "bottom-up": {title: "Bottom up", Tree: BottomUp},
    source: {title: "Source", make: makeSource},
    values: {title: "Values", make: makeValues},
    slowest: {title: "Slowest calls", make: makeSlowest},
    ...((aggregates.length > 1 || aggregates[0].regions.length || run.tasks.length) && {
        threads: {title: GROUP.many.replace(/^./, first => first.toUpperCase()), make: makeThreads},
    }),
};

const state = readAddress(Object.keys(VIEWS));
const shown = {}; // what follows from it: the aggregate, its paths, the matches and the selection
const steps = new Steps(),
    flame = new Flame(),
    table = new Table();

// Calls `make` again only when the key has changed.
const memories = new Map();
function remember(name, key, make) {
    if (memories.get(name)?.key !== key) memories.set(name, {key, value: make()});
    return memories.get(name).value;
}

const treeOf = view => remember(view, shown.paths, () => new VIEWS[view].Tree(shown.paths));

// Changes that have the same `run` in a row are one step in the history.
function change(changes, run) {
    Object.assign(state, changes);
    steps.record(addressOf(state), run);
    render();
}

function showView(view) {
    const turns = (view === "bottom-up") !== (state.view === "bottom-up");
    change({view, zoom: turns ? [] : state.zoom});
}

function zoomToFunction(id) {
    const view = VIEWS[state.view].Tree ? state.view : "top-down";
    const frame = treeOf(view).widest(each => each === id);
    if (id && frame.parent) change({view, selected: id, zoom: keysOf(frame)});
}

// A pane is refilled only when what it shows has changed, and scrolls only for another subject.
function fill(id, subject, variant, make) {
    const pane = byId(id);
    remember(id, [subject, variant, state.thread, state.kind].join(), () => {
        const {scrollTop} = pane;
        pane.replaceChildren(...make(shown).filter(Boolean));
        pane.scrollTop = pane.subject === subject ? scrollTop : 0;
        pane.subject = subject;
        pane.querySelector("[aria-selected=true]")?.scrollIntoView({block: "nearest"});
    });
}

function renderControls() {
    const {aggregate} = shown;
    const choice = (id, isChosen, onclick, ...content) =>
        element("button", {id, ariaPressed: isChosen, onclick}, ...content);
    byId("views").replaceChildren(
        ...Object.entries(VIEWS).map(([view, {title}]) =>
            choice(`view-${view}`, view === state.view, () => showView(view), title),
        ),
    );
    const kinds = run.kinds.length > 1 ? [1, 2, 0] : [];
    byId("times").replaceChildren(
        ...kinds.map(kind =>
            choice(
                `time-${run.kinds[kind].name}`,
                kind === state.kind,
                () => change({kind}),
                `${run.kinds[kind].name} `,
                faint(aggregate.wholes[kind][1]),
            ),
        ),
    );
    byId("scope").selectedIndex = state.thread;
    if (byId("search").value !== state.search) byId("search").value = state.search;
}

function describeMatches({aggregate, matches, paths}) {
    const time = matchedTime(paths, matches);
    const isUnseen = time > 0 && VIEWS[state.view].Tree && !flame.widestSeen(id => matches[id]);
    const isTimed = table.rows.some(row => !row.idle && !isBlank(textOf(row, "total", state.kind)));
    return (
        countOf(table.rows.length, "function") +
        (isTimed ? `, ${percentOf(time, aggregate.wholes[state.kind][0])}` : "") +
        (isUnseen ? "; Enter zooms" : "")
    );
}

// Not a loop or a call that has only come along with its function.
const firstMatch = ({matches}) => matches && table.rows.find(({id}) => !matches[functions[id].owner]);

function render() {
    const {thread, kind, view} = state,
        {make} = VIEWS[view],
        focus = document.activeElement;
    const wasInDetails = byId("details").contains(focus);
    shown.aggregate = aggregates[thread];
    shown.paths = remember("paths", `${thread} ${kind}`, () => readPaths(thread, kind));
    shown.matches = remember("matches", state.search, () => findMatches(state.search));
    shown.selected = state.selected;
    table.arrange();
    shown.selected ??= (firstMatch(shown) ?? hottestRow(shown.aggregate, kind))?.id;

    renderControls();
    byId("flames").hidden = Boolean(make);
    byId("sheets").hidden = !make;
    const owner = (view === "source" && functions[shown.selected]?.owner) || shown.selected;
    if (make)
        fill("sheets", `${view} ${owner}`, [shown.selected, state.sort, state.reversed], make);
    else flame.show(treeOf(view));
    byId("matches").textContent = shown.matches ? describeMatches(shown) : "";
    table.show();
    fill("details", shown.selected, "", makeDetails);
    if (!focus.isConnected)
        (byId(focus.id) ?? byId(wasInDetails ? "function" : "sheets"))?.focus({
            preventScroll: true,
        });
}

function setTheme(dark) {
    document.documentElement.classList.toggle("dark", dark);
    flame.draw();
}

function describeRun() {
    document.title = `${run.heading} - selprof`;
    byId("heading").textContent = run.heading;
    byId("filter").hidden = !run.filter;
    byId("filter").textContent =
        `Filtered: ${run.filter}. Frames keep their whole width, and what is left out is grey.`;

    // The first two lines are routine: the overhead, and what was read. Any other is a warning.
    const [overhead, sources, ...warnings] = run.notes.trimEnd().split("\n");
    byId("summary").textContent = overhead;
    byId("summary").classList.toggle("warning", run.inflated);
    byId("summary").parentNode.open = warnings.length > 0;
    byId("notes").textContent = [...warnings, sources].join("\n");

    // They have no frames and sort last, yet they are what to select next.
    byId("switched-off").hidden = !listedRows(aggregates[0]).some(row => hasMark(row, "s"));
    byId("switched-off").onclick = () => change({search: "[s]", selected: null});

    aggregates.forEach(({name}, index) =>
        byId("scope").add(new Option(index ? name : `all ${GROUP.many}`)),
    );
    byId("scope").hidden = aggregates.length === 1;
}

function start() {
    describeRun();
    byId("scope").onchange = event => change({thread: event.target.selectedIndex});
    byId("search").oninput = ({target: {value}}) =>
        change({search: value, selected: value.trim() ? null : shown.selected}, "typing");
    byId("search").onkeydown = event => {
        if (event.key !== "Enter" || !table.rows.length) return;
        if (VIEWS[state.view].Tree && !flame.widestSeen(id => shown.matches?.[id] ?? true))
            zoomToFunction(treeOf(state.view).widest(id => shown.matches?.[id]).id);
        byId("table").focus();
    };
    document.onkeydown = event => {
        if (event.key === "/" && event.target !== byId("search")) {
            event.preventDefault();
            byId("search").select();
            byId("search").focus();
        }
        // In a search with text, Escape clears that.
        const clearsSearch = event.target === byId("search") && state.search;
        if (event.key === "Escape" && !clearsSearch && state.zoom.length) change({zoom: []});
    };
    onpopstate = () => {
        steps.forget();
        Object.assign(state, readAddress(Object.keys(VIEWS)));
        render();
    };

    const darkness = matchMedia("(prefers-color-scheme: dark)");
    darkness.onchange = () => setTheme(darkness.matches);
    byId("theme").onclick = () => setTheme(!document.documentElement.classList.contains("dark"));
    setTheme(darkness.matches);
    render();
}

start();
