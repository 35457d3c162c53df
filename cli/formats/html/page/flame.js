// The flame graph: its zoom, its cursor and the line that describes a frame. Only the frames that
// are in sight are visited, so the cost of a picture follows the window and not the profile.

const LEAST_DRAWN_WIDTH = 0.6,
    LEAST_CURSOR_WIDTH = 4,
    ROWS_AHEAD = 100;

class Flame {
    constructor() {
        this.pane = byId("flame");
        this.canvas = byId("canvas");
        this.pane.onscroll = this.pane.onfocus = this.pane.onblur = () => this.draw();
        this.pane.onkeydown = event => this.press(event);
        this.canvas.onmousemove = event => this.describe(this.frameAt(event) ?? this.cursor);
        this.canvas.onmouseleave = () => this.describe(this.cursor);
        // After the first click of a double click, another frame lies under the pointer.
        this.canvas.onclick = event => event.detail > 1 || this.zoomTo(this.frameAt(event));
        byId("unzoom").onclick = () => this.zoomTo(this.tree.root);
        new ResizeObserver(() => this.draw()).observe(this.pane);
    }

    show(tree) {
        const zoom = tree.frameAt(state.zoom),
            moved = zoom !== this.zoom;
        this.tree = tree;
        this.pane.style.setProperty("--rows", tree.paths.deepest + 1);
        byId("unzoom").disabled = !zoom.parent;
        if (moved) {
            this.zoom = this.cursor = zoom;
            this.scrollTo(zoom.depth - 2);
        }
        if (shown.matches && shown.matches !== this.matches) this.revealMatch();
        this.matches = shown.matches;
        this.describe(this.cursor);
        this.draw();
    }

    zoomTo(frame) {
        if (frame) change({zoom: keysOf(frame), selected: frame.id || state.selected});
    }

    // Calls back with the left edge and the width, in pixels, of each frame that is drawn down to
    // this depth.
    visit(deepest, callback) {
        const {zoom} = this,
            pixels = this.canvas.clientWidth,
            scale = pixels / zoom.width;
        for (let frame = zoom.parent; frame; frame = frame.parent) callback(frame, 0, pixels);
        for (const waiting = zoom.width ? [zoom] : []; waiting.length;) {
            const frame = waiting.pop();
            callback(frame, (frame.start - zoom.start) * scale, frame.width * scale);
            for (const child of frame.depth < deepest ? this.tree.childrenOf(frame) : []) {
                if (child.width * scale < LEAST_DRAWN_WIDTH) break;
                waiting.push(child);
            }
        }
    }

    // The frames at this depth that are wide enough for the cursor, from left to right.
    rowAt(depth) {
        const row = [];
        this.visit(
            depth,
            (frame, left, width) =>
                frame.depth === depth && width >= LEAST_CURSOR_WIDTH && row.push(frame),
        );
        return row.sort((one, other) => one.start - other.start);
    }

    // The widest frame that passes the test and has room for the cursor; or undefined.
    widestSeen(test) {
        let best;
        this.visit(this.tree.widest(test).depth, (frame, left, width) => {
            if (width >= LEAST_CURSOR_WIDTH && test(frame.id) && frame.width > (best?.width ?? 0))
                best = frame;
        });
        return best;
    }

    revealMatch() {
        const frame =
            this.widestSeen(id => id === shown.selected && shown.matches[id]) ??
            this.widestSeen(id => shown.matches[id]);
        if (frame && !this.isInSight(frame))
            this.scrollTo(frame.depth - Math.floor(this.pane.clientHeight / FRAME_HEIGHT / 2));
        this.cursor = frame ?? this.zoom;
    }

    isInSight({depth}) {
        const top = depth * FRAME_HEIGHT - this.pane.scrollTop;
        return top >= 0 && top + FRAME_HEIGHT <= this.pane.clientHeight;
    }

    // Lets the pane scroll as far as there are frames, looking only so far ahead of this row.
    extend(row) {
        let deepest = 0;
        this.visit(
            Math.max(row, this.zoom.depth) + ROWS_AHEAD,
            frame => (deepest = Math.max(deepest, frame.depth)),
        );
        byId("flame-extent").style.height = `${(deepest + 1) * FRAME_HEIGHT}px`;
    }

    scrollTo(row) {
        this.extend(row);
        this.pane.scrollTop = row * FRAME_HEIGHT;
    }

    frameAt({clientX, clientY}) {
        const corner = this.canvas.getBoundingClientRect(),
            x = clientX - corner.left;
        const depth = Math.floor((clientY - corner.top + this.pane.scrollTop) / FRAME_HEIGHT);
        let found = null;
        this.visit(depth, (frame, left, width) => {
            if (frame.depth === depth && x >= left && x < left + width) found = frame;
        });
        return found;
    }

    moveTo(frame) {
        this.cursor = frame ?? this.cursor;
        const {depth, id} = this.cursor,
            {pane} = this,
            top = depth * FRAME_HEIGHT;
        this.extend(depth);
        pane.scrollTop = Math.min(
            top,
            Math.max(pane.scrollTop, top + FRAME_HEIGHT - pane.clientHeight),
        );
        change({selected: id || state.selected}, "moving");
    }

    press(event) {
        const {cursor} = this;
        const beside = step => {
            const row = this.rowAt(cursor.depth);
            return row[row.indexOf(cursor) + step];
        };
        const action = {
            ArrowUp: () => this.moveTo(cursor.parent),
            ArrowDown: () =>
                this.moveTo(this.rowAt(cursor.depth + 1).find(each => each.parent === cursor)),
            ArrowLeft: () => this.moveTo(beside(-1)),
            ArrowRight: () => this.moveTo(beside(1)),
            Enter: () => this.zoomTo(cursor),
        }[event.key];
        if (action && !event.altKey && !event.metaKey) {
            // those are the browser's Back and Forward
            event.preventDefault();
            action();
        }
    }

    // The figures come first, so that no name can push them out of sight.
    describe(frame) {
        const name = frame.parent ? nameElement(frame.id) : "";
        byId("frame").replaceChildren(span("figures", frameFigures(this.tree, frame)), name);
    }

    fillOf({id, depth}, painter) {
        const {aggregate, matches} = shown,
            selfOf = row => row && numberOf(row, "self", state.kind);
        if (matches?.[id]) return painter.match;
        if (matches || !id || depth < this.zoom.depth) return painter.idle;
        const part = selfOf(rowOf(aggregate, id)) / selfOf(hottestRow(aggregate, state.kind));
        return painter.heat(Math.min(Math.sqrt(part), 1) || 0);
    }

    draw() {
        const {pane} = this,
            {scrollTop, clientHeight} = pane,
            focused = pane.matches(":focus");
        if (!this.tree || !clientHeight) return;
        this.extend(scrollTop / FRAME_HEIGHT);
        const painter = new Painter(this.canvas, clientHeight);
        byId("heat").style.background =
            `linear-gradient(to right, ${[0, 0.5, 1].map(part => painter.heat(part))})`;
        this.visit((scrollTop + clientHeight) / FRAME_HEIGHT, (frame, left, width) => {
            const top = frame.depth * FRAME_HEIGHT - scrollTop;
            if (top <= -FRAME_HEIGHT || top >= clientHeight) return;
            const outline =
                focused && frame === this.cursor
                    ? 2
                    : frame.id === shown.selected && width >= LEAST_CURSOR_WIDTH
                      ? 1
                      : 0;
            painter.frame({
                left,
                top,
                width,
                outline,
                fill: this.fillOf(frame, painter),
                forms: () => (frame.parent ? labelForms(frame.id) : ["all", "all"]),
            });
        });
    }
}
