/* Filtering planes through their spectra. */
#ifndef PRAD_IMAGE_FOURIER_H
#define PRAD_IMAGE_FOURIER_H

#include "image/slice.h"
#include "kernels/fourier.h"

/* A length's cost grows with the sum of its prime factors. */
prad_status prad_fourier_create(prad_arena *arena, int length, prad_fourier *fourier);

/* The next length with no prime factor above 5. */
int prad_fourier_fast_length(int least);

/* The spectrum of a periodic plane, with room to work. */
typedef struct prad_spectrum {
    prad_isa isa;
    prad_fourier across;
    prad_fourier down;
    /* Real and imaginary. They are transposed: a row holds one frequency along x. */
    prad_plane parts[2];
    prad_plane turned[2];
    prad_plane upright[2];
} prad_spectrum;

prad_status prad_spectrum_create(prad_arena *arena, prad_isa isa, int width, int height,
                                 prad_spectrum *spectrum);

/* Transforms a whole plane. */
void prad_spectrum_take(const prad_spectrum *spectrum, const prad_columns *plane);

/* A filter's spectrum, which is real. */
typedef struct prad_gains {
    double *values; /* Laid out as a part is. */
    /* Along x and y: the frequencies that it passes, which may run past the last to the first. */
    int first[2];
    int count[2];
} prad_gains;

/* Narrows the frequencies to those with some gain above `least` in size. */
void prad_gains_narrow(const prad_spectrum *spectrum, double least, prad_gains *gains);

/* Transforms back, unscaled, the product with the gains. The result has `width` columns from `x`.
 */
void prad_spectrum_filter(const prad_spectrum *spectrum, const prad_gains *gains, int x, int width,
                          const prad_columns *result);

/* The same, but adds the moduli to the first part of `sums`, whose rows are whole vectors. */
void prad_spectrum_add_moduli(const prad_spectrum *spectrum, const prad_gains *gains, int x,
                              int width, const prad_columns *sums);

/* With the parts swapped, for an inverse transform. */
static inline prad_columns prad_columns_swapped(prad_columns columns) {
    return (prad_columns){
        {columns.parts[1], columns.parts[0]}, columns.stride, columns.first, columns.count};
}

#endif
