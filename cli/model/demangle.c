#include "cli/model/demangle.h"

#include <glib.h>
#include <setjmp.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/* The demangler takes a few hundred bytes of stack for each byte of a symbol, and back references
 * let a short symbol stand for a name of any length. Past these limits a symbol stays mangled. */
#define LONGEST_SYMBOL 16384
#define LONGEST_NAME (1 << 20)

struct growing_name {
    GString *text;
    jmp_buf too_long;
};

static void append(const char *piece, size_t size, void *pointer)
{
    struct growing_name *name = pointer;
    if (name->text->len + size > LONGEST_NAME)
        longjmp(name->too_long, 1); /* this form of the demangler allocates nothing */
    g_string_append_len(name->text, piece, size);
}

static gboolean demangle_into(struct growing_name *name, const char *symbol)
{
    if (setjmp(name->too_long))
        return FALSE;
    int options = DMGL_PARAMS | DMGL_ANSI | DMGL_VERBOSE | DMGL_NO_RECURSE_LIMIT;
    return cplus_demangle_v3_callback(symbol, options, append, name);
}

char *demangle(const char *symbol)
{
    struct growing_name name = {.text = g_string_new(NULL)};
    if (strlen(symbol) > LONGEST_SYMBOL || !demangle_into(&name, symbol))
        g_string_assign(name.text, symbol);
    return g_string_free(name.text, FALSE);
}
