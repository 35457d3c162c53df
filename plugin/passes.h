/* The plugin's passes, and where each goes among GCC's. */
#ifndef SELPROF_PLUGIN_PASSES_H
#define SELPROF_PLUGIN_PASSES_H

void register_passes(const char *plugin_name);

#endif
