// The flame graph, with callers on top. Only the frames that are in sight and wide enough to see
// are drawn, so the cost of a picture follows the window and not the profile.

const FRAME_HEIGHT = 17, LEAST_FRAME_WIDTH = 0.6, LEAST_LABEL_WIDTH = 36;

class Flame {
    constructor(state, select) {
        this.state = state;
        this.select = select;
        this.pane = byId("flame");
        this.canvas = byId("canvas");
        this.pane.onscroll = () => this.draw();
        this.pane.onkeydown = event => this.press(event);
        this.pane.onfocus = this.pane.onblur = () => this.draw();
        this.canvas.onmousemove = event => this.describe(this.pathAt(event) ?? this.cursor);
        this.canvas.onmouseleave = () => this.describe(this.cursor);
        this.canvas.onclick = event => this.zoomTo(this.pathAt(event) ?? this.zoom);
        byId("unzoom").onclick = () => this.zoomTo(0);
        new ResizeObserver(() => this.draw()).observe(this.pane);
    }

    open() {
        this.tree = this.state.aggregate.tree;
        const deepest = this.tree.depth.reduce((one, other) => Math.max(one, other));
        const height = Math.max(deepest + 1, 2) * FRAME_HEIGHT;
        this.pane.style.height = `min(${height}px, 46vh)`;
        this.zoomTo(0);
    }

    zoomTo(path) {
        const {tree} = this;
        this.zoom = path;
        byId("unzoom").disabled = !path;
        let deepest = 0;
        this.visit(Infinity, each => deepest = Math.max(deepest, tree.depth[each]));
        this.rowCount = deepest + 1;
        byId("flame-extent").style.height = `${this.rowCount * FRAME_HEIGHT}px`;
        this.pane.scrollTop = (tree.depth[path] - 2) * FRAME_HEIGHT;
        this.moveTo(path);
    }

    moveTo(path) {
        const {tree, pane} = this, top = tree.depth[path] * FRAME_HEIGHT;
        this.cursor = path;
        pane.scrollTop =
            Math.min(top, Math.max(pane.scrollTop, top + FRAME_HEIGHT - pane.clientHeight));
        this.describe(path);
        if (path)
            this.select(tree.id[path]);
        else
            this.draw();
    }

    describe(path) {
        const {tree} = this, {busy} = this.state.aggregate;
        const time = durationText(tree.width[path]);
        const text = path
            ? `${time} (${shareText(tree.width[path], busy)}), ` +
              `self ${durationText(tree.self[path])}, ${countOf(tree.calls[path], "call")}`
            : `${time} on ${countOf(tree.size - 1, "call path")}; click a frame to zoom`;
        byId("frame").replaceChildren(element("b", {}, functions[tree.id[path]].name), " ", text);
    }

    // Calls back with the left edge and the width, in pixels, of each frame that can be seen
    // down to this depth.
    visit(deepest, callback) {
        const {parent, width, start, depth, child, sibling} = this.tree, {zoom} = this;
        const pixels = this.canvas.clientWidth, scale = pixels / width[zoom];
        for (let path = zoom; path;)
            callback(path = parent[path], 0, pixels);
        for (const waiting = width[zoom] ? [zoom] : []; waiting.length;) {
            const path = waiting.pop();
            callback(path, (start[path] - start[zoom]) * scale, width[path] * scale);
            let each = depth[path] < deepest ? child[path] : 0;
            for (; each && width[each] * scale >= LEAST_FRAME_WIDTH; each = sibling[each])
                waiting.push(each);
        }
    }

    pathAt({clientX, clientY}) {
        const corner = this.canvas.getBoundingClientRect(), x = clientX - corner.left;
        const depth = Math.floor((clientY - corner.top + this.pane.scrollTop) / FRAME_HEIGHT);
        let found = null;
        this.visit(depth, (path, left, width) => {
            if (this.tree.depth[path] === depth && x >= left && x < left + width)
                found = path;
        });
        return found;
    }

    previousSibling(path) {
        const {parent, child, sibling} = this.tree;
        let each = child[parent[path]];
        while (each && sibling[each] !== path)
            each = sibling[each];
        return each;
    }

    press(event) {
        const {tree, cursor} = this;
        const move = path =>
            tree.depth[path] > tree.depth[this.zoom] || path === this.zoom ? this.moveTo(path)
                                                                           : this.zoomTo(path);
        const action = {
            ArrowUp: () => move(tree.parent[cursor]),
            ArrowDown: () => move(tree.child[cursor] || cursor),
            ArrowLeft: () => move(this.previousSibling(cursor) || cursor),
            ArrowRight: () => move(tree.sibling[cursor] || cursor),
            Enter: () => this.zoomTo(cursor),
            Escape: () => this.zoomTo(0),
        }[event.key];
        if (action) {
            event.preventDefault();
            action();
        }
    }

    // The colours are the style sheet's; --cold and --hot are hue, saturation and lightness.
    palette() {
        const style = getComputedStyle(this.pane), value = name => style.getPropertyValue(name);
        const [cold, hot] = ["--cold", "--hot"].map(name => value(name).trim().split(" "));
        const heat = part => {
            const [hue, saturation, lightness] =
                cold.map((low, index) => low * (1 - part) + hot[index] * part);
            return `hsl(${hue} ${saturation}% ${lightness}%)`;
        };
        return {heat, text: value("--text"), faint: value("--faint"), idle: value("--idle"),
                match: value("--match"), accent: value("--accent"), font: style.fontFamily};
    }

    fillOf(path, palette) {
        const {aggregate, matches} = this.state, id = this.tree.id[path];
        if (matches?.[id])
            return palette.match;
        if (matches || !path || this.tree.depth[path] < this.tree.depth[this.zoom])
            return palette.idle;
        return palette.heat(Math.sqrt(aggregate.rowOf[id]?.self / aggregate.hottest?.self) || 0);
    }

    // The parameters give way first, and then the start, where prefixes and namespaces are.
    static fit(context, name, available) {
        if (context.measureText(name).width <= available)
            return name;
        const text = name.replace(/\([^()]*\)( const)?$/, "");
        let kept = Math.min(text.length, Math.ceil(available / 3)), width;
        const shown = () => kept < text.length ? `…${text.slice(text.length - kept)}` : text;
        while (kept > 0 && (width = context.measureText(shown()).width) > available)
            kept = Math.min(kept - 1, Math.ceil(kept * available / width));
        return shown();
    }

    draw() {
        const {canvas, pane, tree} = this, palette = this.palette();
        const height = Math.min(pane.clientHeight, this.rowCount * FRAME_HEIGHT);
        canvas.style.height = `${height}px`;
        canvas.width = canvas.clientWidth * devicePixelRatio;
        canvas.height = height * devicePixelRatio;
        document.querySelector(".legend i").style.background =
            `linear-gradient(to right, ${[0, 0.5, 1].map(palette.heat)})`;

        const context = canvas.getContext("2d"), {scrollTop} = pane;
        const focused = pane.matches(":focus");
        context.scale(devicePixelRatio, devicePixelRatio);
        context.font = `11px ${palette.font}`;
        context.strokeStyle = palette.accent;
        this.visit((scrollTop + height) / FRAME_HEIGHT, (path, left, width) => {
            const top = tree.depth[path] * FRAME_HEIGHT - scrollTop;
            if (top <= -FRAME_HEIGHT || top >= height)
                return;
            const solid = width - Math.min(1, width / 4);
            context.fillStyle = this.fillOf(path, palette);
            context.fillRect(left, top, solid, FRAME_HEIGHT - 1);
            const hasCursor = focused && path === this.cursor;
            if (hasCursor || (tree.id[path] === this.state.selected && width > 3)) {
                context.lineWidth = hasCursor ? 2 : 1;
                context.strokeRect(left + 0.5, top + 0.5, solid - 1, FRAME_HEIGHT - 2);
            }
            if (width >= LEAST_LABEL_WIDTH) {
                context.fillStyle = palette.text;
                const label = Flame.fit(context, functions[tree.id[path]].name, width - 7);
                context.fillText(label, left + 3, top + 12);
            }
        });
    }
}
