/* One of three static functions called step; this one is selected. */
static int step(int n)
{
    return n + 2;
}

int run_left(int n)
{
    for (int i = 0; i < 3; i++)
        n = step(n);
    return n;
}
