/* An interpreter without probes loads a module, and raises errors through it by jumps that the
   runtime cannot see. The exit of the module's outer call reveals them. */
#include <dlfcn.h>
#include <setjmp.h>

enum { ERRORS = 100000 };

typedef void taking_callback(void (*)(void));

static taking_callback *entry;
static jmp_buf on_error;

static void raise_error(void)
{
    longjmp(on_error, 1);
}

static void protect(void)
{
    if (!setjmp(on_error))
        entry(raise_error);
}

int main(void)
{
    void *library = dlopen("./library.so", RTLD_NOW);
    entry = (taking_callback *)dlsym(library, "entry");
    for (int i = 0; i < ERRORS; i++)
        ((taking_callback *)dlsym(library, "guarded"))(protect);
    return 0;
}
