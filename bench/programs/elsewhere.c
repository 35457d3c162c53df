/* What tiny.c calls in a file that is compiled without probes. */
unsigned long tiny(unsigned long value)
{
    return value + 1;
}

void start(void)
{
}

void end(void)
{
}

void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)function, (void)caller;
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)function, (void)caller;
}
