/* The struct selprof_function of abi/selprof.h, which a program's own probes are given. */
#ifndef SELPROF_PLUGIN_MARK_DESCRIPTOR_H
#define SELPROF_PLUGIN_MARK_DESCRIPTOR_H

#include "plugin/select/choice.h"

tree address_of_descriptor(const choice &chosen);

#endif
