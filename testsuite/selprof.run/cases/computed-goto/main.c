/* A threaded interpreter, selected and not, with selected calls inlined between its jumps. */
#include <stdio.h>

static volatile int total;

static int fetch(const char **code)
{
    return *(*code)++ - '0';
}

static void do_add(void)
{
    total += 3;
}

static void do_print(void)
{
    printf("%d\n", total);
}

#define INTERPRETER(name)                                       \
    static void name(const char *code)                          \
    {                                                           \
        static void *const labels[] = {&&stop, &&add, &&print}; \
        goto *labels[fetch(&code)];                             \
    add:                                                        \
        do_add();                                               \
        goto *labels[fetch(&code)];                             \
    print:                                                      \
        do_print();                                             \
        goto *labels[fetch(&code)];                             \
    stop:;                                                      \
    }
INTERPRETER(interpret)
INTERPRETER(unselected)

int main(void)
{
    const char *volatile code = "1121120";
    interpret(code);
    unselected(code + 3);
    return 0;
}
