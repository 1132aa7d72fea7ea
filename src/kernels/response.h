/* Steps of particular filters. Unless said otherwise, the planes of one call have one area. */
#ifndef PRAD_KERNELS_RESPONSE_H
#define PRAD_KERNELS_RESPONSE_H

#include "kernels/filter.h"

typedef struct prad_hessian {
    prad_plane xx;
    prad_plane xy;
    prad_plane yy;
} prad_hessian;

typedef struct prad_response_kernels {
    /* Through the planes before and after `middle`. */
    void (*convolve_slices)(const prad_plane *middle, const prad_taps *taps,
                            const prad_plane *result);
    /* As the filter kernels' `convolve`, for weights that are even about the middle or, with
     * `is_odd`, odd. An odd kernel gives exactly 0 where the source is flat. */
    void (*convolve_folded)(const prad_plane *source, const prad_taps *taps, bool is_odd,
                            ptrdiff_t step, const prad_plane *result);
    /* sum = weight * |source| * gains, plus what it held if `add`. `gains` may be NULL. */
    void (*add_absolute)(const prad_plane *source, double weight, const prad_plane *gains, bool add,
                         const prad_plane *sum);
    /* 1 over the standard deviation of the window through `count` planes, which reach `radius`
     * beyond the result; 0 for a window that is flat but for rounding. */
    void (*inverse_deviation)(const prad_plane *slices, int count, int radius,
                              const prad_plane *result);
    /* Half the sum of the pixel and those `gap` to its right and below, which the source must hold.
     * The right ones are weighted by `across` and the lower ones by `down`. */
    void (*haar_step)(const prad_plane *source, int gap, double across, double down,
                      const prad_plane *result);
    /* Raises `greatest` to Frangi's measure of dark ridges, with a beta of 1/2. */
    void (*raise_to_vesselness)(const prad_hessian *hessian, double gamma,
                                const prad_plane *greatest);
} prad_response_kernels;

PRAD_DECLARE_KERNELS(response)

#endif
