/* The second user of the inline functions in util.h. */
#include "util.h"

int from_other(int n)
{
    return clamp(n) + smaller(n, 3) + twice(n);
}
