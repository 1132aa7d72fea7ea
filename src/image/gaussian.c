#include "image/gaussian.h"

#include <math.h>

prad_status prad_gaussian_taps(prad_arena *arena, double sigma, double cutoff, prad_taps *bell,
                               prad_taps *slope) {
    const int radius = prad_gaussian_radius(sigma, cutoff);
    const int count = 2 * radius + 1;
    double *weights = NULL;
    PRAD_NEW_UNSET(arena, weights, 2 * (size_t)count);
    double total = 0;
    for (int index = 0; index < count; index++) {
        const double distance = (index - radius) / sigma;
        weights[index] = exp(-distance * distance / 2);
        total += weights[index];
    }
    for (int index = 0; index < count; index++) {
        weights[index] /= total;
        weights[count + index] = weights[index] * (radius - index) / (sigma * sigma);
    }
    *bell = (prad_taps){radius, weights};
    if (slope != NULL) {
        *slope = (prad_taps){radius, weights + count};
    }
    return PRAD_OK;
}
