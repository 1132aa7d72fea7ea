/* Gaussian kernels along one axis, as SciPy samples them. */
#ifndef PRAD_IMAGE_GAUSSIAN_H
#define PRAD_IMAGE_GAUSSIAN_H

#include "image/convolve.h"

/* Sigma is in pixels, and `cutoff` in sigmas. */
static inline int prad_gaussian_radius(double sigma, double cutoff) {
    return (int)(cutoff * sigma + 0.5);
}

/* The weights add up to 1. `slope` is their derivative, and may be NULL. */
prad_status prad_gaussian_taps(prad_arena *arena, double sigma, double cutoff, prad_taps *bell,
                               prad_taps *slope);

#endif
