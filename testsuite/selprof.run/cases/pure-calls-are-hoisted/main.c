/* With its pure calls left where the source has them, this program would take far longer. The calls
 * that remain are counted, and the functions whose counts are lower for it are marked. */
#include <stdio.h>

enum { NODES = 1000, LEVELS = 20 };

struct node {
    struct node *next;
};

static struct node nodes[NODES];
static int values[NODES];

static inline const struct node *next_of(const struct node *node)
{
    return node->next;
}

static inline int value_at(int index)
{
    return values[index];
}

__attribute__((noinline)) static int length(const struct node *list)
{
    int count = 0;
    for (; list; list = next_of(list))
        count++;
    return count;
}

__attribute__((noinline)) static const struct node *list_of(struct node *const *owner)
{
    return *owner;
}

__attribute__((noinline, pure)) int declared_length(const struct node *list)
{
    int count = 0;
    for (; list; list = list->next)
        count++;
    return count;
}

__attribute__((noinline)) static int unselected_length(const struct node *list)
{
    return length(list) - 1;
}

__attribute__((noinline)) static int fresh(int value)
{
    return value * value;
}

__attribute__((noinline)) long sum_through_accessor(struct node *const *owner)
{
    long sum = 0;
    for (int i = 0; i < length(list_of(owner)); i++)
        sum += value_at(i);
    return sum;
}

__attribute__((noinline)) long sum_with_factor(const struct node *list, int count)
{
    long sum = 0;
    for (int i = 0; i < count; i++)
        sum += (long)value_at(i) * declared_length(list);
    return sum;
}

__attribute__((noinline)) long total_unselected(const struct node *list)
{
    long sum = 0;
    for (int i = 0; i < unselected_length(list); i++)
        sum += values[i];
    return sum;
}

#define GREATER(one, other) ((one) > (other) ? (one) : (other))

__attribute__((noinline)) static int height(const struct node *node)
{
    return node ? 1 + GREATER(height(node->next), 0) % NODES : 0;
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 1; i < NODES; i++) {
        nodes[i - 1].next = &nodes[i];
        values[i] = i % 7;
    }
    struct node *volatile first = nodes;
    struct node *owner = first;
    printf("%ld\n", sum_through_accessor(&owner));
    printf("%ld\n", sum_with_factor(first, NODES * argc));
    printf("%ld\n", total_unselected(first));
    printf("%d\n", height(first + NODES - LEVELS));
    int squares = 0;
    for (int i = 0; i < 100 * argc; i++)
        squares += fresh(i);
    printf("%d\n", squares);
    return 0;
}
