/* Built with and without -fexceptions. The selected calls are inlined into an unselected one. */
static inline __attribute__((always_inline)) int INNER(int (*callback)(int), int item)
{
    return callback(item) + 1;
}

static inline __attribute__((always_inline)) int VISIT(int (*callback)(int), int item)
{
    return INNER(callback, item) + 1;
}

int HOST(int (*callback)(int), int item)
{
    return VISIT(callback, 0) + VISIT(callback, item);
}
