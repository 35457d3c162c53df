// The columns of the table of functions, and the order of its rows.

const COLUMN_PADDING = 10,
    LEAST_NAME_WIDTH = 170,
    GOOD_NAME_WIDTH = 340;
const NAME_COLUMN = {key: "function", sort: "name"};

// As in the terminal, a narrow window gets fewer columns; but it keeps the one that is sorted by.
const SORTED_ONLY = ["total error", "stddev", "p90"];
const DROP_ORDER = ["total %", "p50", "p99", "mean", "max", "max run", "self error", "calls"];

// A column has the key of its texts, and the key that it sorts by. One with no figure is left out.
const COLUMNS = [
    "self",
    "self error",
    "self %",
    "total",
    "total error",
    "total %",
    "calls",
    "mean",
    "stddev",
    "p50",
    "p90",
    "p99",
    "max",
    "max run",
    ...METRIC_KEYS,
    "signs",
].flatMap(key => {
    const texts = listedRows(aggregates[0])
        .map(row => textOf(row, key))
        .filter(text => !isBlank(text));
    const sort = key === "total error" ? "error" : key;
    const least =
        {"self error": 7, "self %": 6, "total %": 6, calls: 6, signs: 1}[key] ?? Math.max(key.length + 1, 8);
    const digits = texts.reduce((most, text) => Math.max(most, text.length), least);
    return texts.length ? [{key, digits, sort: SORT_KEYS.includes(sort) && sort}] : [];
});

const sortKey = () => state.sort ?? run.sort;

// Those that fit the pane, each with its `width` in pixels.
function fitColumns(pane) {
    const context = element("canvas").getContext("2d"),
        {fontSize, fontFamily} = getComputedStyle(pane);
    context.font = `${fontSize} ${fontFamily}`;
    const digit = context.measureText("0").width,
        isSorted = ({sort}) => sort === sortKey();
    let columns = COLUMNS.filter(
        column => isSorted(column) || !SORTED_ONLY.includes(column.key),
    ).map(column => ({...column, width: Math.ceil(column.digits * digit) + COLUMN_PADDING}));
    const wanted = Math.max(Math.min(pane.offsetWidth / 3, GOOD_NAME_WIDTH), LEAST_NAME_WIDTH + 20);
    for (const key of DROP_ORDER) {
        if (pane.offsetWidth - widthOf(columns) < wanted)
            columns = columns.filter(column => column.key !== key || isSorted(column));
    }
    return [...columns, NAME_COLUMN];
}

const widthOf = columns => columns.reduce((sum, {width = 0}) => sum + width, 0);

// A title to click. A second click reverses the order.
function sortButton(id, title, key, current) {
    const onclick = () => change({sort: key, reversed: key === current && !state.reversed});
    const isAscending = (key === "name") !== state.reversed;
    const className = key !== current ? "" : isAscending ? "ascending" : "descending";
    return element("button", {id, className, onclick}, title);
}

// It also offers the columns that are not shown.
function sortMenu() {
    const onchange = event => change({sort: event.target.value, reversed: false});
    const options = [...COLUMNS, NAME_COLUMN]
        .filter(column => column.sort)
        .map(
            ({sort}) =>
                new Option(`by ${titleOf(sort, state.kind)}`, sort, false, sort === sortKey()),
        );
    return element("select", {id: "sort", ariaLabel: "Sort by", onchange}, ...options);
}

function makeTitle({key, sort, width}) {
    const title = key === "signs" ? "" : briefTitleOf(key, state.kind);
    const content = sort ? sortButton(`sort-${sort}`, width ? title : key, sort, sortKey()) : title;
    return element(
        "th",
        {
            className: width ? "" : "name",
            style: width ? `width: ${width}px` : "",
            ariaSort: content.className || null,
        },
        content,
        !width && sortMenu(),
    );
}

function sortRows(rows, key, kind, nameOf) {
    const sign = state.reversed ? -1 : 1;
    if (key !== "name") return sortByFigure(rows, key, kind, sign);
    return rows
        .map(row => [nameOf(row), row])
        .sort(([one], [other]) => sign * ((one > other) - (one < other)))
        .map(([, row]) => row);
}
