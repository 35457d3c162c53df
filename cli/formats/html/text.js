// Figures as text, and elements. Names only ever enter the page as text nodes.

const byId = id => document.getElementById(id);

// `content` is texts and elements; a false one is left out.
function element(tag, properties, ...content) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...content.filter(Boolean));
    return made;
}

const faint = text => text && element("span", {className: "faint"}, text);
const countText = count => count.toLocaleString("en-US");
const countOf = (count, noun) => `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;

function durationText(ns, sampled = false) {
    if (ns === null)
        return "-";
    const units = ["ns", "µs", "ms", "s"];
    let unit = 0;
    for (; ns >= 999.5 && unit + 1 < units.length; unit++)
        ns /= 1000;
    const digits = unit && ns < 999.5 ? ns.toPrecision(3) : ns.toFixed(0);
    return `${sampled ? "~" : ""}${digits} ${units[unit]}`;
}

function shareText(part, whole) {
    return part === null ? "-" : `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
}
