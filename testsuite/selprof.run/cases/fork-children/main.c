/* Children do not repeat the parent's earlier counts or time. They know the
   callers they inherited, and return through calls entered before the fork. */
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

static int sum;

static void warm_up(void)
{
    nap(80);
}
static void work(int n)
{
    sum += n;
}
static void finish(const char *who)
{
    printf("%s %d\n", who, sum);
}

static int spawn(int n)
{
    pid_t child = fork();
    if (child == 0)
        work(n);
    else
        waitpid(child, NULL, 0);
    return child == 0;
}

int main(void)
{
    warm_up();
    for (int i = 0; i < 10; i++)
        work(1);
    for (int i = 1; i <= 3; i++) {
        if (spawn(i)) {
            finish("child");
            return 0;
        }
    }
    finish("parent");
    return 0;
}
