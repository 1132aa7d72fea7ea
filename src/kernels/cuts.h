/* Where to cut a node of a decision tree. Many cuts of a column are tried at once, one in each
 * lane. */
#ifndef PRAD_KERNELS_CUTS_H
#define PRAD_KERNELS_CUTS_H

#include "kernels/dispatch.h"

#include <stdint.h>

enum {
    PRAD_CUTS_AT_ONCE = 32
};

typedef struct prad_row_list {
    uint32_t *items;
    size_t count;
} prad_row_list;

typedef struct prad_cut_search {
    const int16_t *bins; /* At [column * stride + row]. */
    size_t stride;
    const prad_row_list
        *classes; /* The negative and the positive rows: INT16_MAX at most of each. */
    size_t leaf;  /* The fewest rows on either side; at least 1. */
    const uint32_t *columns;
    size_t column_count;
    int first_cut; /* A cut sends the bins up to its own to the left. */
    int step;
} prad_cut_search;

typedef struct prad_cut {
    float gain; /* In proportion to the fall in Gini impurity. 0 if no cut lowers it. */
    uint32_t column;
    int cut;
} prad_cut;

typedef struct prad_cuts_kernels {
    prad_cut (*best)(const prad_cut_search *search);
    /* Sets each bin to `scale` times the value's mean rank less a half, rounded down. Its time
     * grows with the square of `count`. The values are padded with NaN. */
    void (*bin_by_counting)(const double *values, size_t count, double scale, int16_t *bins);
} prad_cuts_kernels;

PRAD_DECLARE_KERNELS(cuts)

#endif
