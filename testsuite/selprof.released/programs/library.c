/* Built twice, as two libraries, for loader.c. */
#include "testsuite/programs/fixture.h"

static void counted(void)
{
    nap(1);
}

static void fail(void (*raise_error)(void))
{
    counted();
    raise_error();
}

void guard(void (*protect)(void (*)(void (*)(void))))
{
    protect(fail);
}
