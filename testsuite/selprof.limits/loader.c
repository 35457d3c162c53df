/* loader LIBRARY... loads libraries until one fails, and prints how many it loaded. A few threads
 * in turn then call each `entry` 100 times. With -DFILLER or -DENTRY, this is such a library. */
#if defined FILLER
__attribute__((tls_model("initial-exec"))) __thread long taken[16 / sizeof(long)];

long *address_of_taken(void)
{
    return taken;
}
#elif defined ENTRY
void entry(void)
{
    static volatile int calls;
    calls++;
}
#else
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

enum { MOST_ENTRIES = 64, THREADS = 3, CALLS = 100 };

static void (*entries[MOST_ENTRIES + 1])(void);

static void *call_all(void *unused)
{
    for (int index = 0; entries[index]; index++) {
        for (int call = 0; call < CALLS; call++)
            entries[index]();
    }
    return unused;
}

int main(int count, char **names)
{
    int loaded = 0, found = 0;
    for (void *library; loaded + 1 < count && (library = dlopen(names[loaded + 1], RTLD_NOW));) {
        loaded++;
        entries[found] = (void (*)(void))dlsym(library, "entry");
        found += entries[found] && found + 1 < MOST_ENTRIES;
    }
    for (int turn = 0; turn < THREADS; turn++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, call_all, NULL) || pthread_join(thread, NULL))
            return 1;
    }
    printf("%d\n", loaded);
    return 0;
}
#endif
