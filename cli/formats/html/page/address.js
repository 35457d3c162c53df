// The state of the page as the fragment of its address, for reloading, Back and links. It holds
// names rather than numbers, so that it also fits the page of a later run.

const SORT_KEYS = [...NUMBER_PLACES.keys(), "name"];

// Threads may share a name.
const THREAD_NAMES = aggregates
    .map(({name}) => name)
    .map((name, index, all) => (all.indexOf(name) === index ? name : `${name} #${index}`));

// What the address lacks, or names in vain, is as the page opens.
function readAddress(views) {
    const fields = new URLSearchParams(location.hash.slice(1));
    const among = (key, choices) => (choices.includes(fields.get(key)) ? fields.get(key) : null);
    const times = run.kinds.map(kind => kind.name);
    const selected = functions.findIndex(each => each.label === fields.get("function"));
    return {
        thread: Math.max(THREAD_NAMES.indexOf(fields.get("thread")), 0),
        kind: times.indexOf(among("time", times) ?? run.time),
        view: among("view", views) ?? "top-down",
        selected: selected > 0 ? selected : null,
        zoom: fields.get("zoom")?.split(".") ?? [],
        search: fields.get("search") ?? "",
        sort: among("sort", SORT_KEYS),
        reversed: fields.has("reversed"),
    };
}

function addressOf({thread, kind, view, selected, zoom, search, sort, reversed}) {
    const time = run.kinds[kind].name;
    const fields = {
        thread: thread && THREAD_NAMES[thread],
        time: time !== run.time && time,
        view: view !== "top-down" && view,
        function: selected && functions[selected].label,
        search,
        sort,
        reversed: reversed && "yes",
        zoom: zoom.join("."),
    };
    return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
}

// A run of keystrokes is one step in the history. Browsers limit how often a page may write to it,
// so the later keystrokes wait for a pause.
class Steps {
    static PAUSE_MS = 100;
    run = null; // the name of the run that the current step is of
    pending = null; // its latest address, until that is written

    flush() {
        if (this.pending) history.replaceState(null, "", this.pending);
        this.pending = null;
    }

    record(address, run) {
        clearTimeout(this.timer);
        if (run && run === this.run) {
            this.pending = address;
            this.timer = setTimeout(() => this.flush(), Steps.PAUSE_MS);
            return;
        }
        this.flush();
        if (address === (location.hash || "#")) return;
        this.run = run;
        history.pushState(null, "", address);
    }

    // The browser has moved to another step.
    forget() {
        this.run = this.pending = null;
    }
}
