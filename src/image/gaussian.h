/* A Gaussian kernel along one axis, as SciPy samples it. */
#ifndef PRAD_IMAGE_GAUSSIAN_H
#define PRAD_IMAGE_GAUSSIAN_H

#include "image/convolve.h"

/* Sigma is in pixels, and `cutoff` in sigmas. The weights add up to 1. */
prad_status prad_gaussian_taps(prad_arena *arena, double sigma, double cutoff, prad_taps *bell);

#endif
