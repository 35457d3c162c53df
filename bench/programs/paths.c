/* Two threads each find shortest paths through their own grid, with a binary heap. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 256, CELLS = SIDE * SIDE, THREADS = 2, SEARCHES = 60 };

struct visit {
    unsigned cost, cell;
};

struct search {
    unsigned char toll[CELLS];
    unsigned best[CELLS];
    struct visit heap[4 * CELLS];
    unsigned waiting, seed, total;
};

static int comes_before(struct visit one, struct visit other)
{
    return one.cost < other.cost;
}

static void push(struct search *search, struct visit visit)
{
    unsigned place = search->waiting++;
    for (; place && comes_before(visit, search->heap[(place - 1) / 2]); place = (place - 1) / 2)
        search->heap[place] = search->heap[(place - 1) / 2];
    search->heap[place] = visit;
}

static struct visit pop(struct search *search)
{
    struct visit first = search->heap[0];
    struct visit last = search->heap[--search->waiting];
    unsigned place = 0;
    for (unsigned child = 1; child < search->waiting; place = child, child = 2 * child + 1) {
        child += comes_before(search->heap[child + 1], search->heap[child]);
        if (!comes_before(search->heap[child], last))
            break;
        search->heap[place] = search->heap[child];
    }
    search->heap[place] = last;
    return first;
}

static void relax(struct search *search, unsigned cost, unsigned x, unsigned y)
{
    unsigned cell = y * SIDE + x;
    if (x < SIDE && y < SIDE && cost + search->toll[cell] < search->best[cell]) {
        search->best[cell] = cost + search->toll[cell];
        push(search, (struct visit){search->best[cell], cell});
    }
}

static unsigned next_toll(struct search *search)
{
    search->seed = search->seed * 1664525 + 1013904223;
    return 1 + (search->seed >> 28);
}

static unsigned cross_grid(struct search *search)
{
    for (unsigned cell = 0; cell < CELLS; cell++) {
        search->toll[cell] = next_toll(search);
        search->best[cell] = -1;
    }
    for (relax(search, 0, 0, 0); search->waiting;) {
        struct visit from = pop(search);
        unsigned x = from.cell % SIDE;
        unsigned y = from.cell / SIDE;
        relax(search, from.cost, x + 1, y);
        relax(search, from.cost, x - 1, y);
        relax(search, from.cost, x, y + 1);
        relax(search, from.cost, x, y - 1);
    }
    return search->best[CELLS - 1];
}

static void *search_often(void *search)
{
    for (int i = 0; i < SEARCHES; i++)
        ((struct search *)search)->total += cross_grid(search);
    return NULL;
}

int main(void)
{
    static struct search searches[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        searches[i].seed = i;
        pthread_create(&threads[i], NULL, search_often, &searches[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        printf("%u\n", searches[i].total);
    }
    return 0;
}
