#include "selection/parse/metrics.h"

#include "abi/metrics.h"
#include "selection/base/spelling.h"

static const char *const names[SELPROF_METRICS + 1] = {
    [SELPROF_METRIC_CPU] = "cpu",
    [SELPROF_METRIC_FAULTS] = "faults",
    [SELPROF_METRIC_SWITCHES] = "switches",
    [SELPROF_METRIC_CYCLES] = "cycles",
    [SELPROF_METRIC_INSTRUCTIONS] = "instructions",
    [SELPROF_METRIC_CACHE_MISSES] = "cache-misses",
    [SELPROF_METRIC_BRANCH_MISSES] = "branch-misses",
    [SELPROF_METRIC_COUNTER] = "counter",
};

const char *metrics_name(unsigned metric)
{
    return names[metric];
}

static unsigned metric_named(const char *name)
{
    unsigned metric = 0;
    while (metric < SELPROF_METRICS && strcasecmp(name, names[metric]) != 0)
        metric++;
    return metric;
}

bool metrics_is_option(struct slice word)
{
    return word.length > 1 && word.start[0] == '+' && is_word_character(word.start[1]);
}

static char *explain_unknown(const char *name, bool has_value)
{
    if (strcasecmp(name, "sum") == 0)
        return selection_format("'+sum' needs a value, as in '+sum=length' or '+sum=$2'");
    const char *nearest = spelling_nearest(name, names);
    if (nearest)
        return selection_format("unknown metric '+%.120s'; did you mean '+%s%s'?", name, nearest,
                                nearest == names[SELPROF_METRIC_COUNTER] ? "=FUNCTION" : "");
    return selection_format("unknown metric '+%.120s%s'; the metrics are +cpu, +faults, +switches, "
                            "+cycles, +instructions, +cache-misses, +branch-misses and "
                            "+counter=FUNCTION, with blanks between them",
                            name, has_value ? "=" : "");
}

static char *set_counter(struct selection_rule *rule, const char *function)
{
    if (!function || !is_identifier(function))
        return selection_format("'+counter' needs the plain name of a function of the program, as "
                                "in '+counter=bytes_allocated'");
    if (metric_named(function) < SELPROF_METRIC_COUNTER)
        return selection_format("the counter '%s' has the name of a built-in metric; write '+%s', "
                                "or rename the function",
                                function, function);
    if (rule->counter && strcmp(rule->counter, function) != 0)
        return selection_format("the options '+counter=%.120s' and '+counter=%.120s' conflict; "
                                "keep one of them",
                                function, rule->counter);
    rule->counter = function;
    return NULL;
}

char *metrics_parse(struct selection_rule *rule, struct slice word, struct text_pool *pool)
{
    char *name = text_pool_copy(pool, word.start + 1, word.length - 1);
    char *value = strchr(name, '=');
    if (value)
        *value++ = '\0';
    unsigned metric = metric_named(name);
    if (metric == SELPROF_METRICS)
        return explain_unknown(name, value);
    rule->metrics |= 1U << metric;
    if (metric == SELPROF_METRIC_COUNTER)
        return set_counter(rule, value);
    return value ? selection_format("'+%s' takes no value; remove the '='", name) : NULL;
}
