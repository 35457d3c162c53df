/* From linker symbols to names. */
#include "selection/base/memory.h"
#include "selection/names/name.h"
#include "selection/names/symbol.h"

#include <setjmp.h>
#include <stdlib.h>

/* From libiberty, which the command links and GCC exports. Its demangle.h is not installed for
 * plugins, and distributions disagree on where it goes. */
int cplus_demangle_v3_callback(const char *symbol, int options,
                               void (*print)(const char *piece, size_t size, void *context),
                               void *context);

/* DMGL_PARAMS, DMGL_ANSI, DMGL_VERBOSE and DMGL_NO_RECURSE_LIMIT, as c++filt has them. */
enum { DEMANGLE_OPTIONS = 1 << 0 | 1 << 1 | 1 << 3 | 1 << 18 };

/* The demangler takes a few hundred bytes of stack for each byte of a symbol. */
enum { LONGEST_SYMBOL = 16384 };

struct output {
    struct text_buffer name;
    size_t limit;
    jmp_buf too_long;
};

static void append(const char *piece, size_t size, void *context)
{
    struct output *output = context;
    if (output->name.length + size > output->limit)
        longjmp(output->too_long, 1); /* this form of the demangler allocates nothing */
    text_buffer_append(&output->name, piece, size);
}

static bool demangle(struct output *output, const char *symbol)
{
    if (setjmp(output->too_long))
        return false;
    return cplus_demangle_v3_callback(symbol, DEMANGLE_OPTIONS, append, output);
}

char *name_of_cxx_symbol(const char *symbol, size_t limit)
{
    struct output output;
    output.name = (struct text_buffer){0};
    output.limit = limit;
    if (strlen(symbol) <= LONGEST_SYMBOL && demangle(&output, symbol))
        return output.name.text;
    free(output.name.text);
    return NULL;
}

char *name_of_fortran_symbol(const char *symbol)
{
    const char *module = starts_with(symbol, "__") ? symbol + strlen("__") : symbol;
    const char *infix = strstr(module, SYMBOL_MODULE_INFIX);
    if (!infix)
        return NULL;
    const char *submodule = memchr(module, '.', (size_t)(infix - module));
    return selection_format("%.*s::%s", (int)((submodule ? submodule : infix) - module), module,
                            infix + strlen(SYMBOL_MODULE_INFIX));
}
