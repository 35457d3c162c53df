/* Telling from a C++ function's identifier alone that no rule selects it: a Bloom filter. */
#ifndef SELPROF_SELECTION_MATCH_SIEVE_H
#define SELPROF_SELECTION_MATCH_SIEVE_H

#include "selection/parse/rule.h"

#include <stdint.h>

struct sieve {
    uint64_t *words;
    uint32_t mask;
    bool passes_all, passes_all_in_system_headers;
};

void sieve_init(struct sieve *sieve, const struct rule *rules, size_t count);
void sieve_free(struct sieve *sieve);
bool sieve_passes(const struct sieve *sieve, const char *identifier, bool in_system_header);

#endif
