/* Functions that raise a counter by known amounts. STEP scales those of `leaf`. */
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>

#ifndef STEP
#define STEP 10
#endif

static volatile uint64_t level;
static jmp_buf way_back;

static uint64_t peek(void)
{
    return level;
}

__attribute__((unused)) static uint64_t used(void)
{
    return peek();
}

static void leaf(void)
{
    level += STEP;
}

static void branch(void)
{
    leaf();
    level += 5;
    leaf();
}

static void descend(int depth)
{
    level += 1;
    if (depth > 1)
        descend(depth - 1);
}

static void jump(void)
{
    level += 7;
    longjmp(way_back, 1);
}

static void land(void)
{
    if (!setjmp(way_back))
        jump();
    level += 100;
}

static void handle(int number)
{
    (void)number;
    level += 3;
}

static void interrupted(void)
{
    signal(SIGUSR1, handle);
    raise(SIGUSR1);
}

static void release(void)
{
    level -= 4;
}

static void die(int wanted)
{
    level += 2;
    if (wanted)
        raise(SIGKILL);
}

int main(int argc, char **argv)
{
    (void)argv;
    branch();
    leaf();
    descend(50);
    land();
    interrupted();
    release();
    die(0);
    die(argc > 1);
    return 0;
}
