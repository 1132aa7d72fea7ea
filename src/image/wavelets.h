/* The decomposition filters of discrete wavelets, under PyWavelets' names. */
#ifndef PRAD_IMAGE_WAVELETS_H
#define PRAD_IMAGE_WAVELETS_H

#include "image/convolve.h"

/* Ends with NULL. */
extern const char *const prad_wavelet_names[];

/* Of its filters at level 1: half their length. */
int prad_wavelet_radius(int wavelet);

/* The low-pass or high-pass filter, made odd in length by a 0 at its end. From level 2 on, each
 * level doubles the distance between its weights. */
prad_status prad_wavelet_taps(prad_arena *arena, int wavelet, bool is_high, int level,
                              prad_taps *taps);

#endif
