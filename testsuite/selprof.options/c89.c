/* No statement can go before these declarations, nor after these returns. */
#include <stdio.h>

#define DECLARE_STATE int state = 1

static void say(const char *word)
{
    printf("%s ", word);
}

void start_profile(void)
{
    say("(");
}

void end_profile(void)
{
    say(")");
}

__attribute__((no_instrument_function)) static int expensive(void)
{
    say("work");
    return 1;
}

static int step(int is_skipped)
{
    DECLARE_STATE;
    if (is_skipped)
        return state;
    return expensive();
}

static int nested(void)
{
    DECLARE_STATE;
    return step(!state);
}

int main(void)
{
    DECLARE_STATE;
    state += step(0);
    state += step(1);
    return state + nested() - 4;
}
