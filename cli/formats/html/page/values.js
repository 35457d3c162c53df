// The selected function's figures for each value of its `by=`. They are wall times.

function makeValues() {
    const values = rowOf(shown.aggregate, shown.selected)?.values;
    if (!values?.length)
        return offerOthers(
            "functions with values",
            "To see a function's figures for each value of an argument, add " +
                "`by=NAME` to its rule and rebuild.",
            row => row.values?.length,
        );
    const keys = [
        "total",
        "total %",
        "self",
        "calls",
        "mean",
        "p50",
        "p99",
        "max",
        ...METRIC_KEYS,
    ].filter(key => values.some(row => !isBlank(textOf(row, key))));
    const sort = state.sort ?? "total";
    const makeTitle = (title, key) => sortButton(`values-${key}`, title, key, sort);
    const titles = keys.map(key => (key === "total %" ? "%" : makeTitle(titleOf(key, 0), key)));
    const lines = sortRows(values, sort, 0, row => row.value).map(row => [
        ...keys.map(key => (key === "total %" ? barCell : cell)(textOf(row, key))),
        nameCell(row.value),
    ]);
    return [
        element(
            "h3",
            {},
            nameElement(shown.selected),
            ` by ${functions[shown.selected].by}, in wall time`,
        ),
        sheet("values", [...titles, makeTitle("value", "name")], lines),
    ];
}
