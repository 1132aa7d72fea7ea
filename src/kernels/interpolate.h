/* Linear interpolation along a line through a patch, with a point in each lane. */
#ifndef PRAD_KERNELS_INTERPOLATE_H
#define PRAD_KERNELS_INTERPOLATE_H

#include "kernels/dispatch.h"

#include <stdbool.h>

/* Coordinates are indices in the grid of which the patch is a box. */
typedef struct prad_lattice {
    const double *values;
    double strides[3];
    double origin;   /* The offset that the grid's first voxel would have, which may be negative. */
    double last[3];  /* The grid's highest indices. Points beyond them are moved onto the edge. */
    double slack[3]; /* A point that is further beyond them than this gives NaN. */
} prad_lattice;

/* Point i is at start + (first + i) * step. */
typedef struct prad_line {
    double start[3];
    double step[3];
    double first;
    size_t count;
} prad_line;

typedef struct prad_interpolate_kernels {
    /* `values` is padded to whole vectors. Returns whether any within the slack is NaN. */
    bool (*linear)(const prad_lattice *lattice, const prad_line *line, double *values);
} prad_interpolate_kernels;

PRAD_DECLARE_KERNELS(interpolate)

#endif
