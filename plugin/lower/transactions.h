/* Transactional memory (-fgnu-tm). GCC allows no asm statement in a transaction, and a roll-back
 * would leave a probe's call open. So calls there go uncounted, and the catalog says so. */
#ifndef SELPROF_PLUGIN_LOWER_TRANSACTIONS_H
#define SELPROF_PLUGIN_LOWER_TRANSACTIONS_H

#include "plugin/support/gcc.h"

/* Whether the function starts a transaction, or is GCC's copy for use in one. */
bool has_transactions(function *body);

/* Gives has_transactions(). */
bool drop_markers_in_transactions(function *body);

#endif
