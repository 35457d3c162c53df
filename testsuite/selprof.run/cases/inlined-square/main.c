/* A one-line function is called once with a constant. It is inlined and folded
   to nothing, and is still counted. */
#include <stdio.h>

int square(int x)
{
    return x * x;
}

int main(void)
{
    puts("before");
    int result = square(1);
    printf("after: %d\n", result);
    return 0;
}
