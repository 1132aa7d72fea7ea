#include "num/moments.h"

#include <float.h>
#include <math.h>

/* A scaled value is origin + shift + its distance from the mean. */
typedef struct centre {
    double scale;
    double origin;
    double shift;
} centre;

static centre centre_of(const double *values, size_t count, double minimum, double maximum) {
    /* Scaling by a power of two is exact, and keeps fourth powers of any values in range. */
    const double scale = ldexp(1, -ilogb(fmax(fmax(-minimum, maximum), DBL_MIN)));
    const double origin = values[0] * scale;
    double shift = 0;
    for (size_t index = 0; index < count; index++) {
        shift += values[index] * scale - origin;
    }
    return (centre){scale, origin, shift / (double)count};
}

static double mean_at(centre middle) {
    return (middle.origin + middle.shift) / middle.scale;
}

double prad_mean_of_sorted(const double *sorted, size_t count) {
    const double last = sorted[count - 1];
    return sorted[0] == last ? sorted[0] : mean_at(centre_of(sorted, count, sorted[0], last));
}

prad_moments prad_moments_of(const double *values, size_t count) {
    if (count == 0) {
        return (prad_moments){NAN, NAN, NAN, NAN, NAN, NAN};
    }
    prad_moments moments = {.minimum = values[0], .maximum = values[0], .mean = values[0]};
    for (size_t index = 1; index < count; index++) {
        /* New extremes are rare, so the values need not wait for each other. */
        if (values[index] < moments.minimum) {
            moments.minimum = values[index];
        } else if (values[index] > moments.maximum) {
            moments.maximum = values[index];
        }
    }
    if (moments.minimum == moments.maximum) {
        return moments;
    }
    const centre middle = centre_of(values, count, moments.minimum, moments.maximum);
    double second = 0;
    double third = 0;
    double fourth = 0;
    for (size_t index = 0; index < count; index++) {
        const double distance = (values[index] * middle.scale - middle.origin) - middle.shift;
        const double square = distance * distance;
        second += square;
        third += square * distance;
        fourth += square * square;
    }
    const double variance = second / (double)count;
    moments.mean = mean_at(middle);
    moments.deviation = sqrt(variance) / middle.scale;
    moments.skewness = third / (second * sqrt(variance));
    moments.excess_kurtosis = fourth / (second * variance) - 3;
    return moments;
}
