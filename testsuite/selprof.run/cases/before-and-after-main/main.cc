// Selected functions run before main, from the earliest constructors, and
// after it, from static destructors, atexit and the latest destructors.
#include <cstdio>
#include <cstdlib>

static void announce(const char *what)
{
    std::puts(what);
}

struct Registry {
    Registry()
    {
        announce("construct");
    }
    ~Registry()
    {
        announce("destroy");
    }
};

static Registry first, second;

__attribute__((constructor(101))) static void earliest()
{
    announce("earliest");
}
__attribute__((destructor(101))) static void latest()
{
    announce("latest");
}
static void at_exit()
{
    announce("atexit");
}

static void use_lazy_registry()
{
    static Registry lazy;
}

int main()
{
    std::atexit(at_exit);
    use_lazy_registry();
    use_lazy_registry();
}
