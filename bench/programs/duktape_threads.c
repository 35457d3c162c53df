/* duktape_threads COUNT: that many threads, all alive at once, each run a script in a heap of
 * their own. */
#include <pthread.h>
#include <stdlib.h>

#include "duktape.h"

static pthread_barrier_t together;

static void *serve(void *unused)
{
    duk_context *context = duk_create_heap_default();
    duk_eval_string(context, "var words = [];"
                             "for (var i = 0; i < 50; i++) words.push('w' + i * 37 % 11);"
                             "JSON.parse(JSON.stringify(words.sort())).join().replace(/w/g, '')");
    pthread_barrier_wait(&together);
    duk_destroy_heap(context);
    return unused;
}

int main(int argc, char **argv)
{
    unsigned count = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    pthread_t *threads = calloc(count, sizeof *threads);
    pthread_barrier_init(&together, NULL, count);
    for (unsigned i = 0; i < count; i++) {
        if (pthread_create(&threads[i], NULL, serve, NULL))
            abort();
    }
    for (unsigned i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    return 0;
}
