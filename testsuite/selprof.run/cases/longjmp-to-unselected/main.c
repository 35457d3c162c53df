/* longjmp leaves two selected calls and lands in an unselected function, which
   then sleeps. The calls end at the jump, and the next call, made from deeper
   in the stack than they were, gets its true caller. */
#include <setjmp.h>
#include <stdio.h>
#include <time.h>

static void nap(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

static jmp_buf on_error;

static void fail(void)
{
    nap(20);
    longjmp(on_error, 1);
}

static void attempt(void)
{
    fail();
}
static void recover(const char *message)
{
    puts(message);
}

__attribute__((noinline)) static void with_large_frame(void)
{
    char message[8192];
    snprintf(message, sizeof message, "recovered from error %d", 1);
    recover(message);
}

static void protect(void)
{
    if (setjmp(on_error) == 0) {
        attempt();
    } else {
        nap(200);
        with_large_frame();
    }
}

int main(void)
{
    protect();
    return 0;
}
