/* Which rules could match in a file that has only been preprocessed. In doubt, a rule could. */
#ifndef SELPROF_PLUGIN_SELECT_RELEVANCE_H
#define SELPROF_PLUGIN_SELECT_RELEVANCE_H

#include "plugin/support/gcc.h"

/* Of those rules, in their order. The preprocessor has read the whole file. */
uint64_t digest_of_relevant_rules();

#endif
