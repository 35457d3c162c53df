/* The commands of shell.c. */
#include <setjmp.h>

static void fail(jmp_buf prompt)
{
    longjmp(prompt, 1);
}

void run_command(int number, jmp_buf prompt)
{
    if (number % 2 == 0)
        fail(prompt);
}
