// The table of functions. Only the rows in sight are in the document.

const ROW_HEIGHT = 22, SPARE_ROWS = 10, LEAST_NAME_WIDTH = 200;

// A width is in digits.
const MOST_CALLS = figures.aggregates[0].rows.reduce(
    (most, values) => Math.max(most, values[ROW_KEYS.indexOf("calls")]), 1e5);
const timeColumn = (key, text = row => timeText(row, key)) => ({title: key, key, width: 8, text});
const shareColumn = key => ({title: "%", key, width: 6, share: true});
const COLUMNS = [
    timeColumn("total"), shareColumn("total"), timeColumn("self"), shareColumn("self"),
    {title: "calls", key: "calls", width: countText(MOST_CALLS).length,
     text: row => countText(row.calls)},
    timeColumn("mean"), timeColumn("p99", row => durationText(row.p99)),
    ...METRICS.map(metric => ({...metric, width: figures.aggregates[0].rows.reduce(
        (most, values) => Math.max(most, values[metric.index][1].length),
        metric.title.length + 2)})),
    {title: "function", key: "name"},
];
const widthOf = column => column.width ? `${column.width}ch + 12px` : `${LEAST_NAME_WIDTH}px`;

class Table {
    constructor(state, select) {
        this.state = state;
        this.select = select;
        this.pane = byId("list");
        this.column = COLUMNS[0];
        this.ascending = false;
        this.titles = COLUMNS.map(column => this.makeTitle(column));
        byId("titles").append(...this.titles);
        byId("table").style.minWidth = `calc(${COLUMNS.map(widthOf).join(" + ")})`;
        this.pane.onscroll = () => this.draw();
        byId("table").onkeydown = event => this.press(event);
        new ResizeObserver(() => this.draw()).observe(this.pane);
    }

    makeTitle(column) {
        const onclick = () => {
            this.ascending = column === this.column ? !this.ascending : column.key === "name";
            this.column = column;
            this.open();
        };
        const style = column.width ? `width: calc(${widthOf(column)})` : "";
        return element("th", {className: column.key, style},
                       element("button", {onclick}, column.title));
    }

    // A time that was not measured comes last, either way.
    open() {
        const {aggregate, matches} = this.state, {key} = this.column;
        const sign = this.ascending ? 1 : -1;
        this.rows = aggregate.rows.filter(row => !matches || matches[row.id]);
        this.rows.sort(({[key]: one}, {[key]: other}) =>
            (one === null) - (other === null) || sign * ((one > other) - (one < other)));
        const order = this.ascending ? "ascending" : "descending";
        this.titles.forEach((title, index) =>
            title.ariaSort = COLUMNS[index] === this.column ? order : null);
        byId("table").ariaRowCount = this.rows.length + 1;
        this.pane.scrollTop = 0;
        this.draw();
    }

    selectedIndex() {
        return this.rows.findIndex(row => row.id === this.state.selected);
    }

    reveal() {
        const {pane} = this, top = this.selectedIndex() * ROW_HEIGHT;
        const available = pane.clientHeight - byId("titles").offsetHeight - ROW_HEIGHT;
        if (top >= 0)
            pane.scrollTop = Math.min(top, Math.max(pane.scrollTop, top - available));
        this.draw();
    }

    press(event) {
        const page = Math.floor(this.pane.clientHeight / ROW_HEIGHT) - 2;
        const step = {ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page,
                      Home: -Infinity, End: Infinity}[event.key];
        if (step && this.rows.length) {
            event.preventDefault();
            const index = Math.min(Math.max(this.selectedIndex() + step, 0), this.rows.length - 1);
            this.select(this.rows[index].id);
        }
    }

    makeCell(row, {key, share, text}) {
        if (text)
            return element("td", {}, text(row));
        if (share) {
            const part = shareText(row[key], this.state.aggregate.busy);
            return element("td", {className: "share", style: `--share: ${part}`}, part);
        }
        const signs = flagsOf(row).map(flag => flag.sign).join("").replace("~", "");
        return element("td", {className: "name", title: row.name}, row.name,
                       faint(signs && `[${signs}]`), faint(row.location));
    }

    makeRow(row, index) {
        const properties = {id: `function-${row.id}`, ariaRowIndex: index + 2,
                            ariaSelected: row.id === this.state.selected,
                            onclick: () => this.select(row.id)};
        return element("tr", properties, ...COLUMNS.map(column => this.makeCell(row, column)));
    }

    draw() {
        const {rows} = this;
        const gap = count => element("tr", {style: `height: ${count * ROW_HEIGHT}px`});
        const top = Math.min(Math.floor(this.pane.scrollTop / ROW_HEIGHT), rows.length);
        const first = Math.max(top - SPARE_ROWS, 0);
        const end = Math.min(top + Math.ceil(innerHeight / ROW_HEIGHT), rows.length);
        const shown = rows.slice(first, end).map((row, index) => this.makeRow(row, first + index));
        byId("rows").replaceChildren(gap(first), ...shown, gap(rows.length - end));
        byId("table").setAttribute("aria-activedescendant", `function-${this.state.selected}`);
    }
}
