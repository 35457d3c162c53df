/* With -DWITHOUT_HOOKS, the hooks are left to a tracer. */
#include <stdio.h>

static volatile int work;

static void inner(void)
{
    work++;
}

static void unselected(void)
{
    inner();
}

static void outer(void)
{
    inner();
    unselected();
}

int main(void)
{
    outer();
    return 0;
}

#ifndef WITHOUT_HOOKS
__attribute__((no_instrument_function)) static const char *name_of(void *function, void *caller)
{
    if (!caller)
        return "no caller";
    return function == (void *)outer ? "outer" : function == (void *)inner ? "inner" : "unknown";
}

void __cyg_profile_func_enter(void *function, void *caller)
{
    printf("%s ", name_of(function, caller));
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    printf("/%s ", name_of(function, caller));
}
#endif
