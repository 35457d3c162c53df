// Loops and call statements are rows, however they are left. The expectations name lines.
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

volatile int sink;
std::jmp_buf target;

__attribute__((noinline)) void step(int round, int last)
{
    if (round == last)
        throw round;
}

__attribute__((noinline)) void jump(int round)
{
    if (round == 2)
        std::longjmp(target, 1);
}

void after()
{
    sink = sink + 1;
}

int leave(int way, void (*visit)())
{
    for (int row = 0; row < 3; row++) {
        for (;;) {
            visit();
            if (way == 0)
                break;
            if (way == 1)
                goto done;
            if (way == 2)
                return 1;
            step(way, 3);
        }
    }
done:
    return std::atoi("0") + std::atoi("1");
}

void recover()
{
    int round = 0;
    while (true) {
        try {
            step(round++, 0);
            break;
        } catch (int) {
        }
    }
    after();
}

void skip()
{
    int round = 0;
    do {
        jump(round);
    } while (++round < 5);
}

int descend(int depth)
{
    int sum = 1;
    for (int branch = 0; branch < 2 && depth; branch++)
        sum += descend(depth - 1);
    return sum;
}

int main()
{
    for (int way = 0; way < 4; way++) {
        try {
            leave(way, after);
        } catch (int) {
        }
    }
    recover();
    if (!setjmp(target))
        skip();
    std::printf("%d\n", descend(3));
}
