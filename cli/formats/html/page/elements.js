// Making elements. Names and source text only ever enter the page as text nodes.

const byId = id => document.getElementById(id);

// `content` is texts and elements; a false one is left out.
function element(tag, properties, ...content) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...content.filter(Boolean));
    return made;
}

const span = (className, ...content) => element("span", {className}, ...content);
const faint = text => text && span("faint", text);
const remark = (...content) => element("p", {className: "faint"}, ...content);
const link = (onclick, ...content) => element("button", {className: "link", onclick}, ...content);

// For what the page itself adds up. Each measured figure comes as the terminal's text.
const countOf = (count, noun) =>
    `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
const percentOf = (part, whole) => `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;

const isBlank = text => !text || text === "-";
const cell = (...content) => element("td", {}, ...content);
const nameCell = (...content) => element("td", {className: "name"}, ...content);

// A cell with a bar behind its text, as long as the percentage says.
const barCell = (text, percent = text) =>
    element("td", {className: "share", style: `--share: ${parseFloat(percent) || 0}%`}, text);

// A table of figures with a name in its last column. A line is a list of cells, or of their texts.
function sheet(className, titles, lines) {
    const made = element(
        "table",
        {className: `sheet ${className}`},
        element(
            "tr",
            {},
            ...titles.map((title, index) =>
                element("th", {className: index + 1 < titles.length ? "" : "name"}, title),
            ),
        ),
    );
    for (const cells of lines)
        made.append(element("tr", {}, ...cells.map(each => (each.nodeType ? each : cell(each)))));
    return made;
}
