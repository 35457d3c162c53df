/* Makes the selection one of the compilation's inputs, for Make and for compiler caches. */
#ifndef SELPROF_PLUGIN_SELECT_DEPENDENCY_H
#define SELPROF_PLUGIN_SELECT_DEPENDENCY_H

/* To be called each time that the preprocessor enters a file. */
void note_dependency(const char *entered);

#endif
