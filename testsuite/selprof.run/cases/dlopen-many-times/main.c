/* A host without probes loads forty libraries at once, again and again, in two threads. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { LIBRARIES = 40, ROUNDS = 5 };

static void *load_all(void *unused)
{
    (void)unused;
    void *libraries[LIBRARIES];
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < LIBRARIES; i++) {
            char name[32];
            snprintf(name, sizeof name, "./library-%d.so", (i + round * 7) % LIBRARIES);
            if (!(libraries[i] = dlopen(name, RTLD_LAZY)))
                abort();
            ((int (*)(int))dlsym(libraries[i], "entry"))(i);
        }
        for (int i = 0; i < LIBRARIES; i++)
            dlclose(libraries[i]);
    }
    return NULL;
}

int main(void)
{
    pthread_t other;
    pthread_create(&other, NULL, load_all, NULL);
    load_all(NULL);
    return pthread_join(other, NULL);
}
