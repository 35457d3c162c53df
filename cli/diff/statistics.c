#include "cli/diff/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#define BISECTIONS 40

static int compare_values(const void *left, const void *right)
{
    double one = *(const double *)left, other = *(const double *)right;
    return (one > other) - (one < other);
}

struct sample statistics_sample(double *values, unsigned count, double trimmed_share)
{
    qsort(values, count, sizeof *values, compare_values);
    unsigned trimmed = count * trimmed_share;
    double low = values[trimmed], high = values[count - 1 - trimmed], sum = 0;
    for (unsigned index = trimmed; index < count - trimmed; index++)
        sum += values[index];
    struct sample sample = {.count = count - 2 * trimmed};
    sample.mean = sum / sample.count;
    double centre = (sum + trimmed * (low + high)) / count;
    for (unsigned index = 0; index < count; index++)
        sample.sum_of_squares += pow(CLAMP(values[index], low, high) - centre, 2);
    return sample;
}

struct difference statistics_difference(struct sample one, struct sample other,
                                        double least_deviation)
{
    unsigned degrees_of_freedom = one.count + other.count - 2;
    double deviation = degrees_of_freedom
                           ? sqrt((one.sum_of_squares + other.sum_of_squares) / degrees_of_freedom)
                           : 0;
    return (struct difference){fmax(deviation, least_deviation) *
                                   sqrt(1.0 / one.count + 1.0 / other.count),
                               degrees_of_freedom};
}

/* The probability in both tails of Student's distribution beyond tan(angle) *
 * sqrt(degrees_of_freedom). For a whole number of degrees its integral is a finite series in the
 * angle's cosine. */
static double two_tailed_p(double angle, unsigned degrees_of_freedom)
{
    bool odd = degrees_of_freedom % 2;
    double cosine = cos(angle), term = odd ? cosine : 1, sum = 0;
    for (unsigned power = odd; power + 2 <= degrees_of_freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return fmax(1 - (odd ? (angle + sin(angle) * sum) / G_PI_2 : sin(angle) * sum), 0);
}

double statistics_p_value(struct difference difference, double observed)
{
    return two_tailed_p(
        atan2(observed, difference.standard_error * sqrt(difference.degrees_of_freedom)),
        difference.degrees_of_freedom);
}

double statistics_critical_difference(struct difference difference, double p_value)
{
    double low = 0, high = G_PI_2;
    for (unsigned step = 0; step < BISECTIONS; step++) {
        double middle = (low + high) / 2;
        if (two_tailed_p(middle, difference.degrees_of_freedom) > p_value)
            low = middle;
        else
            high = middle;
    }
    return tan(high) * difference.standard_error * sqrt(difference.degrees_of_freedom);
}
