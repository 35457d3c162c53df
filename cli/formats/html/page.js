// The page's state, and the controls that change it.

const state = {
    aggregate: null,
    selected: null, // a function's number
    matches: null,  // by function, while there is a search
};
const flame = new Flame(state, select), table = new Table(state, select);

function select(id) {
    state.selected = id;
    table.reveal();
    flame.draw();
    showDetails(state, select);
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

function search() {
    const text = byId("search").value.trim().toLowerCase(), {aggregate} = state;
    state.matches = !text ? null : functions.map(({name, location}, id) =>
        id > 0 && `${name} ${location}`.toLowerCase().includes(text));
    table.open();
    const share = text && shareText(matchedTime(aggregate.tree, state.matches), aggregate.busy);
    byId("matches").textContent = text && `${countOf(table.rows.length, "function")}, ${share}`;
}

function showAggregate(index) {
    state.aggregate = openAggregate(index);
    search();
    flame.open();
    select(state.selected ?? state.aggregate.hottest?.id);
}

function setTheme(dark) {
    document.documentElement.classList.toggle("dark", dark);
    flame.draw();
}

function start() {
    const {heading, notes, groups} = figures.run;
    document.title = `${heading} - selprof`;
    byId("heading").textContent = heading;

    // The first two lines are routine: the overhead, and what was read. Any other is a warning.
    const [overhead, sources, ...warnings] = notes.trimEnd().split("\n");
    byId("summary").textContent = overhead;
    byId("summary").parentNode.open = warnings.length > 0;
    byId("notes").textContent = [sources, ...warnings].join("\n");

    figures.aggregates.forEach(({name}, index) =>
        byId("scope").add(new Option(index ? name : `all ${groups}`)));
    byId("scope").hidden = figures.aggregates.length <= 2;
    byId("scope").onchange = event => showAggregate(event.target.selectedIndex);
    byId("search").oninput = () => {
        search();
        flame.draw();
    };
    byId("search").onkeydown = event => {
        if (event.key === "Enter" && table.rows.length) {
            select(table.rows[0].id);
            byId("table").focus();
        }
    };
    document.onkeydown = event => {
        if (event.key === "/" && event.target !== byId("search")) {
            event.preventDefault();
            byId("search").focus();
        }
    };
    showAggregate(0);

    const darkness = matchMedia("(prefers-color-scheme: dark)");
    darkness.onchange = () => setTheme(darkness.matches);
    byId("theme").onclick = () => setTheme(!document.documentElement.classList.contains("dark"));
    setTheme(darkness.matches);
}

start();
