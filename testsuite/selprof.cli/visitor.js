// Uses a report's page as a person would, for html.exp. What `note` is given ends up in #seen.

const seen = [];
const note = (...texts) => seen.push(texts.join("|"));
const textsOf = selector => [...document.querySelectorAll(selector)].map(each => each.textContent);
const listed = () => [...document.querySelectorAll("#rows .name")].map(cell => cell.title);
const clickOn = (selector, text) => [...document.querySelectorAll(selector)]
    .find(each => each.textContent.startsWith(text)).click();

function press(...keys) {
    for (const key of keys)
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
}

function enter(id, property, value, event) {
    byId(id)[property] = value;
    byId(id).dispatchEvent(new Event(event));
}

// `part` is of the flame graph's width.
function pointAt(event, part, depth) {
    const {left, top, width} = byId("canvas").getBoundingClientRect();
    const place = {clientX: left + part * width, clientY: top + (depth + 0.5) * FRAME_HEIGHT};
    byId("canvas").dispatchEvent(new MouseEvent(event, place));
    return byId("frame").textContent;
}

function colourAt(part, depth) {
    const canvas = byId("canvas"), y = (depth + 0.5) * FRAME_HEIGHT;
    return canvas.getContext("2d").getImageData(part * canvas.width, y, 1, 1).data.join();
}

function visit(steps) {
    try {
        steps();
    } catch (error) {
        note(error.stack);
    }
    document.body.append(element("pre", {id: "seen"}, seen.join("\n")));
}
