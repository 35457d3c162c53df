#include "selection/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 * 1024 };

struct text_chunk {
    struct text_chunk *older;
    char bytes[];
};

static void *checked(void *block)
{
    if (!block) {
        fputs("selprof: out of memory\n", stderr);
        exit(2);
    }
    return block;
}

void *selection_resize(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return checked(NULL);
    return checked(realloc(block, bytes ? bytes : 1));
}

void *selection_zeroed(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

char *selection_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = selection_resize(NULL, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void text_buffer_append(struct text_buffer *buffer, const char *text, size_t length)
{
    if (buffer->length + length >= buffer->capacity) {
        buffer->capacity = 2 * (buffer->length + length) + 128;
        buffer->text = selection_resize(buffer->text, buffer->capacity, 1);
    }
    memcpy(buffer->text + buffer->length, text, length);
    buffer->length += length;
    buffer->text[buffer->length] = '\0';
}

char *text_pool_take(struct text_pool *pool, size_t size)
{
    if (size > pool->free_bytes) {
        pool->free_bytes = size + CHUNK_BYTES;
        struct text_chunk *chunk = selection_resize(NULL, sizeof *chunk + pool->free_bytes, 1);
        chunk->older = pool->newest;
        pool->newest = chunk;
        pool->next = chunk->bytes;
    }
    pool->free_bytes -= size;
    pool->next += size;
    return pool->next - size;
}

char *text_pool_copy(struct text_pool *pool, const char *text, size_t length)
{
    char *copy = text_pool_take(pool, length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void text_pool_free(struct text_pool *pool)
{
    while (pool->newest) {
        struct text_chunk *older = pool->newest->older;
        free(pool->newest);
        pool->newest = older;
    }
}
