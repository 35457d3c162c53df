/* The optimiser makes .constprop, .isra, .part and .cold versions of these
   functions. Each is still reported once, under its source name. */
#include <stdio.h>
#include <stdlib.h>

struct account {
    long id, balance, history[8];
};

static volatile int rounds = 50;

__attribute__((noinline)) static long power(long base, int exponent)
{
    long result = 1;
    while (exponent-- > 0)
        result *= base;
    return result;
}

__attribute__((noinline)) static long balance_of(const struct account *a)
{
    if (a->balance < 0)
        abort();
    return a->balance;
}

static void log_rarely(int n)
{
    if (__builtin_expect(n % 25 != 0, 1))
        return;
    printf("value %d\n", n);
    printf("double %d\n", 2 * n);
    printf("square %d\n", n * n);
    printf("cube %ld\n", power(-n, 3));
    printf("half %d\n", n / 2);
    printf("third %d\n", n / 3);
    printf("tenth %d\n", n / 10);
}

int main(void)
{
    long sum = 0;
    for (int i = 0; i < rounds; i++) {
        struct account a = {.id = i, .balance = rounds + i};
        sum += power(i, 3) + balance_of(&a);
        log_rarely(i);
        log_rarely(i + 1);
        log_rarely(i + 2);
    }
    printf("%ld\n", sum);
    return 0;
}
