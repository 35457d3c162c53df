/* Runs a script in Duktape, and prints its value. */
#include <stdio.h>

#include "duktape.h"

int main(int argc, char **argv)
{
    static char script[1 << 16];
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file) {
        fputs("usage: duktape SCRIPT\n", stderr);
        return 2;
    }
    size_t size = fread(script, 1, sizeof script, file);
    fclose(file);
    duk_context *context = duk_create_heap_default();
    int failed = duk_peval_lstring(context, script, size);
    puts(duk_safe_to_string(context, -1));
    duk_destroy_heap(context);
    return failed;
}
