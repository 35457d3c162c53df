/* Each level makes its call twice, through an inlined function. Unless GCC merges the two, as it
 * does in the plain build, the program never ends. */
#define GREATER(one, other) ((one) > (other) ? (one) : (other))

#include <cstdio>

enum { LEVELS = 60 };

struct node {
    const node *left, *right;
};

static int height(const node *tree);

static inline int height_on_left(const node *tree)
{
    return height(tree->left);
}

static inline int height_on_right(const node *tree)
{
    return height(tree->right);
}

static int height(const node *tree)
{
    return tree ? 1 + GREATER(height_on_left(tree), height_on_right(tree)) : 0;
}

__attribute__((pure)) int checked_depth(const node *tree);

static inline int depth_on_left(const node *tree)
{
    return checked_depth(tree->left);
}

static inline int depth_on_right(const node *tree)
{
    return checked_depth(tree->right);
}

int checked_depth(const node *tree)
{
    if (tree && tree->right == tree)
        throw 1;
    return tree ? 1 + GREATER(depth_on_left(tree), depth_on_right(tree)) : 0;
}

static node nodes[LEVELS];

int main()
{
    for (int i = 1; i < LEVELS; i++)
        nodes[i - 1].left = &nodes[i];
    const node *volatile root = nodes;
    printf("%d\n", height(root));
    printf("%d\n", checked_depth(root));
    return 0;
}
