void fail(void);

static volatile int rises;

void dive(int depth)
{
    if (depth)
        dive(depth - 1);
    else
        fail();
    rises++;
}
