/* From values to grey levels, which count from 0 here. */
#ifndef PRAD_KERNELS_GREY_LEVELS_H
#define PRAD_KERNELS_GREY_LEVELS_H

#include "kernels/dispatch.h"

#include <stdint.h>

/* The rules differ in rounding as much as in meaning: whole-number images hit the edges of bins
 * exactly, so each takes its steps in the order of the convention that it serves. */
typedef enum prad_grey_rule {
    PRAD_GREY_BINS,         /* floor(levels * (v - low) / span) */
    PRAD_GREY_LENIENT_BINS, /* The same, but single precision's error below an edge is above it. */
    PRAD_GREY_NEAREST,      /* round((levels - 1) * (v - low) / span), with halves going up */
    PRAD_GREY_WIDTH,        /* floor((v - low) / span) */
    PRAD_GREY_EDGES,        /* The last k for which low + k * span is not above v. */
} prad_grey_rule;

typedef struct prad_grey_scale {
    prad_grey_rule rule;
    int levels; /* Values beyond them get the nearest. At most 65535. */
    double low;
    double span;
} prad_grey_scale;

/* The most bins of prad_grey_levels_kernels.orient. */
enum {
    PRAD_MOST_ANGLES = 256
};

/* All arrays are followed by room for a vector. */
typedef struct prad_grey_levels_kernels {
    /* The least and the greatest of some finite values. */
    void (*extremes)(const double *values, size_t count, double ends[2]);
    /* NaN becomes level 0. */
    void (*quantise)(const double *values, size_t count, const prad_grey_scale *scale,
                     uint16_t *levels);
    /* The angle of each vector (x, y), from 0 up to a whole turn, in an even number of equal bins.
     * `edges` holds the cosine and the sine at which each bin of the first half starts. */
    void (*orient)(const double *x, const double *y, size_t count, int bins, const double *edges,
                   uint16_t *levels);
} prad_grey_levels_kernels;

PRAD_DECLARE_KERNELS(grey_levels)

#endif
