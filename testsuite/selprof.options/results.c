/* Results of every class, and a function that calls setjmp. */
#include <setjmp.h>
#include <stdio.h>

typedef int vector __attribute__((vector_size(16)));

struct large {
    long parts[8];
};

struct odd {
    char parts[3];
};

static int depth, calls;
static jmp_buf place;

static void start(void)
{
    depth++;
    calls++;
}

static void end(void)
{
    depth--;
}

#define IDENTITY(name, type)     \
    static type name(type value) \
    {                            \
        return value;            \
    }

IDENTITY(of_vector, vector)
IDENTITY(of_complex, _Complex double)
IDENTITY(of_long_double, long double)
IDENTITY(of_wide, __int128)
IDENTITY(of_large, struct large)
IDENTITY(of_odd, struct odd)

static int guarded(int value)
{
    int result;
    if (setjmp(place))
        return -1;
    result = value + depth;
    return result;
}

int main(int count, char **arguments)
{
    (void)arguments;
    long sum = of_vector((vector){count})[0] + (long)of_complex(count) +
               (long)of_long_double(count) + (long)of_wide(count) +
               of_large((struct large){{count}}).parts[0] + of_odd((struct odd){{1}}).parts[0];
    sum += guarded(count);
    puts(sum == 9 && depth == 1 && calls == 8 ? "balanced" : "wrong");
    return 0;
}
