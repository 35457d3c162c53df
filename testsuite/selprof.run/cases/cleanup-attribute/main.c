/* A cleanup runs after the return statement but still inside the call, so it
   has the function as its caller and belongs to that function's time. */
#include <stdio.h>
#include <time.h>

static void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

static void unlock(int *id)
{
    nap(10);
    printf("unlock %d\n", *id);
}

static int guarded(int n)
{
    int outer __attribute__((cleanup(unlock))) = 1;
    if (n == 0)
        return outer;
    int inner __attribute__((cleanup(unlock))) = 2;
    return inner + n;
}

int main(void)
{
    printf("%d\n", guarded(0));
    printf("%d\n", guarded(1));
    return 0;
}
