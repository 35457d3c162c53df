// Which functions a search means. It is read as a rule, `PATTERN [in FILEGLOB]`, whose pattern may
// leave out outer scopes. If that selects nothing, any part of a short name or location will do.
// `[s]` means the functions that have that mark.

const ANY_RUN = 0,
    ANY_ONE = 1;

const compileGlob = text =>
    (text.match(/\\.|[^]/g) ?? []).map(each =>
        each === "*" ? ANY_RUN : each === "?" ? ANY_ONE : each.at(-1),
    );

// Only the last star is ever tried again, so no pattern takes long.
function globMatches(glob, text) {
    let at = 0,
        star = -1,
        resume = 0;
    for (let next = 0; next < text.length;) {
        if (glob[at] === ANY_RUN) {
            star = ++at;
            resume = next;
        } else if (glob[at] === ANY_ONE || glob[at] === text[next]) {
            at++;
            next++;
        } else if (star >= 0) {
            at = star;
            next = ++resume;
        } else {
            return false;
        }
    }
    return glob.slice(at).every(each => each === ANY_RUN);
}

// A test of whether the glob matches a text, or an end of it that starts after the separator.
function tailTest(glob, separator) {
    const whole = compileGlob(glob),
        tail = compileGlob(`*${separator}${glob}`);
    return text => globMatches(whole, text) || globMatches(tail, text);
}

// Without what a rule may leave out or spell differently.
const plainName = text =>
    text.replace(/\(anonymous namespace\)::|\[abi:\w+\]|\(\)(?=::)|\s/g, "").replace(/^::/, "");
const plainList = text => text.replace(/\bconst\b|\s/g, "");

// Template arguments count only for a pattern that has some.
function nameTest(pattern) {
    const [, name, list, qualifier] = pattern.match(
        /^(.+?)(?<!operator\s*)(\([^()]*\))\s*(const)?$/,
    ) ?? [pattern, pattern];
    // As in a rule, `operator*` is every operator and `operator*(int)` is multiplication.
    const glob = plainName(list ? name.replace(/operator\*$/, "operator\\*") : name);
    const hasArguments = /(?<!operator<?)</.test(glob);
    const tests = (hasArguments ? [glob, `${glob}<*>`] : [glob]).map(each => tailTest(each, "::"));
    const hasList = text =>
        !list ||
        !text ||
        list === "(*)" ||
        (plainList(text).startsWith(plainList(list)) && (!qualifier || /\) const/.test(text)));
    return ({scope, parent, base, name: [, qualified, rest]}) => {
        const subject = plainName(hasArguments ? qualified : scope + parent + base);
        return tests.some(test => test(subject)) && hasList(rest);
    };
}

function ruleTest(text) {
    const [pattern, file] = text.split(/\s+in\s+/),
        hasName = nameTest(pattern);
    const inFile = file ? tailTest(file.replace(/\/$/, "/*"), "/") : () => true;
    return each => hasName(each) && inFile(each.file);
}

// Whatever the page shows or offers for a function.
const spellingsOf = id => [
    ...labelForms(id),
    functions[id].label,
    functions[id].family,
    wholeName(id),
    ruleOf(id),
];

// By function; null without a search. As with --only, a function brings its loops and calls along.
function findMatches(search) {
    const text = search.trim(),
        lower = text.toLowerCase();
    if (!text) return null;
    const isRule = ruleTest(text),
        mark = text.match(/^\[(.)\]$/)?.[1];
    const tests = [
        (each, id) => Boolean(mark) && hasMark(rowOf(aggregates[0], id), mark),
        (each, id) => isRule(each) || spellingsOf(id).includes(text),
        ({scope, parent, base, location}) =>
            `${scope}${parent}${base} ${location}`.toLowerCase().includes(lower),
    ];
    for (const test of tests) {
        const own = functions.map((each, id) => id > 0 && test(each, id));
        if (own.includes(true))
            return functions.map(({owner}, id) => own[id] || Boolean(own[owner]));
    }
    return [];
}
