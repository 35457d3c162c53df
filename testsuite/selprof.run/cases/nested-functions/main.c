/* GNU C nested functions keep their static chain, and one of them leaves
   several calls at once with a goto to a label of the enclosing function. */
#include <stdio.h>

static int found(int n)
{
    return n * 10;
}

static int search(int target)
{
    __label__ done;
    int seen = 0;

    void visit(int n)
    {
        seen += n;
        if (n == target)
            goto done;
    }

    void walk(int n)
    {
        visit(n);
        if (n < 5)
            walk(n + 1);
    }

    walk(1);
    return -seen;
done:
    return found(seen);
}

int main(void)
{
    printf("%d\n", search(3));
    printf("%d\n", search(9));
    printf("%d\n", search(1));
    return 0;
}
