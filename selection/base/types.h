/* The limits and types of selection.h, which the parser and the matcher share. */
#ifndef SELPROF_SELECTION_BASE_TYPES_H
#define SELPROF_SELECTION_BASE_TYPES_H

#include <stdbool.h>

#define SELECTION_MAX_RULES 1000000
#define SELECTION_MAX_LINE_BYTES (1024 * 1024)
#define SELECTION_MAX_FILE_BYTES (64 * 1024 * 1024)

enum selection_mode { SELECTION_AUTO, SELECTION_TIME, SELECTION_COUNT };

struct selection_rule {
    unsigned line;
    const char *text; /* as written, without its comment and outer blanks */
    bool excludes;
    bool has_wildcard; /* in the name part of its pattern */
    enum selection_mode mode;
    bool trace;
    const char *pattern; /* as written, without its quotes */
    bool calls;          /* also probe the calls to a function that is compiled elsewhere */
    bool inside;         /* its loops and call statements are rows too */
    bool standby;        /* its probes can be switched at run time */
    bool starts_off;     /* they can, and the rule names no mode */
    /* What follows "probes=", or NULL for the runtime's probes; and the functions that it means. */
    const char *probes, *start_probe, *end_probe;
    bool has_cyg_probes;
    unsigned metrics;    /* a set of enum selprof_metric */
    const char *counter; /* the function that `+counter=` names, or NULL */
    const char *by;      /* the VALUE of `by=`, or NULL */
    const char *sums;    /* those of `+sum=`, with a blank after each; or NULL */
};

/* What rules are matched against. */
struct selection_function {
    const char *name; /* plain for C, demangled for C++, module::procedure for Fortran */
    /* A second name, with the scope that `name` lacks: the namespace or module of a function with
     * C linkage, or a Fortran submodule. A rule may match either name. May be NULL. */
    const char *scoped_name;
    const char *symbol;       /* may be NULL */
    const char *file;         /* absolute, with links resolved; may be NULL */
    const char *spelled_file; /* absolute, as the build reached it; may be NULL */
    const char *mapped_file;  /* after -ffile-prefix-map; may be NULL */
    bool fortran;
    bool in_system_header;
    bool implicit; /* a special member that the compiler wrote: no wildcard selects it */
    /* The inline namespaces or the submodule around it, which a rule may leave out. Ends in NULL;
     * may be NULL. Those of the standard libraries are known without it. */
    const char *const *optional_scopes;
};

#endif
