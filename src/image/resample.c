#include "image/resample.h"

#include "image/extent.h"
#include "image/nearest.h"

#include <math.h>

/* Sizes stay within an int, so that callers can refuse a grid that is too large. */
static const double most_voxels_per_axis = 1e6;

prad_grid prad_grid_at_spacing(const prad_grid *grid, const double spacing_mm[3]) {
    prad_grid spaced = *grid;
    prad_affine to_old = PRAD_IDENTITY;
    for (int axis = 0; axis < 3; axis++) {
        const double step = spacing_mm[axis] / prad_grid_spacing_mm(grid, axis);
        if (step == 0 || fabs(step - 1) < 1e-4) {
            continue;
        }
        const double size = ceil(grid->size[axis] / step * (1 - 1e-6));
        spaced.size[axis] = (int)fmin(size, most_voxels_per_axis);
        to_old.rows[axis][axis] = step;
        to_old.rows[axis][3] = (grid->size[axis] - 1 - step * (spaced.size[axis] - 1)) / 2;
    }
    spaced.index_to_world = prad_affine_compose(&grid->index_to_world, &to_old);
    return spaced;
}

prad_grid prad_grid_moved(const prad_grid *grid, const prad_affine *transform) {
    prad_grid moved = *grid;
    if (transform != NULL) {
        moved.index_to_world = prad_affine_compose(transform, &grid->index_to_world);
    }
    return moved;
}

prad_affine prad_grid_index_map(const prad_grid *from, const prad_grid *to) {
    const prad_affine world_to_index = prad_affine_invert(&to->index_to_world);
    return prad_affine_compose(&world_to_index, &from->index_to_world);
}

bool prad_grids_match(const prad_grid *first, const prad_grid *second) {
    prad_affine shift = prad_grid_index_map(first, second);
    for (int axis = 0; axis < 3; axis++) {
        shift.rows[axis][axis] -= 1;
    }
    const prad_box whole = prad_grid_box(first);
    const prad_extent shifts = prad_extent_of_box(&shift, &whole, 0);
    bool match = true;
    for (int axis = 0; axis < 3; axis++) {
        match &= first->size[axis] == second->size[axis] &&
                 fmax(-shifts.low[axis], shifts.high[axis]) < prad_rounding_in_voxels(second, axis);
    }
    return match;
}

static inline double clamp(double value, double most) {
    const double positive = value > 0 ? value : 0;
    return positive < most ? positive : most;
}

prad_box prad_resample_reach(const prad_grid *source, const prad_resampling *how,
                             const prad_grid *grid, const prad_box *box) {
    const prad_grid target = prad_grid_moved(grid, how->transform);
    const prad_affine map = prad_grid_index_map(&target, source);
    const prad_extent bounds = prad_extent_of_box(&map, box, 0);
    /* The bounds are summed in another order than the points, and so round differently. */
    const double slack = 1e-6;
    prad_box reach;
    for (int axis = 0; axis < 3; axis++) {
        const double last = source->size[axis] - 1;
        reach.start[axis] = (int)clamp(bounds.low[axis] - slack, last);
        reach.size[axis] = (int)clamp(bounds.high[axis] + 1 + slack, last) + 1 - reach.start[axis];
    }
    return reach;
}

/* A patch as the rows of the target read it. */
typedef struct sampler {
    const prad_patch *source;
    const prad_resampling *how;
    prad_affine map;
    double last[3];  /* The highest index of the source's grid. */
    double slack[3]; /* From a voxel's centre to its face, where a tie goes to the higher index. */
    ptrdiff_t strides[3];
} sampler;

static double nearest_value(const sampler *from, const double at[3]) {
    int voxel[3];
    for (int axis = 0; axis < 3; axis++) {
        voxel[axis] = (int)clamp(at[axis] + from->slack[axis], from->last[axis]);
    }
    return from->source->values[prad_box_offset(&from->source->box, voxel[0], voxel[1], voxel[2])];
}

static inline double blend(double first, double second, double share) {
    return first + share * (second - first);
}

static inline double linear_value(const sampler *from, const double at[3]) {
    const double *corner = from->source->values;
    ptrdiff_t next[3];
    double share[3];
    for (int axis = 0; axis < 3; axis++) {
        const double within = clamp(at[axis], from->last[axis]);
        const int below = (int)within;
        share[axis] = within - below;
        next[axis] = within < from->last[axis] ? from->strides[axis] : 0;
        corner += (below - from->source->box.start[axis]) * from->strides[axis];
    }
    double slices[2];
    for (int slice = 0; slice < 2; slice++) {
        const double *top = corner + slice * next[2];
        const double *bottom = top + next[1];
        slices[slice] = blend(blend(top[0], top[next[0]], share[0]),
                              blend(bottom[0], bottom[next[0]], share[0]), share[1]);
    }
    return blend(slices[0], slices[1], share[2]);
}

static void sample_row(const sampler *from, const prad_box *box, int y, int z,
                       double *restrict values) {
    double row[3];
    prad_affine_apply(&from->map, (double[]){0, y, z}, row);
    const bool is_linear = from->how->interpolation == PRAD_INTERPOLATE_LINEAR;
    for (int x = box->start[0]; x < box->start[0] + box->size[0]; x++) {
        double at[3];
        bool is_inside = true;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = row[axis] + x * from->map.rows[axis][0];
            is_inside &=
                at[axis] >= -from->slack[axis] && at[axis] <= from->last[axis] + from->slack[axis];
        }
        double value = NAN;
        if (is_inside || from->how->repeats_edge) {
            value = is_linear ? linear_value(from, at) : NAN;
            value = isnan(value) ? nearest_value(from, at) : value;
        }
        *values++ = value;
    }
}

prad_status prad_patch_resample(prad_arena *arena, const prad_patch *source,
                                const prad_resampling *how, const prad_grid *grid,
                                const prad_box *box, prad_patch *patch) {
    /* The caller may resample a patch onto itself. */
    const prad_patch given = *source;
    const prad_grid target = prad_grid_moved(grid, how->transform);
    const int *size = given.box.size;
    sampler from = {.source = &given,
                    .how = how,
                    .map = prad_grid_index_map(&target, &given.grid),
                    .strides = {1, size[0], (ptrdiff_t)size[0] * size[1]}};
    for (int axis = 0; axis < 3; axis++) {
        from.last[axis] = given.grid.size[axis] - 1;
        from.slack[axis] = 0.5 + prad_rounding_in_voxels(&given.grid, axis);
    }
    prad_patch filled = {.grid = *grid, .box = *box};
    PRAD_NEW_UNSET(arena, filled.values, prad_box_count(box));
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            sample_row(&from, box, y, z, filled.values + prad_box_offset(box, box->start[0], y, z));
        }
    }
    *patch = filled;
    return PRAD_OK;
}

static void sample_region(const prad_region *source, const prad_grid *grid, const prad_box *box,
                          uint8_t *restrict flags) {
    const prad_affine map = prad_nearest_voxel_map(grid, &source->grid);
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            double row[3];
            prad_affine_apply(&map, (double[]){0, y, z}, row);
            for (int x = box->start[0]; x < box->start[0] + box->size[0]; x++) {
                const double at[3] = {row[0] + x * map.rows[0][0], row[1] + x * map.rows[1][0],
                                      row[2] + x * map.rows[2][0]};
                size_t offset = 0;
                *flags++ =
                    prad_find_in_box(&source->box, at, &offset) && source->inside[offset] != 0;
            }
        }
    }
}

prad_status prad_region_resample(prad_arena *arena, const prad_region *source,
                                 const prad_affine *transform, const prad_grid *grid,
                                 prad_region *region) {
    if (source->count == 0) {
        return prad_region_from_flags(arena, grid, &(prad_box){0}, source->inside, region);
    }
    const prad_grid target = prad_grid_moved(grid, transform);
    const prad_box box = prad_nearest_cover(&source->grid, &source->box, &target);
    PRAD_SCRATCH(scratch);
    uint8_t *flags = NULL;
    PRAD_NEW_UNSET(&scratch, flags, prad_box_count(&box));
    sample_region(source, &target, &box, flags);
    return prad_region_from_flags(arena, grid, &box, flags, region);
}
