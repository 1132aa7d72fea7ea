/* Loops over rows of values that have no padding: they touch nothing beyond their rows. */
#ifndef PRAD_KERNELS_LINES_H
#define PRAD_KERNELS_LINES_H

#include "kernels/dispatch.h"

#include <stdbool.h>

/* Rows of `width` values, to be read in one place and written in another. */
typedef struct prad_rows {
    const double *source;
    ptrdiff_t source_stride;
    double *result;
    ptrdiff_t result_stride;
    ptrdiff_t width;
    ptrdiff_t count;
} prad_rows;

/* What a value does to the result that is there. */
typedef enum prad_merging {
    PRAD_MERGE_SET,
    PRAD_MERGE_ADD,
    PRAD_MERGE_GREATER,
} prad_merging;

/* A weighted sum of the values at some offsets, taken in this order. */
typedef struct prad_stencil {
    int count;
    ptrdiff_t *offsets;
    double *weights;
    bool is_single;        /* Each product and sum is rounded to a float. */
    const double *factors; /* Optional: the greater of these two multiples of the sum is merged. */
    prad_merging merging;
} prad_stencil;

/* One damped wave of a recursive filter. Its state is the input plus `feedback` times the last two
 * states. Going down it adds `down` times the new state and the last; going up, `up` times the last
 * two. */
typedef struct prad_damped_wave {
    double feedback[2];
    double down[2];
    double up[2];
} prad_damped_wave;

typedef struct prad_lines_kernels {
    void (*weigh)(const prad_rows *rows, const prad_stencil *stencil);
    /* Filters down the columns, whose ends repeat for ever, and rounds to floats. The result has
     * only `count` rows from `first`. `room` holds a vector for each. */
    void (*recurse)(const prad_rows *rows, const prad_damped_wave waves[2], ptrdiff_t first,
                    ptrdiff_t count, double *room);
    /* The source's rows become the result's columns. */
    void (*transpose)(const prad_rows *rows);
} prad_lines_kernels;

PRAD_DECLARE_KERNELS(lines)

#endif
