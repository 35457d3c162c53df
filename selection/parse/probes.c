#include "selection/parse/probes.h"

#define PREFIX "probes="

bool probes_is_option(struct slice word)
{
    return word.length >= strlen(PREFIX) && strncasecmp(word.start, PREFIX, strlen(PREFIX)) == 0;
}

char *probes_parse(struct selection_rule *rule, struct slice word, struct text_pool *pool)
{
    if (rule->probes)
        return selection_format("the options '%.*s' and '" PREFIX "%s' conflict; keep one of them",
                                SLICE_SHOWN(word), rule->probes);
    const char *value =
        text_pool_copy(pool, word.start + strlen(PREFIX), word.length - strlen(PREFIX));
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
