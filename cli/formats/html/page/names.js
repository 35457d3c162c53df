// The names of functions. A label is a short name that no other function of the page has.

const LONGEST_UNCUT_SCOPE = 10;

functions[0] = {name: ["", "left out", ""], location: "", file: ""};
figures.shortNames[0] = ["", "", functions[0].name[1], ""];
functions.forEach((each, id) => {
    [each.scope, each.parent, each.base, each.distinction] = figures.shortNames[id];
    each.label = figures.shortNames[id].join("");
});

// A scope is shown only where a function of that name stands in another.
const scopesByStem = new Map();
for (const {scope, parent, base} of functions)
    scopesByStem.set(parent + base, (scopesByStem.get(parent + base) ?? new Set()).add(scope));
const neededScope = ({scope, parent, base}) =>
    scopesByStem.get(parent + base).size > 1 ? scope : "";

const wholeName = id => functions[id].name.join("");

// Nothing if the label has it already.
function locationOf(id) {
    const {location, distinction} = functions[id];
    return distinction.includes(`(${location})`) ? "" : location;
}

// A loop or a call statement is selected through its function.
function ruleOf(id) {
    const {rule, owner, kind} = functions[id],
        outer = functions[owner]?.rule;
    return outer && (kind === "loop" || kind === "call") ? `${outer} inside` : (rule ?? outer);
}

// Where space is short, the location gives way first, and the base name last.
function nameElement(id, location = "") {
    const {parent, base, distinction} = functions[id],
        scope = neededScope(functions[id]) + parent;
    return element(
        "span",
        {className: "function", title: wholeName(id)},
        scope &&
            span(
                scope.length > LONGEST_UNCUT_SCOPE ? "scope long" : "scope",
                element("bdo", {dir: "ltr"}, scope),
            ),
        span("base", base),
        distinction && span("distinction", distinction),
        location && span("location", location),
    );
}

const nameLink = id => link(() => change({selected: id}), nameElement(id));

// From the longest to the shortest.
function labelForms(id) {
    const {parent, base, distinction} = functions[id],
        stem = parent + base;
    return [
        neededScope(functions[id]) + stem + distinction,
        stem + distinction,
        base + distinction,
        stem,
        base,
    ];
}
