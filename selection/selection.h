/* Selection files: parsing their rules, and finding the rule that decides whether a function is
 * probed. */
#ifndef SELPROF_SELECTION_SELECTION_H
#define SELPROF_SELECTION_SELECTION_H

#include "selection/base/types.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct selection;

/* Both return NULL on failure and set *error to "FILE:LINE: cause", which the caller frees. */
struct selection *selection_read(const char *path, char **error);
struct selection *selection_parse(const char *path, const char *text, size_t size, char **error);
void selection_free(struct selection *selection);

/* The file's text, with no zero byte in it. Parsing it again gives the same rules and lines. */
const char *selection_text(const struct selection *selection);

size_t selection_rule_count(const struct selection *selection);
const struct selection_rule *selection_rule_at(const struct selection *selection, size_t index);

/* The rule's glob on the whole of an absolute path; or NULL. */
const char *selection_file_glob(const struct selection *selection, size_t index);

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
