// Thousands of errors, each a longjmp in Duktape: from scripts, built-ins, callbacks, the
// compiler and coroutines.
function dive(depth) {
    if (depth === 0) throw new RangeError("bottom");
    try { return dive(depth - 1); } finally { unwound++; }
}

var attempts = [
    function (i) { dive(i % 7); },
    function (i) { return null[i]; },
    function (i) { JSON.parse('{"list": [1, {"deep": [' + i + ",]}]}"); },
    function (i) { eval("(function (a) { return [a, {b: (" + i + " + }]; })"); },
    function (i) { [3, 1, i].sort(function () { throw i; }); },
    function (i) { "a-b".replace(/\w/g, function () { return missing + i; }); },
    function (i) { new RegExp("((a|b" + i + ")"); },
    function (i) { JSON.stringify([{ get value() { throw new Error(i); } }]); },
    function (i) { Duktape.Thread.resume(new Duktape.Thread(function (n) { dive(n); }), i % 3); }
];

var caught = 0, unwound = 0;
for (var i = 0; i < 4500; i++) {
    try { attempts[i % attempts.length](i); } catch (error) { caught++; }
}
caught + " " + unwound;
