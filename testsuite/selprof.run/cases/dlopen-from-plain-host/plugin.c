/* The only part of the program that has probes. */
static int plugin_step(int n)
{
    return n + 2;
}

int plugin_run(int rounds)
{
    int n = 0;
    while (rounds-- > 0)
        n = plugin_step(n);
    return n;
}
