#include "cli/diff/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#define HALVINGS 40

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
        sample.squares += pow(CLAMP(values[index], low, high) - centre, 2);
    return sample;
}

struct difference statistics_difference(struct sample one, struct sample other,
                                        double least_deviation)
{
    unsigned freedom = one.count + other.count - 2;
    double deviation = freedom ? sqrt((one.squares + other.squares) / freedom) : 0;
    return (struct difference){
        fmax(deviation, least_deviation) * sqrt(1.0 / one.count + 1.0 / other.count), freedom};
}

/* Both tails of Student's distribution beyond tan(angle) * sqrt(freedom). For whole degrees of
 * freedom its integral is a finite series in the angle's cosine. */
static double tails(double angle, unsigned freedom)
{
    bool odd = freedom % 2;
    double cosine = cos(angle), term = odd ? cosine : 1, sum = 0;
    for (unsigned power = odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return fmax(1 - (odd ? (angle + sin(angle) * sum) / G_PI_2 : sin(angle) * sum), 0);
}

double statistics_chance(struct difference difference, double distance)
{
    return tails(atan2(distance, difference.standard_error * sqrt(difference.freedom)),
                 difference.freedom);
}

double statistics_distance(struct difference difference, double chance)
{
    double low = 0, high = G_PI_2;
    for (unsigned step = 0; step < HALVINGS; step++) {
        double middle = (low + high) / 2;
        *(tails(middle, difference.freedom) > chance ? &low : &high) = middle;
    }
    return tan(high) * difference.standard_error * sqrt(difference.freedom);
}
