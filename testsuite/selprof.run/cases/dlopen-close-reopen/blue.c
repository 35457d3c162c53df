/* The plugin that is loaded in between, with the same entry point. */
static int state;

static void blue_step(void)
{
    state += 100;
}

int plugin_run(int rounds)
{
    while (rounds-- > 0)
        blue_step();
    return state;
}
