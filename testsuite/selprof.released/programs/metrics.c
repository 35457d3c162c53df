/* A function for each metric. Few machines have the hardware counter, and then it is unmeasured. */
#include "testsuite/programs/fixture.h"

#include <stdint.h>

static uint64_t balance = 1000;

static uint64_t read_balance(void)
{
    return balance;
}

static void compute(void)
{
    for (double start = now_ms(); now_ms() < start + 2;)
        continue;
}

static void touch_pages(void)
{
    static volatile char pages[64][4096];
    for (int page = 0; page < 64; page++)
        pages[page][0] = 1;
}

static void wait_a_while(void)
{
    nap(1);
}

static void deposit(int amount)
{
    balance += amount;
}

static void withdraw(int amount)
{
    balance -= amount;
}

int main(void)
{
    for (int round = 1; round <= 3; round++) {
        compute();
        touch_pages();
        wait_a_while();
        deposit(round * 10);
        withdraw(round * 100);
    }
    return 0;
}
