/* Three files each have a static function called step. They are different
   functions: two are selected and reported apart, the third is left alone. */
#include <stdio.h>

int run_left(int n);
int run_right(int n);

static int step(int n)
{
    return n + 1;
}

int main(void)
{
    int n = 0;
    for (int i = 0; i < 100; i++)
        n = step(n);
    printf("%d\n", run_right(run_left(n)));
    return 0;
}
