/* Round Gabor filters. */
#ifndef PRAD_IMAGE_GABOR_H
#define PRAD_IMAGE_GABOR_H

#include "image/convolve.h"

/* A Gaussian along one axis, alone and times a wave. */
typedef struct prad_gabor_taps {
    prad_taps plain;
    prad_taps cosine;
    prad_taps sine;
} prad_gabor_taps;

/* `share` is the part of the wave's direction that lies along the axis. With a gain of 1 the
 * Gaussian has an area of 1. */
prad_status prad_gabor_taps_create(prad_arena *arena, double sigma, double frequency, double share,
                                   int radius, double gain, prad_gabor_taps *taps);

/* One added over the directions 0°, 45°, 90° and 135°. */
typedef struct prad_gabor {
    prad_gabor_taps straight; /* Its radius is the filter's. */
    prad_gabor_taps diagonal;
} prad_gabor;

/* Sigma is in pixels, and the frequency in cycles per pixel. */
prad_status prad_gabor_create(prad_arena *arena, double sigma, double frequency, prad_gabor *gabor);

/* The response over `area`. `imaginary` may be NULL. */
prad_status prad_gabor_apply(prad_arena *arena, prad_isa isa, const prad_gabor *gabor,
                             const prad_plane *source, const prad_rectangle *area, prad_plane *real,
                             prad_plane *imaginary);

/* One of a single direction, and its mirror image. The Gaussian peaks at 1 and ends at the last
 * whole pixel within three sigmas. */
typedef struct prad_gabor_pair {
    prad_gabor_taps across;
    prad_gabor_taps down;
    bool is_upright; /* The wave runs straight down, so it has no sine across. */
} prad_gabor_pair;

/* The angle is in radians, anticlockwise from the rows as the image is shown. */
prad_status prad_gabor_pair_create(prad_arena *arena, double sigma, double frequency, double angle,
                                   prad_gabor_pair *pair);

/* The moduli of the responses at the angle and at pi minus it, at windows of side 1. Either array
 * may be NULL, and has room for a vector more. */
prad_status prad_gabor_pair_apply(prad_isa isa, const prad_gabor_pair *pair,
                                  const prad_plane *source, const prad_windows *pixels,
                                  double *const moduli[2]);

#endif
