/* A library without probes that abandons its callbacks by longjmp. */
#include "engine.h"
#include <setjmp.h>

static jmp_buf on_error;

int engine_call(void (*callback)(void))
{
    if (setjmp(on_error) != 0)
        return 1;
    callback();
    return 0;
}

void engine_raise(void)
{
    longjmp(on_error, 1);
}
