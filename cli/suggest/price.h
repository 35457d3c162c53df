/* What a function's probes will cost once a rule names it. That is not what they cost in the
 * survey, where a wildcard selected it among many others. */
#ifndef SELPROF_CLI_SUGGEST_PRICE_H
#define SELPROF_CLI_SUGGEST_PRICE_H

#include "cli/model/model.h"

/* These are in nanoseconds of processor time, and err on the high side. */
double price_of_row(const struct model *survey, const struct row *row, enum selection_mode mode);

/* What is paid once if any function is so hot that it is sampled. */
double price_of_sampling(const struct model *survey);

/* The survey's processor time without any probes. */
double price_plain_ns(const struct model *survey);

/* Whether the function's calls are so many and so short that they may be sampled under `auto`. */
bool price_may_be_sampled(const struct model *survey, const struct row *row);

#endif
