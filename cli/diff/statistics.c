#include "cli/diff/statistics.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>

#define BISECTIONS 40
#define LEAST_DEGREES_LIMIT 4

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
    struct sample sample = {.count = count - 2 * trimmed, .trimmed = trimmed};
    sample.mean = sum / sample.count;
    double centre = (sum + trimmed * (low + high)) / count;
    for (unsigned index = 0; sample.count > 1 && index < count; index++)
        sample.variance += pow(CLAMP(values[index], low, high) - centre, 2) / (sample.count - 1);
    return sample;
}

double statistics_median(double *values, unsigned count)
{
    qsort(values, count, sizeof *values, compare_values);
    return (values[count / 2] + values[(count - 1) / 2]) / 2;
}

/* A few runs can agree by luck, and Welch's test then trusts them too much. So the smaller sample
 * is taken to scatter at least as much as the larger, and limits the degrees of freedom. The
 * middle ones of a few runs agree more often still. */
struct difference statistics_unpaired(struct sample one, struct sample other,
                                      double least_deviation)
{
    struct sample few = one.count < other.count ? one : other;
    struct sample many = one.count < other.count ? other : one;
    if (few.count < many.count)
        few.variance = fmax(few.variance, many.variance);
    double least_variance = fmax(least_deviation * least_deviation, DBL_EPSILON);
    double of_few = fmax(few.variance, least_variance) / few.count;
    double of_many = fmax(many.variance, least_variance) / many.count;
    double degrees = many.count - 1;
    if (few.count > 1)
        degrees = pow(of_few + of_many, 2) /
                  (of_few * of_few / (few.count - 1) + of_many * of_many / (many.count - 1));
    unsigned most_degrees =
        few.trimmed ? few.count - 1 : MAX(2 * (few.count - 1), LEAST_DEGREES_LIMIT);
    return (struct difference){other.mean - one.mean, sqrt(of_few + of_many),
                               MIN((unsigned)lround(degrees), most_degrees)};
}

struct difference statistics_paired(struct sample differences, double least_deviation)
{
    double variance = fmax(differences.variance, 2 * least_deviation * least_deviation);
    return (struct difference){differences.mean, sqrt(variance / differences.count),
                               differences.count - 1};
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
