static volatile int noise;

static void fail(void (*raise_error)(void))
{
    raise_error();
}

void entry(void (*raise_error)(void))
{
    fail(raise_error);
}

static void after(void)
{
    noise++;
}

void guarded(void (*protect)(void))
{
    protect();
    after();
}
