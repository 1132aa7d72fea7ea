/* Laws' kernels of five weights: level, edge, spot, ripple and wave. */
#ifndef PRAD_IMAGE_LAWS_H
#define PRAD_IMAGE_LAWS_H

#include "image/convolve.h"

#define PRAD_LAWS_LETTERS "LESRW"

enum {
    PRAD_LAWS_KERNELS = 5,
    PRAD_SHORT_LAWS_KERNELS = 3,
    PRAD_LAWS_RADIUS = 2
};

/* In whole numbers, and in the order of the letters. */
extern const prad_taps prad_laws_taps[PRAD_LAWS_KERNELS];

/* Level, edge and spot of three weights. */
extern const prad_taps prad_short_laws_taps[PRAD_SHORT_LAWS_KERNELS];

#endif
