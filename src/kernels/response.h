/* Steps of particular filters. Unless said otherwise, the planes of one call have one area. */
#ifndef PRAD_KERNELS_RESPONSE_H
#define PRAD_KERNELS_RESPONSE_H

#include "kernels/filter.h"

/* A symmetric 2 by 2 matrix at each pixel. */
typedef struct prad_tensor {
    prad_plane xx;
    prad_plane xy;
    prad_plane yy;
} prad_tensor;

typedef struct prad_banded_row {
    int first; /* The column of the first weight. */
    int count;
    double *weights;
} prad_banded_row;

typedef struct prad_banded {
    int count;
    prad_banded_row *rows;
} prad_banded;

typedef struct prad_response_kernels {
    /* Through the planes before and after `middle`. */
    void (*convolve_slices)(const prad_plane *middle, const prad_taps *taps,
                            const prad_plane *result);
    /* Row i of the result is row i of the matrix times the source's rows. Both start at (0, 0). */
    void (*mix_rows)(const prad_plane *source, const prad_banded *matrix, const prad_plane *result);
    /* 1 over the standard deviation of the window through `count` planes, which reach `radius`
     * beyond the result; 0 for a window that is flat but for rounding. */
    void (*inverse_deviation)(const prad_plane *slices, int count, int radius,
                              const prad_plane *result);
    /* Half the sum of the pixel and those `gap` to its right and below, which the source must hold.
     * The right ones are weighted by `across` and the lower ones by `down`. */
    void (*haar_step)(const prad_plane *source, int gap, double across, double down,
                      const prad_plane *result);
    /* Raises `greatest` to Frangi's measure of dark ridges, with a beta of 1/2. */
    void (*raise_to_vesselness)(const prad_tensor *hessian, double gamma,
                                const prad_plane *greatest);
    /* |det - k trace²|, and the smaller eigenvalue. */
    void (*harris)(const prad_tensor *tensor, double k, const prad_plane *result);
    void (*least_eigenvalue)(const prad_tensor *tensor, const prad_plane *result);
    /* The label where the response is positive and no neighbour's is greater, and 0 elsewhere. With
     * `is_masked` only neighbours of the same label count. Both reach 1 beyond the result. */
    void (*peaks)(const prad_plane *response, const prad_plane *labels, bool is_masked,
                  const prad_plane *result);
} prad_response_kernels;

PRAD_DECLARE_KERNELS(response)

#endif
