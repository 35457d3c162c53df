#include "selection/parse/option.h"

#include "selection/base/spelling.h"
#include "selection/parse/metrics.h"
#include "selection/parse/values.h"

/* The modes come first, in the order of enum selection_mode. */
static const char *const plain_names[] = {"auto",  "time",    "count",  "trace",
                                          "calls", "standby", "inside", NULL};
enum { OPTION_TRACE = SELECTION_COUNT + 1, OPTION_CALLS, OPTION_STANDBY, OPTION_INSIDE, NO_OPTION };

/* An option as a message spells it, with "%s%s". */
struct spelt_option {
    const char *prefix, *name;
};

const char *option_mode_name(enum selection_mode mode)
{
    return plain_names[mode];
}

static unsigned plain_named(struct slice word)
{
    unsigned option = 0;
    while (option < NO_OPTION && !slice_is_in_any_case(word, plain_names[option]))
        option++;
    return option;
}

#define PROBES_PREFIX "probes="

static bool probes_is_option(struct slice word)
{
    return word.length >= strlen(PROBES_PREFIX) &&
           strncasecmp(word.start, PROBES_PREFIX, strlen(PROBES_PREFIX)) == 0;
}

/* The option probes=START,END or probes=cyg. */
static char *probes_parse(struct selection_rule *rule, struct slice word, struct text_pool *pool)
{
    if (rule->probes)
        return selection_format("the options '%.*s' and '" PROBES_PREFIX
                                "%s' conflict; keep one of them",
                                SLICE_SHOWN(word), rule->probes);
    const char *value = text_pool_copy(pool, word.start + strlen(PROBES_PREFIX),
                                       word.length - strlen(PROBES_PREFIX));
    rule->probes = value;
    rule->has_cyg_probes = strcasecmp(value, "cyg") == 0;
    if (rule->has_cyg_probes) {
        rule->start_probe = "__cyg_profile_func_enter";
        rule->end_probe = "__cyg_profile_func_exit";
        return NULL;
    }
    size_t length = strcspn(value, ",");
    rule->start_probe = text_pool_copy(pool, value, length);
    rule->end_probe = value + length + (value[length] == ',');
    if (is_identifier(rule->start_probe) && is_identifier(rule->end_probe))
        return NULL;
    return selection_format("'%.*s' does not name two functions; write 'probes=START,END' with "
                            "two plain names and no blank, or 'probes=cyg'",
                            SLICE_SHOWN(word));
}

bool option_is_meant_by(struct slice word)
{
    return plain_named(word) != NO_OPTION || probes_is_option(word) || metrics_is_option(word) ||
           values_is_option(word);
}

const char *option_nearest(const char *word)
{
    return spelling_nearest(word, plain_names);
}

char *option_parse(struct selection_rule *rule, unsigned *plain, struct slice word,
                   struct text_pool *pool)
{
    if (probes_is_option(word))
        return probes_parse(rule, word, pool);
    if (values_is_option(word))
        return values_parse(rule, word, pool);
    if (metrics_is_option(word))
        return metrics_parse(rule, word, pool);
    *plain |= 1U << plain_named(word);
    return NULL;
}

static struct spelt_option value_option(const struct selection_rule *rule)
{
    return rule->by ? (struct spelt_option){"by=", rule->by}
                    : (struct spelt_option){"+sum=", "VALUE"};
}

/* The name is NULL if there is none. */
static struct spelt_option first_option(const struct selection_rule *rule, unsigned plain)
{
    if (plain)
        return (struct spelt_option){"", plain_names[__builtin_ctz(plain)]};
    if (rule->metrics)
        return (struct spelt_option){"+", metrics_name(__builtin_ctz(rule->metrics))};
    if (rule->by || rule->sums)
        return value_option(rule);
    return (struct spelt_option){"probes=", rule->probes};
}

static char *conflict(struct spelt_option one, struct spelt_option other, const char *reason)
{
    return selection_format("the options '%s%s' and '%s%s' conflict%s; keep one of them",
                            one.prefix, one.name, other.prefix, other.name, reason);
}

char *option_finish(struct selection_rule *rule, unsigned plain)
{
    struct spelt_option first = first_option(rule, plain);
    if (rule->excludes && first.name)
        return selection_format("a rule with '!' takes no option; remove '%s%s' or the '!'",
                                first.prefix, first.name);
    if (rule->probes && (plain || rule->metrics || rule->by || rule->sums))
        return conflict(first, (struct spelt_option){"probes=", rule->probes},
                        ", since own probes replace the runtime's");

    rule->calls = plain & 1U << OPTION_CALLS;
    rule->inside = plain & 1U << OPTION_INSIDE;
    rule->trace = plain & 1U << OPTION_TRACE;
    rule->standby = plain & 1U << OPTION_STANDBY;
    unsigned modes = plain & ~(1U << OPTION_CALLS | 1U << OPTION_STANDBY | 1U << OPTION_INSIDE |
                               (rule->trace ? 1U << SELECTION_TIME : 0));
    unsigned other_modes = modes & (modes - 1);
    if (other_modes)
        return conflict(first_option(rule, modes), first_option(rule, other_modes), "");
    if (rule->metrics && modes & (1U << SELECTION_AUTO | 1U << SELECTION_COUNT))
        return conflict(first, first_option(rule, 0), ", as a metric implies 'time'");
    if ((rule->by || rule->sums) && modes & (1U << SELECTION_AUTO | 1U << SELECTION_COUNT))
        return conflict(first, value_option(rule), ", as a value implies 'time'");
    if ((rule->by || rule->sums) && rule->standby)
        return conflict(first_option(rule, 1U << OPTION_STANDBY), value_option(rule),
                        ", as a value is compiled in");
    if (rule->standby && rule->counter)
        return selection_format("the options 'standby' and '+counter=%s' conflict, as a counter is "
                                "compiled in; keep one of them",
                                rule->counter);
    rule->starts_off = rule->standby && !modes && !rule->metrics;
    if (rule->trace || rule->metrics || rule->by || rule->sums)
        rule->mode = SELECTION_TIME;
    else if (modes)
        rule->mode = (enum selection_mode)__builtin_ctz(modes);
    return NULL;
}
