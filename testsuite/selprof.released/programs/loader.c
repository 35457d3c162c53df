/* Loads the libraries that it is given. It has no probes, so the runtime cannot see its jumps. */
#include <dlfcn.h>
#include <setjmp.h>

static jmp_buf on_error;

static void raise_error(void)
{
    longjmp(on_error, 1);
}

static void protect(void (*body)(void (*)(void)))
{
    if (!setjmp(on_error))
        body(raise_error);
}

int main(int argc, char **argv)
{
    for (int index = 1; index < argc; index++) {
        void (*guard)(__typeof__(protect) *) = dlsym(dlopen(argv[index], RTLD_NOW), "guard");
        guard(protect);
    }
    return 0;
}
