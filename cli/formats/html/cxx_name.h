/* A C++ name cut into what a person would call the function, and what may tell it from others. */
#ifndef SELPROF_CLI_FORMATS_HTML_CXX_NAME_H
#define SELPROF_CLI_FORMATS_HTML_CXX_NAME_H

#include <glib.h>

/* A type is spelt without its scopes and template arguments: "vector const&". */
struct cxx_name {
    GPtrArray *components;  /* "ns", "Vec", "at"; without anonymous namespaces and arguments */
    GPtrArray *parameters;  /* their types */
    const char *qualifiers; /* " const", or empty */
    GPtrArray *arguments;   /* the types in all brackets, in order; an inner one as "vector<int>" */
};

struct cxx_name cxx_name_read(const char *name);

/* Any other name, as a single component. */
struct cxx_name cxx_name_plain(const char *name);

void cxx_name_clear(struct cxx_name *name);

#endif
