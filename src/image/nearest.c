#include "image/nearest.h"

#include "image/extent.h"
#include "image/resample.h"

#include <math.h>

/* Voxel sizes in a simple ratio put whole planes of centres on ties. If a row of `map` is such a
 * ratio but for rounding, this is how far the rounding can carry a centre; otherwise it is 0. */
static double drift_from_ties(const prad_affine *map, int row, const prad_grid *from,
                              const prad_grid *to) {
    const double parts = 12;
    double drift = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double ratio = map->rows[row][axis];
        const double departure = fabs(ratio - round(ratio * parts) / parts);
        const double step = prad_grid_spacing_mm(from, axis) / prad_grid_spacing_mm(to, axis);
        if (departure > 1.5e-4 * (1 + step) / prad_grid_spacing_mm(to, row)) {
            return 0;
        }
        drift += departure * fmax(from->size[axis], to->size[axis] / step);
    }
    return fmin(drift, 2 * PRAD_DRIFT_VOXELS);
}

prad_affine prad_nearest_voxel_map(const prad_grid *from, const prad_grid *to) {
    prad_affine map = prad_grid_index_map(from, to);
    for (int row = 0; row < 3; row++) {
        map.rows[row][3] +=
            0.5 + prad_rounding_in_voxels(to, row) + drift_from_ties(&map, row, from, to);
    }
    return map;
}

prad_box prad_nearest_cover(const prad_grid *source, const prad_box *box, const prad_grid *grid) {
    const prad_affine map = prad_grid_index_map(source, grid);
    const prad_extent reach = prad_extent_of_box(&map, box, 0.5 + 3 * PRAD_DRIFT_VOXELS);
    return prad_extent_cover(&reach, grid);
}
