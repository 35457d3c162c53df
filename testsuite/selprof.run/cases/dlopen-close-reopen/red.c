/* The plugin that is loaded first and last. */
static int state;

static void red_step(void)
{
    state += 1;
}

int plugin_run(int rounds)
{
    while (rounds-- > 0)
        red_step();
    return state;
}
