// One probe has C++ linkage and is only inline; the other is extern "C".
#include <selprof.h>

extern "C" int printf(const char *, ...);

inline void enter(const selprof_function *function)
{
    printf("%s ", function->name);
}

extern "C" void leave(const selprof_function *function)
{
    printf("/%s ", function->name);
}

struct guard {
    ~guard()
    {
    }
};

static int inner(int value)
{
    if (value)
        throw value;
    return value;
}

int outer(int value)
{
    guard held;
    return inner(value);
}

int main(int count, char **)
{
    try {
        return outer(count);
    } catch (int) {
        printf("caught ");
    }
    return 0;
}
