// Uses a report's page as a person would, for html.exp. What `note` is given ends up in #seen.

const seen = [];
const note = (...texts) => seen.push(texts.join("|"));
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const textsOf = (selector, within) => all(selector, within).map(each => each.textContent);
const clickOn = (selector, text) =>
    all(selector)
        .find(each => each.textContent.startsWith(text))
        .click();

// The short names in the table of functions.
const listed = () =>
    all("#rows .function").map(name => textsOf(":scope > :not(.location)", name).join(""));

function press(...keys) {
    for (const key of keys)
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
}

function enter(id, property, value, event) {
    byId(id)[property] = value;
    byId(id).dispatchEvent(new Event(event));
}

function searchFor(text) {
    enter("search", "value", text, "input");
    return listed();
}

const caption = () => textsOf("#frame > *").join(" ");

// `part` is of the flame graph's width, and `clicks` how many have come in quick succession.
function pointAt(event, part, row, clicks = 1) {
    const {left, top, width} = byId("canvas").getBoundingClientRect();
    const place = {clientX: left + part * width, clientY: top + (row + 0.5) * FRAME_HEIGHT};
    byId("canvas").dispatchEvent(new MouseEvent(event, {...place, detail: clicks}));
    return caption();
}

function nameAt(part, row) {
    pointAt("mousemove", part, row);
    return textsOf("#frame .function").join();
}

function colourAt(part, row) {
    const canvas = byId("canvas"),
        y = (row + 0.5) * FRAME_HEIGHT;
    return canvas
        .getContext("2d")
        .getImageData(part * canvas.width, y, 1, 1)
        .data.join();
}

function isInSight(each) {
    const {left, right, top, bottom} = each.getBoundingClientRect();
    return [
        [left + 3, top + 3],
        [right - 3, bottom - 3],
    ].every(([x, y]) => each.contains(document.elementFromPoint(x, y)));
}

const goBack = () =>
    new Promise(arrive => {
        addEventListener("popstate", arrive, {once: true});
        history.back();
    });

async function visit(steps) {
    try {
        await steps();
    } catch (error) {
        note(error.stack);
    }
    document.body.append(element("pre", {id: "seen"}, seen.join("\n")));
}
