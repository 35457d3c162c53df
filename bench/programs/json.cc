// Builds, prints, parses and walks JSON documents: templates, nearly all of them inlined.
#include <cstdio>
#include <nlohmann/json.hpp>

using nlohmann::json;

static json make_record(int id)
{
    return {{"id", id},
            {"name", "record " + std::to_string(id)},
            {"weight", id * 0.37},
            {"tags", {"red", "green", id % 2 == 0}},
            {"place", {{"x", id % 97}, {"y", -id}}}};
}

static double sum_numbers(const json &value)
{
    if (!value.is_structured())
        return value.is_number() ? value.get<double>() : 0;
    double sum = 0;
    for (const json &each : value)
        sum += sum_numbers(each);
    return sum;
}

int main() // NOLINT(bugprone-exception-escape)
{
    json records = json::array();
    for (int id = 0; id < 2000; id++)
        records.push_back(make_record(id));
    double sum = 0;
    for (int round = 0; round < 100; round++)
        sum += sum_numbers(json::parse(records.dump(round % 3 - 1)));
    std::printf("%.0f\n", sum);
}
