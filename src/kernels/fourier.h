/* Discrete Fourier transforms of any length, with a column in each lane. */
#ifndef PRAD_KERNELS_FOURIER_H
#define PRAD_KERNELS_FOURIER_H

#include "kernels/dispatch.h"

typedef struct prad_fourier {
    int length;
    int radices[32]; /* 2, 4 or odd, and their product is the length. Ends with 0. */
    double *roots;   /* The cosine and sine of -2 pi k / length, in turn. */
    int *places;     /* Where the butterflies leave each frequency. */
    double *room;    /* Four vectors for each point. So a transform belongs to one thread. */
} prad_fourier;

/* Some rows of complex columns. Other rows and a NULL part are zeros, or are dropped. A result's
 * parts start at row `first`. A source's start at row 0, and its rows may run past the last. */
typedef struct prad_columns {
    double *parts[2]; /* Real and imaginary. Swapping them on both sides inverts a transform. */
    ptrdiff_t stride;
    int first;
    int count;
} prad_columns;

typedef struct prad_fourier_kernels {
    /* Unscaled. `gains`, if not NULL, multiply the source and are laid out as it is. */
    void (*transform)(const prad_fourier *fourier, const prad_columns *source, const double *gains,
                      ptrdiff_t width, const prad_columns *result);
    /* Adds the transform's moduli to the first part of `sums`. Rows are padded to whole vectors. */
    void (*add_moduli)(const prad_fourier *fourier, const prad_columns *source, ptrdiff_t width,
                       const prad_columns *sums);
    /* Adds scale * cos(pi/2 log2(2 r)) where r, the root of `base` + a square, is from 1/4 to 1.
     * The count is in whole vectors. */
    void (*add_simoncelli)(double base, const double *squares, double scale, size_t count,
                           double *gains);
} prad_fourier_kernels;

PRAD_DECLARE_KERNELS(fourier)

#endif
