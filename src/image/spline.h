/* Interpolation by cubic B-splines, for the resampler. The image is mirrored at its outer voxels.
 */
#ifndef PRAD_IMAGE_SPLINE_H
#define PRAD_IMAGE_SPLINE_H

#include "data/volume.h"
#include "kernels/interpolate.h"

enum {
    /* A voxel's pull on a coefficient falls to 0.27 with each step, and so to 1e-16 in this many.
     */
    PRAD_SPLINE_REACH = 28
};

typedef struct prad_spline {
    prad_patch coefficients;
    bool is_between[3]; /* Along any other axis, points lie on the voxels. */
    double *row;        /* Room for a row of the patch. */
} prad_spline;

/* The source has no missing voxel, unless all are. */
prad_status prad_spline_create(prad_arena *arena, const prad_patch *source,
                               const bool is_between[3], prad_spline *spline);

/* Replaces the values that are not NaN. A point beyond the outer faces of the grid is
 * moved onto them. */
void prad_spline_sample(const prad_spline *spline, const prad_line *line, double *values);

#endif
