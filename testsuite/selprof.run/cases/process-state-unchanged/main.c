/* errno, floating-point registers, descriptors, signal state and libc's belief that it has one
   thread are as without probes: at the first call, and after the sampler has started. */
#include <errno.h>
#include <fcntl.h>

#include "testsuite/programs/fixture.h"

#if __GLIBC_PREREQ(2, 32)
#include <sys/single_threaded.h>
#else
#define __libc_single_threaded 1
#endif

__attribute__((noinline)) static int fail(int error)
{
    MUST(errno == error - 1);
    errno = error;
    return -1;
}

static double mix(double sum, long double part)
{
    return (double)(sum * 0.999 + part);
}

static void print_state(void)
{
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < 65; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        printf("%d%d%d ", sigismember(&blocked, number), action.sa_handler == SIG_DFL,
               fcntl(number, F_GETFD));
    }
    printf("%d %d\n", __libc_single_threaded, (int)wait(NULL));
}

int main(void)
{
    MUST(errno == 0);
    double sum = 0;
    for (int i = 1; i <= HOT_CALLS; i++) {
        MUST(fail(i) == -1 && errno == i);
        sum = mix(sum, i);
    }
    printf("%a\n", sum);
    print_state();
    return 0;
}
