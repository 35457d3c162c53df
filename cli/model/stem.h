#ifndef SELPROF_CLI_MODEL_STEM_H
#define SELPROF_CLI_MODEL_STEM_H

/* What a person would call the function: its qualified name, without template arguments, ABI tags
 * or wildcards. The caller frees it. */
char *stem_of(const char *name);

#endif
