/* Regions brought onto another grid through physical space. */
#include "image/outline.h"

#include "data/distance.h"
#include "image/extent.h"
#include "image/nearest.h"
#include "image/resample.h"

#include <math.h>

/* The indices in the grid of the voxel at `offset` in the box. */
static void locate(const prad_box *box, size_t offset, double voxel[3]) {
    int whole[3];
    prad_box_voxel(box, offset, whole);
    for (int axis = 0; axis < 3; axis++) {
        voxel[axis] = whole[axis];
    }
}

/* Flags the voxel of `box` that holds most of the region, judged from 64 points in each voxel. */
static prad_status flag_fullest_voxel(const prad_region *source, const prad_grid *grid,
                                      const prad_box *box, uint8_t *flags) {
    PRAD_SCRATCH(scratch);
    size_t *votes = NULL;
    PRAD_NEW(&scratch, votes, prad_box_count(box));
    const prad_affine map = prad_nearest_voxel_map(&source->grid, grid);
    size_t fullest = 0;
    for (size_t offset = 0; offset < prad_box_count(&source->box); offset++) {
        for (int part = 0; part < 64 && source->inside[offset] != 0; part++) {
            double point[3];
            locate(&source->box, offset, point);
            for (int axis = 0; axis < 3; axis++) {
                point[axis] += ((part >> 2 * axis & 3) - 1.5) / 4;
            }
            double at[3];
            prad_affine_apply(&map, point, at);
            size_t voxel = 0;
            if (prad_find_in_box(box, at, &voxel) && ++votes[voxel] > votes[fullest]) {
                fullest = voxel;
            }
        }
    }
    flags[fullest] = votes[fullest] > 0;
    return PRAD_OK;
}

/* The share of one voxel of the source that lies within the grid. */
static double share_within(const prad_affine *map, const double widths[3], const double voxel[3],
                           const prad_grid *grid) {
    double at[3];
    prad_affine_apply(map, voxel, at);
    double share = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double low = fmax(at[axis] - widths[axis] / 2, -0.5);
        const double high = fmin(at[axis] + widths[axis] / 2, grid->size[axis] - 0.5);
        const double overlap = (high - low) / widths[axis];
        const bool is_sliver = high - low < PRAD_DRIFT_VOXELS * fmin(widths[axis], 1);
        share *= is_sliver ? 0 : overlap > 1 - PRAD_DRIFT_VOXELS ? 1 : overlap;
    }
    return share;
}

static double share_outside(const prad_region *source, const prad_affine *map,
                            const prad_grid *grid) {
    const prad_extent bounds = prad_extent_of_box(map, &source->box, 0.5 - PRAD_DRIFT_VOXELS);
    bool is_within = true;
    double widths[3];
    for (int axis = 0; axis < 3; axis++) {
        is_within &= bounds.low[axis] >= -0.5 && bounds.high[axis] <= grid->size[axis] - 0.5;
        widths[axis] = prad_distance(map->rows[axis], (double[3]){0});
    }
    double outside = 0;
    for (size_t offset = 0; !is_within && offset < prad_box_count(&source->box); offset++) {
        if (source->inside[offset] != 0) {
            double voxel[3];
            locate(&source->box, offset, voxel);
            outside += 1 - share_within(map, widths, voxel, grid);
        }
    }
    return outside / (double)source->count;
}

static prad_status check_overhang(prad_arena *arena, const prad_region *source,
                                  const prad_affine *map, const prad_grid *grid, double limit,
                                  prad_texts *notes, prad_error *error) {
    const double outside = share_outside(source, map, grid);
    if (outside > limit) {
        const prad_box whole = prad_grid_box(grid);
        return PRAD_FAIL(
            error, PRAD_ERROR_INPUT,
            "%.3g%% of the outline lies outside the image, past the limit of %g%%. The "
            "outline spans %s, and the image %s. Check that they are of the same exam",
            100 * outside, 100 * limit, prad_extent_describe(&source->grid, &source->box).text,
            prad_extent_describe(grid, &whole).text);
    }
    return outside == 0 ? PRAD_OK
                        : PRAD_NOTE(arena, notes,
                                    "%.3g%% of the outline lies outside the image and is clipped",
                                    100 * outside);
}

/* True if `map` only shifts the box by whole voxels. */
static bool keeps_voxels(const prad_affine *map, const prad_box *box) {
    prad_affine shift = *map;
    for (int axis = 0; axis < 3; axis++) {
        shift.rows[axis][axis] -= 1;
    }
    const prad_extent shifts = prad_extent_of_box(&shift, box, 0.5);
    bool kept = true;
    for (int axis = 0; axis < 3; axis++) {
        const double whole = round(shifts.low[axis]);
        kept &= shifts.low[axis] > whole - PRAD_DRIFT_VOXELS &&
                shifts.high[axis] < whole + PRAD_DRIFT_VOXELS;
    }
    return kept;
}

prad_status prad_region_place(prad_arena *arena, const prad_region *source, const prad_grid *grid,
                              double overhang_limit, prad_region *placed, prad_texts *notes,
                              prad_error *error) {
    /* The caller may place a region onto itself. */
    const prad_region drawn = *source;
    if (drawn.count == 0) {
        return prad_region_from_flags(arena, grid, &(prad_box){0}, drawn.inside, placed);
    }
    const prad_affine map = prad_grid_index_map(&drawn.grid, grid);
    PRAD_TRY(check_overhang(arena, &drawn, &map, grid, overhang_limit, notes, error));
    PRAD_TRY(prad_region_resample(arena, &drawn, NULL, grid, placed));
    const prad_box box = prad_nearest_cover(&drawn.grid, &drawn.box, grid);
    if (keeps_voxels(&map, &drawn.box) || prad_box_count(&box) == 0) {
        return PRAD_OK;
    }
    if (placed->count > 0) {
        return PRAD_NOTE(arena, notes,
                         "the outline is on another grid and was placed in physical space: its %zu "
                         "voxels became %zu",
                         drawn.count, placed->count);
    }
    PRAD_SCRATCH(scratch);
    uint8_t *flags = NULL;
    PRAD_NEW(&scratch, flags, prad_box_count(&box));
    PRAD_TRY(flag_fullest_voxel(&drawn, grid, &box, flags));
    PRAD_TRY(prad_region_from_flags(arena, grid, &box, flags, placed));
    return placed->count == 0
               ? PRAD_OK
               : prad_texts_add(arena, notes,
                                "the outline is on another grid and covers no voxel's centre in "
                                "the image, so the one voxel that holds most of it is used");
}
