/* Too much thread-local storage for the static block. */
__thread char scratch[1 << 20];

static int helper(int place)
{
    return ++scratch[place];
}

int entry(int place)
{
    return helper(place) + helper(place + 1);
}
