// The table of functions. Only the rows in sight are in the document.

const ROW_HEIGHT = 22,
    SPARE_ROWS = 10;

class Table {
    constructor() {
        this.pane = byId("list");
        this.pane.onscroll = () => this.draw();
        byId("table").onkeydown = event => event.target.tagName === "SELECT" || this.press(event);
        new ResizeObserver(() => this.draw()).observe(this.pane);
    }

    // Makes the titles anew, if what they depend on has changed.
    fit() {
        const layout = [this.order, this.pane.offsetWidth].join();
        if (layout === this.layout) return;
        this.layout = layout;
        this.columns = fitColumns(this.pane);
        byId("table").style.minWidth = `${widthOf(this.columns) + LEAST_NAME_WIDTH}px`;
        byId("titles").replaceChildren(...this.columns.map(makeTitle));
    }

    // Filters and sorts the rows, if what that depends on has changed.
    arrange() {
        const {aggregate, matches} = shown;
        const order = [state.thread, state.kind, sortKey(), state.reversed, state.search].join(
            "\n",
        );
        if (order === this.order) return;
        this.order = order;
        if (matches !== this.matches) this.revealed = null;
        this.matches = matches;
        this.rows = sortRows(
            listedRows(aggregate).filter(row => !matches || matches[row.id]),
            sortKey(),
            state.kind,
            row => labelForms(row.id)[0],
        );
        byId("table").ariaRowCount = this.rows.length + 1;
        this.pane.scrollTop = 0;
    }

    // A new order starts at the top, and a new selection is scrolled to.
    show() {
        const {pane} = this,
            top = this.selectedIndex() * ROW_HEIGHT;
        this.draw();
        if (top >= 0 && state.selected && shown.selected !== this.revealed) {
            const available = pane.clientHeight - byId("titles").offsetHeight - ROW_HEIGHT;
            pane.scrollTop = Math.min(top, Math.max(pane.scrollTop, top - available));
            this.draw();
        }
        this.revealed = shown.selected;
    }

    selectedIndex() {
        return this.rows.findIndex(row => row.id === shown.selected);
    }

    press(event) {
        const page = Math.floor(this.pane.clientHeight / ROW_HEIGHT) - 2;
        const step = {
            ArrowUp: -1,
            ArrowDown: 1,
            PageUp: -page,
            PageDown: page,
            Home: -Infinity,
            End: Infinity,
        }[event.key];
        if (event.key === "Enter" && event.target === byId("table")) zoomToFunction(shown.selected);
        if (step && this.rows.length) {
            event.preventDefault();
            const index = Math.min(Math.max(this.selectedIndex() + step, 0), this.rows.length - 1);
            change({selected: this.rows[index].id}, "moving");
        }
    }

    makeCell(row, column) {
        if (column === NAME_COLUMN) return nameCell(nameElement(row.id, locationOf(row.id)));
        const text = textOf(row, column.key, state.kind);
        if (column.key === "signs")
            return element("td", {className: "faint", title: explainSigns(text).join("\n")}, text);
        if (column.key.endsWith("error")) return cell(faint(text));
        return column.key.endsWith("%") ? barCell(text) : cell(text);
    }

    makeRow(row, index) {
        const onclick = ({detail}) =>
            detail > 1 ? zoomToFunction(row.id) : change({selected: row.id});
        const properties = {id: `function-${row.id}`, ariaRowIndex: index + 2, onclick};
        return element("tr", properties, ...this.columns.map(column => this.makeCell(row, column)));
    }

    draw() {
        this.fit();
        const {rows} = this;
        const gap = count => element("tr", {style: `height: ${count * ROW_HEIGHT}px`});
        const top = Math.min(Math.floor(this.pane.scrollTop / ROW_HEIGHT), rows.length);
        const first = Math.max(top - SPARE_ROWS, 0);
        const end = Math.min(top + Math.ceil(innerHeight / ROW_HEIGHT), rows.length);
        // Rows are not replaced for nothing, since a click that has begun on one would be lost.
        const content = [this.layout, first, end].join();
        if (content !== this.content) {
            const made = rows
                .slice(first, end)
                .map((row, index) => this.makeRow(row, first + index));
            byId("rows").replaceChildren(gap(first), ...made, gap(rows.length - end));
        }
        this.content = content;
        for (const each of byId("rows").querySelectorAll("[id]"))
            each.ariaSelected = each.id === `function-${shown.selected}`;
        byId("table").setAttribute("aria-activedescendant", `function-${shown.selected}`);
    }
}
