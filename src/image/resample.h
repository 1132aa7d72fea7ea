/* The one resampler: patches and regions brought onto any grid through physical space. */
#ifndef PRAD_IMAGE_RESAMPLE_H
#define PRAD_IMAGE_RESAMPLE_H

#include "base/cpu.h"
#include "data/region.h"

typedef enum prad_interpolation {
    PRAD_INTERPOLATE_LINEAR,
    PRAD_INTERPOLATE_NEAREST,
    PRAD_INTERPOLATE_CUBIC, /* B-splines; see image/spline.h. */
} prad_interpolation;

/* All zeros is linear, with no transform, and NaN beyond the source's outer faces. */
typedef struct prad_resampling {
    prad_interpolation interpolation;
    bool repeats_edge; /* Beyond its grid the source has the value of the nearest edge. */
    /* From a point of the target to the point of the source that it shows, in millimetres. */
    const prad_affine *transform;
    prad_isa isa;
} prad_resampling;

/* The same axes and centre, and just enough voxels to cover `grid`. A spacing of 0, or one that
 * differs only by a header's rounding, keeps that axis as it is. */
prad_grid prad_grid_at_spacing(const prad_grid *grid, const double spacing_mm[3]);

/* The same voxels, at the points to which `transform` takes them. */
prad_grid prad_grid_moved(const prad_grid *grid, const prad_affine *transform);

/* Whether they have the same voxels in the same places, but for a header's rounding. */
bool prad_grids_match(const prad_grid *first, const prad_grid *second);

/* From the indices of one grid to those of another. */
prad_affine prad_grid_index_map(const prad_grid *from, const prad_grid *to);

/* The voxels of `source` that are read to fill `box` of `grid`. There is at least one. */
prad_box prad_resample_reach(const prad_grid *source, const prad_resampling *how,
                             const prad_grid *grid, const prad_box *box);

/* Fills `box` of `grid`. The source must cover prad_resample_reach. A voxel's value does not depend
 * on the box, but for the rounding of splines. Next to a missing voxel of the source, the nearest
 * voxel is taken, and splines see the gap filled from around it. */
prad_status prad_patch_resample(prad_arena *arena, const prad_patch *source,
                                const prad_resampling *how, const prad_grid *grid,
                                const prad_box *box, prad_patch *patch);

/* By the nearest voxel, and clipped without a word; prad_region_place checks what is lost.
 * `transform` is as above, or NULL. */
prad_status prad_region_resample(prad_arena *arena, const prad_region *source,
                                 const prad_affine *transform, const prad_grid *grid,
                                 prad_region *region);

/* The voxels of `grid` at which the region, interpolated linearly between 0 and 1, reaches
 * `threshold`. The source's edge is repeated. */
prad_status prad_region_interpolate(prad_arena *arena, const prad_region *source,
                                    const prad_grid *grid, double threshold, prad_region *region);

#endif
