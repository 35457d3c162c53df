/* Runs a script, and prints how often Duktape called malloc. Link with --wrap=malloc. */
#include <duktape.h>
#include <stdio.h>

static long calls;

void *__real_malloc(size_t size);

void *__wrap_malloc(size_t size)
{
    calls++;
    return __real_malloc(size);
}

int main(void)
{
    duk_context *context = duk_create_heap_default();
    duk_eval_string(context, "var all = []; for (var i = 0; i < 2000; i++) all.push({n: 'x' + i})");
    duk_destroy_heap(context);
    printf("%ld\n", calls);
    return 0;
}
