/* Loops that turn planes into planes. */
#ifndef PRAD_KERNELS_FILTER_H
#define PRAD_KERNELS_FILTER_H

#include "kernels/dispatch.h"
#include "kernels/plane.h"

#include <stdbool.h>

/* A kernel along one axis, with weights for the offsets from -radius to radius. */
typedef struct prad_taps {
    int radius;
    const double *weights;
} prad_taps;

/* Where a sample lies from its centre, in pixels. */
typedef struct prad_ring_point {
    double x;
    double y;
} prad_ring_point;

typedef struct prad_filter_kernels {
    /* Fills, or adds to, the area of `result`. `step` is 1 along rows, or the source's stride. */
    void (*convolve)(const prad_plane *source, const prad_taps *taps, ptrdiff_t step, bool add,
                     const prad_plane *result);
    /* Convolves with three rows of three weights that add up to 0. A flat place gives exactly 0. */
    void (*contrast)(const prad_plane *source, const double weights[9], const prad_plane *result);
    /* Adds factor * |source| to `result`, which has the same area. */
    void (*add_absolute)(const prad_plane *source, double factor, const prad_plane *result);
    /* scale * sqrt(first² + second²), on planes of one area. */
    void (*modulus)(const prad_plane *first, const prad_plane *second, double scale,
                    const prad_plane *result);
    /* 1 where `source` equals `value` and 0 elsewhere, on planes of one area. */
    void (*indicate)(const prad_plane *source, double value, const prad_plane *result);
    /* The number of bilinear samples on the ring that are at least the centre, or count + 1 where
     * that comparison changes more than twice around the ring. */
    void (*ring_codes)(const prad_plane *source, const prad_ring_point *ring, int count,
                       const prad_plane *codes);
    /* The same comparisons as the bits of a number, with the first sample's lowest. */
    void (*ring_patterns)(const prad_plane *source, const prad_ring_point *ring, int count,
                          const prad_plane *patterns);
} prad_filter_kernels;

PRAD_DECLARE_KERNELS(filter)

#endif
