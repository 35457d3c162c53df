-- Calls, tables, strings, closures and sorting, for the Lua interpreter.
local function fibonacci(n)
    if n < 2 then return n end
    return fibonacci(n - 1) + fibonacci(n - 2)
end

local function tree(depth)
    if depth == 0 then return {} end
    return {tree(depth - 1), tree(depth - 1)}
end

local function size(node)
    return node[1] and 1 + size(node[1]) + size(node[2]) or 1
end

local total = fibonacci(28)
for _ = 1, 12 do total = total + size(tree(13)) end

local numbers, seed = {}, 1
for i = 1, 60000 do
    seed = seed * 16807 % 2147483647
    numbers[i] = seed
end
table.sort(numbers, function(one, other) return one > other end)

local words = {}
for i = 1, 60000 do words[i] = ("w%d"):format(numbers[i] % 5000) end
local seen = {}
for word in table.concat(words, " "):gmatch("%w+") do seen[word] = (seen[word] or 0) + 1 end
for word, times in pairs(seen) do total = total + #word:upper() * times end
print(total)
