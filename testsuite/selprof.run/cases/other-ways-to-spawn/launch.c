/* Stands for a prebuilt library. */
#include <unistd.h>

pid_t launch(void (*in_child)(void))
{
    pid_t child = vfork();
    if (child == 0) {
        in_child(); // NOLINT(clang-analyzer-unix.Vfork)
        _exit(1);
    }
    return child;
}
