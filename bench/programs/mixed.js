// Calls, objects, arrays, strings, regular expressions and JSON.
function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
function Point(x, y) { this.x = x; this.y = y; }
Point.prototype.plus = function (other) { return new Point(this.x + other.x, this.y + other.y); };

var sum = fibonacci(26), seed = 1, numbers = [], words = [], tally = {}, i;
var at = new Point(0, 0);
for (i = 0; i < 150000; i++) at = at.plus(new Point(i & 3, 1));
for (i = 0; i < 15000; i++) numbers.push(seed = seed * 16807 % 2147483647);
numbers.sort(function (a, b) { return a - b; });
for (i = 0; i < 40000; i++) words.push("w" + (numbers[i % numbers.length] % 977).toString(16));
words.forEach(function (word) { tally[word] = (tally[word] || 0) + 1; });
for (i = 0; i < 20; i++) sum += Object.keys(JSON.parse(JSON.stringify(tally))).length;
sum + at.x + words.join(" ").replace(/w([0-9]+)\b/g, "$1").length;
