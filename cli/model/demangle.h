#ifndef SELPROF_CLI_MODEL_DEMANGLE_H
#define SELPROF_CLI_MODEL_DEMANGLE_H

/* A C++ symbol as c++filt prints it, and any other as it is. The caller frees the result. */
char *demangle(const char *symbol);

#endif
