#include "prep/match.h"

#include "image/resample.h"
#include "num/order.h"
#include "prep/itk_adapter.h"
#include "prep/shrink.h"

#include <math.h>
#include <string.h>

/* Points that left the moving image would make the measure jump, so its edges are drawn out. */
static const double border_mm = 12;
/* A few bright voxels must not squeeze all others into a few bins. */
static const double clipped_share = 0.01;

/* Scales the values to run from 0 to 1. */
static prad_status normalise(prad_patch *patch, bool *is_flat) {
    const size_t count = prad_box_count(&patch->box);
    PRAD_SCRATCH(scratch);
    double *copy = NULL;
    PRAD_NEW_UNSET(&scratch, copy, count);
    memcpy(copy, patch->values, count * sizeof *copy);
    const double low = prad_quantile(copy, count, clipped_share);
    const double range = prad_quantile(copy, count, 1 - clipped_share) - low;
    *is_flat |= !(range > 1e-9 * fabs(low));
    for (size_t voxel = 0; voxel < count; voxel++) {
        patch->values[voxel] = fmin(fmax((patch->values[voxel] - low) / range, 0), 1);
    }
    return PRAD_OK;
}

static prad_status add_border(prad_arena *arena, prad_patch *patch) {
    prad_grid grid = patch->grid;
    prad_affine to_old = PRAD_IDENTITY;
    for (int axis = 0; axis < 3; axis++) {
        const double width = ceil(fmin(border_mm / prad_grid_spacing_mm(&grid, axis), 16));
        to_old.rows[axis][3] = -width;
        grid.size[axis] += 2 * (int)width;
    }
    grid.index_to_world = prad_affine_compose(&grid.index_to_world, &to_old);
    const prad_box whole = prad_grid_box(&grid);
    const prad_resampling how = {.interpolation = PRAD_INTERPOLATE_NEAREST, .repeats_edge = true};
    return prad_patch_resample(arena, patch, &how, &grid, &whole, patch);
}

static bool lies_within(const prad_grid *grid, const double at[3], double inset) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++) {
        within &= at[axis] >= inset && at[axis] <= grid->size[axis] - 1 - inset;
    }
    return within;
}

/* An additive sequence on the powers of the root of x^4 = x + 1 fills space evenly, yet lines up
 * with no grid. Points on a grid would favour the transforms that line up the two images' voxels.
 */
static void next_in_ball(size_t *index, double point[3]) {
    static const double steps[] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    do {
        ++*index;
        for (int axis = 0; axis < 3; axis++) {
            const double turns = (double)*index * steps[axis];
            point[axis] = 2 * (turns - floor(turns)) - 1;
        }
    } while (point[0] * point[0] + point[1] * point[1] + point[2] * point[2] > 1);
}

/* Returns how many lie in both images. The outer slices are left out, as what they show is often
 * beyond the other image. */
static size_t draw_points(const prad_affine *from_ball, const prad_grid *fixed,
                          const prad_affine *to_moving, const prad_grid *moving, size_t count,
                          double *points) {
    size_t kept = 0;
    size_t index = 0;
    for (size_t drawn = 0; drawn < count; drawn++) {
        double in_ball[3];
        double in_moving[3];
        double *point = points + 3 * kept;
        next_in_ball(&index, in_ball);
        prad_affine_apply(from_ball, in_ball, point);
        prad_affine_apply(to_moving, point, in_moving);
        kept += lies_within(fixed, point, 1) && lies_within(moving, in_moving, 0);
    }
    return kept;
}

static prad_itk_array array_of(const prad_patch *patch) {
    const int *size = patch->box.size;
    return (prad_itk_array){{size[0], size[1], size[2]}, patch->values};
}

prad_status prad_match_create(const prad_patch *fixed, const prad_affine *ball,
                              const prad_patch *moving, const prad_affine *start,
                              const prad_match_level *level, prad_match *match) {
    PRAD_SCRATCH(scratch);
    prad_patch coarse[2];
    bool is_flat = false;
    *match = (prad_match){0};
    for (int image = 0; image < 2; image++) {
        PRAD_TRY(prad_patch_shrink(&scratch, image == 0 ? fixed : moving, level->spacing_mm,
                                   &coarse[image]));
        PRAD_TRY(normalise(&coarse[image], &is_flat));
    }
    const prad_affine to_index = prad_affine_invert(&coarse[0].grid.index_to_world);
    const prad_affine from_ball = prad_affine_compose(&to_index, ball);
    const prad_grid started = prad_grid_moved(&coarse[0].grid, start);
    const prad_affine to_moving = prad_grid_index_map(&started, &coarse[1].grid);
    double *points = NULL;
    PRAD_NEW_UNSET(&scratch, points, 3 * level->points);
    const size_t count = draw_points(&from_ball, &coarse[0].grid, &to_moving, &coarse[1].grid,
                                     level->points, points);
    if (is_flat || 5 * count < level->points) {
        return PRAD_OK;
    }
    PRAD_TRY(add_border(&scratch, &coarse[1]));
    match->fixed_to_world = coarse[0].grid.index_to_world;
    match->world_to_moving = prad_affine_invert(&coarse[1].grid.index_to_world);
    const prad_itk_array arrays[] = {array_of(&coarse[0]), array_of(&coarse[1])};
    const prad_status status =
        prad_itk_match_create(&arrays[0], &arrays[1], points, count, level->bins, &match->metric);
    return status == PRAD_ERROR_MEMORY ? status : PRAD_OK;
}

double prad_match_measure(const prad_match *match, const prad_affine *transform,
                          prad_affine *slope) {
    if (match->metric == NULL) {
        return NAN;
    }
    const prad_affine to_world = prad_affine_compose(transform, &match->fixed_to_world);
    const prad_affine map = prad_affine_compose(&match->world_to_moving, &to_world);
    prad_affine by_index = {0};
    const double information =
        prad_itk_match_measure(match->metric, &map, slope != NULL ? &by_index : NULL);
    /* The map is linear in each term of the transform. */
    for (int term = 0; slope != NULL && term < 12; term++) {
        const int row = term / 4;
        const int column = term % 4;
        const double *inner =
            column < 3 ? match->fixed_to_world.rows[column] : (double[]){0, 0, 0, 1};
        slope->rows[row][column] = 0;
        for (int each = 0; each < 12; each++) {
            slope->rows[row][column] += match->world_to_moving.rows[each / 4][row] *
                                        inner[each % 4] * by_index.rows[each / 4][each % 4];
        }
    }
    return information;
}

prad_status prad_match_free(prad_match *match) {
    return prad_itk_match_free(match->metric);
}
