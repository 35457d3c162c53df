/* Hot short functions whose time is hard to sample. It prints the checks on their totals.
 *
 * `lookup` sleeps in one call of millions. `first` and `second` take turns by the clock, at the
 * period of the sampler's shortest mean gap, and share the time as one to three. */
#include "testsuite/programs/fixture.h"

static volatile long sum;

__attribute__((noinline)) static void lookup(int key)
{
    sum += key;
    if (key == 2 * HOT_CALLS)
        nap(100);
}

static void spin_until(double ms)
{
    while (now_ms() < ms)
        continue;
}

__attribute__((noinline)) static void first(double until)
{
    spin_until(until);
}

__attribute__((noinline)) static void second(double until)
{
    spin_until(until);
}

int main(void)
{
    for (int key = 0; key < 3 * HOT_CALLS; key++)
        lookup(key);

    double spent[2] = {0};
    double now = now_ms();
    for (double end = now + 1000; now < end;) {
        int is_second = (long)(now * 40) % 4 != 0;
        (is_second ? second : first)(now + 0.001);
        double later = now_ms();
        spent[is_second] += later - now;
        now = later;
    }
    printf("total first %f %f\n", spent[0] - 130, spent[0] + 130);
    printf("total second %f %f\n", spent[1] - 180, spent[1] + 130);
    return 0;
}
