/* The rules that the page offers for a function. */
#ifndef SELPROF_CLI_FORMATS_HTML_OFFERS_H
#define SELPROF_CLI_FORMATS_HTML_OFFERS_H

#include "cli/model/model.h"

struct offer {
    char *rule;   /* that selects it alone; NULL if none selects it */
    char *family; /* for all instances and overloads, where `rule` spells out types; else NULL */
};

/* A struct function -> its struct offer, for those that ran. */
GHashTable *offers_make(const struct model *model);

#endif
