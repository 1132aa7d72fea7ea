/* Convolution with a wave's even and odd kernel at once, which share their loads. */
#ifndef PRAD_KERNELS_WAVE_H
#define PRAD_KERNELS_WAVE_H

#include "kernels/filter.h"

/* Both kernels have one radius. */
typedef struct prad_wave_kernels {
    /* Along the rows, into planes of one area. */
    void (*across)(const prad_plane *source, const prad_taps taps[2], const prad_plane results[2]);
    /* Down the columns, at the windows' centres alone. */
    void (*down)(const prad_plane *source, const prad_taps taps[2], const prad_windows *pixels,
                 double *const results[2]);
    /* |(first[0] + i first[1]) + factor (second[1] - i second[0])|, in whole vectors. */
    void (*modulus)(double *const first[2], double factor, double *const second[2], size_t count,
                    double *moduli);
} prad_wave_kernels;

PRAD_DECLARE_KERNELS(wave)

#endif
