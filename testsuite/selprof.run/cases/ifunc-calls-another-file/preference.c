static volatile int preference = 1;

int prefers_sum(void)
{
    return preference;
}
