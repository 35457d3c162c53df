/* What the catalogs of a run or a binary say: its functions, and the selections behind them. */
#ifndef SELPROF_CLI_MODEL_FUNCTIONS_H
#define SELPROF_CLI_MODEL_FUNCTIONS_H

#include <glib.h>
#include <stdint.h>

#include "abi/catalog.h"
#include "abi/metrics.h"
#include "abi/values.h"
#include "selection/selection.h"

/* Its texts are the bytes that the compiler saw, and need not be UTF-8. */
struct function {
    uint64_t id;
    char *symbol;
    char *name;       /* NULL until function_name() has been asked */
    char *spare_name; /* for a symbol that the demangler does not know; may be NULL */
    char *scoped_name, **optional_scopes; /* see struct selection_function; both may be NULL */
    char *file;
    const char *short_file; /* the shortest suffix of `file` that no other file of the run has */
    unsigned line;
    enum selection_mode mode;
    unsigned metrics;    /* a set of enum selprof_metric */
    const char *counter; /* interned; NULL without one */
    /* All interned, and NULL without that option; see enum selprof_values_field. */
    const char *by, *by_type, *enumerators, *sums[SELPROF_MAX_SUMS];
    char *skip_reason; /* NULL if it has probes */
    char *own_probes;  /* what follows "probes=", if it has those and not the runtime's */
    bool fortran, in_system_header, implicit;
    bool callee, local; /* see selprof_trait */
    bool optimised;     /* see SELPROF_ENTRY_SAVED_CALLS */
    bool duplicate;     /* see functions_find_duplicates() */
    bool standby;       /* it has standby probes */
    bool always_counts; /* and a compiled-in counter beside them */
    bool was_on;        /* some process has switched them on */
    bool is_on;         /* and still has them on */
    bool unknown;       /* it has calls, but no catalog entry */

    /* Of a loop, call statement or OpenMP construct. The other facts are its function's. */
    enum selprof_part_kind part; /* 0 for a function */
    unsigned part_number;
    uint64_t owner;
    char *owner_name, *part_callee;

    /* See selprof_source_field; both 0 without that entry. */
    unsigned last_line;
    uint64_t digest;
};

/* A selection's copy ends with this and the path of the original, as g_strescape() writes it. */
#define SELECTION_ORIGIN "\n# selprof copied this from "

/* It has no row, and its callees are its caller's. */
static inline bool function_is_hidden(const struct function *function)
{
    return function->duplicate || function->part == SELPROF_PART_TEAM;
}

/* A selection file as it was when something was compiled with it. */
struct recorded_selection {
    char *path, *text;
    GHashTable *rule_lines; /* struct function -> the line of the rule that selected it */
};

struct functions {
    GPtrArray *all;        /* struct function */
    GPtrArray *selections; /* struct recorded_selection, each with a different text */
    GHashTable *by_id, *by_text;
    bool have_metrics, have_parts, have_teams, have_values;
};

struct functions *functions_new(void);
void functions_free(struct functions *functions);

typedef struct functions Functions; /* g_autoptr() needs a name of one word */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Functions, functions_free)

/* `entries` is what catalog_parse() gave. */
void functions_add_catalog(struct functions *functions, const GArray *entries);

/* Sets `duplicate` for the callees of one process, whose catalogs have been added. A file that
 * only declares a function cannot know whether its body has probes, so `calls` may add a second
 * pair. The body's probes see every call, and the second pair is then ignored. */
void functions_find_duplicates(struct functions *functions, const GPtrArray *catalogs);

/* Takes the modes and metrics of standby probes from a profile's `switches`. */
void functions_add_switches(struct functions *functions, const GArray *switches);

/* Whether a report lists it even without calls. */
bool function_is_probed(const struct function *function);

/* Makes an `unknown` function if no catalog has the id. */
struct function *functions_find(struct functions *functions, uint64_t id);

/* A copy that outlives its `struct functions`, made once the files are shortened. */
struct function *function_copy(const struct function *function);
void function_free(struct function *function);

/* Demangles on first use, since a report often names few of its functions. */
const char *function_name(struct function *function);

/* "{loop@40}", which the caller frees. */
char *function_part_label(const struct function *part);

/* "function", "loop", "call" or "parallel". */
const char *function_kind_name(const struct function *function);

/* Whether the rules of an option select it. What is in a profile was selected on purpose, so a
 * wildcard reaches all of it. A part has its own name and its function's. */
bool function_is_selected(struct function *function, const struct selection *selection);

/* The function as rules see it; they take a part for its function. */
struct selection_function function_subject(struct function *function);

#endif
