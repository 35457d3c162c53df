/* Making a function while another one is being compiled. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_MACHINES_FORWARDER_H
#define SELPROF_PLUGIN_EMIT_LINUX_MACHINES_FORWARDER_H

#include "plugin/support/gcc.h"

/* It is weak and hidden, passes its arguments and then `last` to `callee`, and returns the result.
 */
void define_forwarder(const char *symbol, tree callee, tree last);

#endif
