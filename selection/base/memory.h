/* Allocation for this folder. None of it fails: without memory the process ends. */
#ifndef SELPROF_SELECTION_BASE_MEMORY_H
#define SELPROF_SELECTION_BASE_MEMORY_H

#include <stddef.h>

void *selection_resize(void *block, size_t count, size_t size);
void *selection_zeroed(size_t count, size_t size);
char *selection_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A text that grows. It starts all zero; after any append, `text` ends in a zero byte and is the
 * caller's to free. */
struct text_buffer {
    char *text;
    size_t length, capacity;
};

void text_buffer_append(struct text_buffer *buffer, const char *text, size_t length);

/* Texts that are freed together. A pool of zero bytes is empty. */
struct text_pool {
    struct text_chunk *newest;
    char *next;
    size_t free_bytes;
};

char *text_pool_take(struct text_pool *pool, size_t size);
char *text_pool_copy(struct text_pool *pool, const char *text, size_t length);
void text_pool_free(struct text_pool *pool);

#endif
