/* Calls a tiny function that has several values, and prints the nanoseconds of a call. */
#include <stdio.h>
#include <time.h>

enum { CALLS = 2000000, KINDS = 16 };

__attribute__((noipa)) static unsigned long tiny(unsigned long value, int kind, const char *name)
{
    return value + (kind >= 0 && name);
}

int main(void)
{
    clock_t start = clock();
    for (unsigned long done = 0; done < CALLS;)
        done = tiny(done, (int)(done % KINDS), done % 2 ? "hgetall" : "hincrby");
    printf("%.4f\n", (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / CALLS);
    return 0;
}
