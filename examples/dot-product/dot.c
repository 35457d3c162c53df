/* One dot product, called from two drivers. The report tells their shares of it apart, although
 * -O2 inlines it into both. */
#include <stdio.h>

enum { LENGTH = 20000, SHORT_LENGTH = 500 };

static double left[LENGTH], right[LENGTH];

static double dot(const double *first, const double *second, int length)
{
    double sum = 0;
    for (int i = 0; i < length; i++)
        sum += first[i] * second[i];
    return sum;
}

static double many_short(void)
{
    double sum = 0;
    for (int offset = 0; offset < 10000; offset++)
        sum += dot(left + offset, right, SHORT_LENGTH);
    return sum;
}

static double few_long(void)
{
    double sum = 0;
    for (int offset = 0; offset < 1000; offset++)
        sum += dot(left + offset, right, LENGTH - offset);
    return sum;
}

int main(void)
{
    for (int i = 0; i < LENGTH; i++) {
        left[i] = i % 7;
        right[i] = i % 5;
    }
    printf("%.0f\n", many_short() + few_long());
    return 0;
}
