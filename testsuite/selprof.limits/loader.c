/* loader KEYS LIBRARY... takes that many pthread keys, loads libraries until one fails, and prints
 * how many it loaded. Threads then call each `entry`, in turn and at once, also as they end and in
 * a child. With -DFILLER=BYTES or -DENTRY, this is such a library. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ENTRIES = 64, TURNS = 3, THREADS = 2, CALLS = 100, NAP_US = 20000 };

#if defined FILLER
__attribute__((tls_model("initial-exec"))) __thread char taken[FILLER];

char *address_of_taken(void)
{
    return taken;
}
#elif defined ENTRY
static __attribute__((noipa)) void leaf(void)
{
    __asm__ volatile("");
}

void entry(void)
{
    leaf();
    leaf();
}

static __attribute__((noipa)) void nap(void)
{
    usleep(NAP_US);
}

static __attribute__((noipa)) void in_child(void)
{
    __asm__ volatile("");
}

void split(void)
{
    nap();
    if (fork() == 0) {
        in_child();
        exit(0);
    }
    wait(NULL);
}
#else
static void (*entries[MOST_ENTRIES + 1])(void);
static void (*split)(void);
static pthread_key_t last_key;

static void call_all(void *unused)
{
    (void)unused;
    for (int index = 0; entries[index]; index++) {
        for (int call = 0; call < CALLS; call++)
            entries[index]();
    }
}

static void *work(void *unused)
{
    pthread_setspecific(last_key, &last_key);
    call_all(unused);
    return NULL;
}

int main(int count, char **words)
{
    for (int keys = atoi(words[1]); keys > 0; keys--)
        pthread_key_create(&last_key, NULL);
    int loaded = 0, found = 0;
    for (void *library; loaded + 2 < count && (library = dlopen(words[loaded + 2], RTLD_NOW));) {
        loaded++;
        entries[found] = (void (*)(void))dlsym(library, "entry");
        split = (void (*)(void))dlsym(library, "split");
        found += entries[found] && found + 1 < MOST_ENTRIES;
    }
    pthread_key_create(&last_key, call_all);
    for (int turn = 0; turn < TURNS; turn++) {
        pthread_t threads[THREADS];
        for (int index = 0; index < THREADS; index++) {
            if (pthread_create(&threads[index], NULL, work, NULL))
                return 1;
        }
        for (int index = 0; index < THREADS; index++)
            pthread_join(threads[index], NULL);
    }
    if (split)
        split();
    printf("%d\n", loaded);
    return 0;
}
#endif
