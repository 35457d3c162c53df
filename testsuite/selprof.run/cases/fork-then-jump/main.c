/* A child returns from the call that forked it, and then jumps out of two more
   on the same path. Only those and the parent's one are unwound. */
#include <setjmp.h>
#include <sys/wait.h>
#include <unistd.h>

enum step { JUMP, FORK, RETURN };

static jmp_buf escape;

static pid_t attempt(enum step step)
{
    if (step == JUMP)
        longjmp(escape, 1);
    return step == FORK ? fork() : 0;
}

int main(void)
{
    static const enum step steps[] = {JUMP, FORK, JUMP, JUMP, RETURN};
    for (volatile int i = 0; i < 5; i++) {
        if (setjmp(escape) == 0 && attempt(steps[i]) > 0)
            return wait(NULL) < 0;
    }
    return 0;
}
