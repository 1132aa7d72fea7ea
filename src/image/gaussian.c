#include "image/gaussian.h"

#include <math.h>

prad_status prad_gaussian_taps(prad_arena *arena, double sigma, double cutoff, prad_taps *bell) {
    const int radius = (int)(cutoff * sigma + 0.5);
    const int count = 2 * radius + 1;
    double *weights = NULL;
    PRAD_NEW_UNSET(arena, weights, (size_t)count);
    double total = 0;
    for (int index = 0; index < count; index++) {
        const double distance = (index - radius) / sigma;
        weights[index] = exp(-distance * distance / 2);
        total += weights[index];
    }
    for (int index = 0; index < count; index++) {
        weights[index] /= total;
    }
    *bell = (prad_taps){radius, weights};
    return PRAD_OK;
}
