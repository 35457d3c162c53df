/* Six functions call each other in every order, which is more paths than a small profile holds. */
enum { WAYS = 6 };

typedef void way(unsigned visited);
static way *const ways[WAYS];

static void go_on(unsigned visited)
{
    for (int next = 0; next < WAYS; next++) {
        if (!(visited >> next & 1))
            ways[next](visited | 1U << next);
    }
}

/* clang-format off */
#define WAY(name) static void way_##name(unsigned visited) { go_on(visited); }
WAY(a) WAY(b) WAY(c) WAY(d) WAY(e) WAY(f)
static way *const ways[WAYS] = {way_a, way_b, way_c, way_d, way_e, way_f};
/* clang-format on */

int main(void)
{
    go_on(0);
    return 0;
}
