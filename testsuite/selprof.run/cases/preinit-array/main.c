/* Probes run before libc's and the runtime's constructors, and a fork follows them there. */
#include "testsuite/programs/fixture.h"

static volatile int notes;

__attribute__((noinline)) static void note(void)
{
    notes++;
}

static void early(void)
{
    for (int i = 0; i < HOT_CALLS; i++)
        note();
    pid_t child = fork();
    for (int i = 0; i < HOT_CALLS; i++)
        note();
    if (child == 0)
        _exit(0);
    await_success(child);
}

__attribute__((section(".preinit_array"), used)) static void (*const hook)(void) = early;

int main(void)
{
    note();
    printf("%d\n", notes);
    return 0;
}
