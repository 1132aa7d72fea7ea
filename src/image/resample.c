#include "image/resample.h"

#include "image/extent.h"
#include "image/fill.h"
#include "image/nearest.h"
#include "image/spline.h"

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

/* From the target's indices to the source's. Where the two share their slices, arithmetic must not
 * make them differ, or each slice would draw on its neighbours. */
static prad_affine source_map(const prad_grid *source, const prad_resampling *how,
                              const prad_grid *grid) {
    const prad_grid target = prad_grid_moved(grid, how->transform);
    prad_affine map = prad_grid_index_map(&target, source);
    for (int term = 0; term < 12; term++) {
        double *value = &map.rows[term / 4][term % 4];
        *value = fabs(*value - round(*value)) < 1e-11 ? round(*value) : *value;
    }
    return map;
}

/* Whether a spline is needed along an axis of the source: not if all points lie on its voxels. */
static bool needs_spline(const prad_resampling *how, const prad_affine *map, int axis) {
    bool is_between = false;
    for (int term = 0; term < 4; term++) {
        is_between |= map->rows[axis][term] != round(map->rows[axis][term]);
    }
    return is_between && how->interpolation == PRAD_INTERPOLATE_CUBIC;
}

prad_box prad_resample_reach(const prad_grid *source, const prad_resampling *how,
                             const prad_grid *grid, const prad_box *box) {
    const prad_affine map = source_map(source, how, grid);
    const prad_extent bounds = prad_extent_of_box(&map, box, 0);
    /* The bounds are summed in another order than the points, and so round differently. */
    const double rounding = 1e-6;
    prad_box reach;
    for (int axis = 0; axis < 3; axis++) {
        const double slack = rounding + (needs_spline(how, &map, axis) ? PRAD_SPLINE_REACH + 1 : 0);
        const double last = source->size[axis] - 1;
        reach.start[axis] = (int)clamp(bounds.low[axis] - slack, last);
        reach.size[axis] = (int)clamp(bounds.high[axis] + 1 + slack, last) + 1 - reach.start[axis];
    }
    return reach;
}

static prad_lattice lattice_of(const prad_patch *patch, bool repeats_edge) {
    const int *size = patch->box.size;
    prad_lattice lattice = {patch->values, .strides = {1, size[0], (double)size[0] * size[1]}};
    for (int axis = 0; axis < 3; axis++) {
        lattice.origin -= patch->box.start[axis] * lattice.strides[axis];
        lattice.last[axis] = patch->grid.size[axis] - 1;
        lattice.slack[axis] =
            repeats_edge ? INFINITY : 0.5 + prad_rounding_in_voxels(&patch->grid, axis);
    }
    return lattice;
}

/* For every point, or for those that are NaN so far. A tie goes to the higher index. */
static void take_nearest(const prad_lattice *lattice, const double ties[3], const prad_line *line,
                         bool is_for_all, double *values) {
    for (size_t point = 0; point < line->count; point++) {
        if (!is_for_all && !isnan(values[point])) {
            continue;
        }
        double offset = lattice->origin;
        bool is_inside = true;
        for (int axis = 0; axis < 3; axis++) {
            const double at = line->start[axis] + (line->first + (double)point) * line->step[axis];
            const double held = clamp(at, lattice->last[axis]);
            is_inside &= fabs(at - held) <= lattice->slack[axis];
            offset += (int)(held + ties[axis]) * lattice->strides[axis];
        }
        values[point] = is_inside ? lattice->values[(ptrdiff_t)offset] : NAN;
    }
}

static prad_status fit_spline(prad_arena *arena, const prad_patch *source,
                              const prad_resampling *how, const prad_affine *map,
                              prad_spline *spline) {
    const bool is_between[3] = {needs_spline(how, map, 0), needs_spline(how, map, 1),
                                needs_spline(how, map, 2)};
    prad_patch whole;
    PRAD_TRY(prad_patch_fill_all(arena, source, &source->box, &whole));
    return prad_spline_create(arena, &whole, is_between, spline);
}

prad_status prad_patch_resample(prad_arena *arena, const prad_patch *source,
                                const prad_resampling *how, const prad_grid *grid,
                                const prad_box *box, prad_patch *patch) {
    const prad_affine map = source_map(&source->grid, how, grid);
    const prad_lattice lattice = lattice_of(source, how->repeats_edge);
    /* Splines take from the nearest voxel whether a point is missing. */
    const bool is_nearest = how->interpolation != PRAD_INTERPOLATE_LINEAR;
    PRAD_SCRATCH(scratch);
    prad_spline spline = {0};
    if (how->interpolation == PRAD_INTERPOLATE_CUBIC) {
        PRAD_TRY(fit_spline(&scratch, source, how, &map, &spline));
    }
    prad_line line = {.first = box->start[0], .count = (size_t)box->size[0]};
    double ties[3];
    for (int axis = 0; axis < 3; axis++) {
        line.step[axis] = map.rows[axis][0];
        ties[axis] = 0.5 + prad_rounding_in_voxels(&source->grid, axis);
    }
    /* The caller may resample a patch onto itself. */
    prad_patch filled = {.grid = *grid, .box = *box};
    PRAD_NEW_UNSET(arena, filled.values, prad_box_count(box) + PRAD_MOST_LANES);
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            double *row = filled.values + prad_box_offset(box, box->start[0], y, z);
            prad_affine_apply(&map, (double[]){0, y, z}, line.start);
            if (is_nearest ||
                prad_interpolate_kernels_for(how->isa)->linear(&lattice, &line, row)) {
                take_nearest(&lattice, ties, &line, is_nearest, row);
            }
            if (spline.row != NULL) {
                prad_spline_sample(&spline, &line, row);
            }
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

prad_status prad_region_interpolate(prad_arena *arena, const prad_region *source,
                                    const prad_grid *grid, double threshold, prad_region *region) {
    if (source->count == 0) {
        return prad_region_resample(arena, source, NULL, grid, region);
    }
    PRAD_SCRATCH(scratch);
    const prad_resampling how = {.repeats_edge = true};
    const prad_box around = prad_box_widen(&source->box, (int[]){1, 1, 1}, &source->grid);
    const prad_box box = prad_nearest_cover(&source->grid, &around, grid);
    prad_patch shares = {source->grid, prad_resample_reach(&source->grid, &how, grid, &box), NULL};
    shares.box = prad_box_around(&shares.box, &source->box);
    PRAD_NEW(&scratch, shares.values, prad_box_count(&shares.box));
    const int *start = source->box.start;
    for (prad_region_run run = {0}; prad_region_next_run(source, &run);) {
        double *row = prad_patch_row(&shares, start[0] + run.x, start[1] + run.y, start[2] + run.z);
        for (int x = 0; x < run.length; x++) {
            row[x] = 1;
        }
    }
    uint8_t *flags = NULL;
    PRAD_NEW(&scratch, flags, prad_box_count(&box));
    PRAD_TRY(prad_patch_resample(&scratch, &shares, &how, grid, &box, &shares));
    for (size_t voxel = 0; voxel < prad_box_count(&box); voxel++) {
        /* A point half way between two voxels must not be lost to a header's rounding. */
        flags[voxel] = shares.values[voxel] >= threshold * (1 - 1e-6);
    }
    return prad_region_from_flags(arena, grid, &box, flags, region);
}
