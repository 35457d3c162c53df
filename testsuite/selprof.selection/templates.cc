// Compiled without optimisation, this leaves thousands of functions with hard names.
#include <algorithm>
#include <functional>
#include <future>
#include <map>
#include <regex>
#include <variant>

namespace
{
struct Shape {
    int sides() const
    {
        return 3;
    }
};

template <typename Type> int (Type::*member())() const
{
    return &Type::sides;
}
} // namespace

int use_everything(const std::string &text)
{
    std::map<std::string, std::function<int(const char *)>> handlers;
    handlers[text] = [](auto name) { return std::regex_match(name, std::regex("a*")); };
    std::vector<std::variant<int, std::string>> values{1, text};
    std::sort(values.begin(), values.end(), [](auto &left, auto &right) { return left < right; });
    return std::async([&] { return (Shape().*member<Shape>())(); }).get();
}
