/* Selection files: parsing their rules, and finding the rule that decides whether a function is
 * probed. */
#ifndef SELPROF_SELECTION_SELECTION_H
#define SELPROF_SELECTION_SELECTION_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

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
    /* What follows "probes=", or NULL for the runtime's probes; and the functions that it means. */
    const char *probes, *start_probe, *end_probe;
    bool has_cyg_probes;
    unsigned metrics;    /* a set of enum selprof_metric */
    const char *counter; /* the function that `+counter=` names, or NULL */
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

struct selection;

/* Both return NULL on failure and set *error to "FILE:LINE: cause", which the caller frees. */
struct selection *selection_read(const char *path, char **error);
struct selection *selection_parse(const char *path, const char *text, size_t size, char **error);
void selection_free(struct selection *selection);

/* The file's text, with no zero byte in it. Parsing it again gives the same rules and lines. */
const char *selection_text(const struct selection *selection);

size_t selection_rule_count(const struct selection *selection);
const struct selection_rule *selection_rule_at(const struct selection *selection, size_t index);

/* Whether some rule selects functions without naming probes of its own. */
bool selection_uses_runtime(const struct selection *selection);

/* The last rule that matches, which may be one that excludes; or NULL. */
const struct selection_rule *selection_match(const struct selection *selection,
                                             const struct selection_function *function);

/* Sets matched[i] for every rule i that matches, overridden or not. Clears nothing. */
void selection_mark_matches(const struct selection *selection,
                            const struct selection_function *function, bool *matched);

/* Whether some rule can select a function that is defined in a system header. */
bool selection_reaches_system_headers(const struct selection *selection);

/* In bytes. */
size_t selection_longest_rule(const struct selection *selection);

/* "auto", "time" or "count". */
const char *selection_mode_name(enum selection_mode mode);

/* The option for an enum selprof_metric, without its '+'. */
const char *selection_metric_name(unsigned metric);

#ifdef __cplusplus
}
#endif

#endif
