/* A program linked with -static, where there is no dynamic loader to lean on,
   uses a thread and a longjmp. */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>

static jmp_buf escape;
static int sum;

static void add(int n)
{
    sum += n;
}
static void bail_out(void)
{
    longjmp(escape, 1);
}

static void *worker(void *unused)
{
    for (int i = 0; i < 25; i++)
        add(i);
    return unused;
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    pthread_join(thread, NULL);
    if (setjmp(escape) == 0)
        bail_out();
    add(1000);
    printf("%d\n", sum);
    return 0;
}
