#include "image/itk_sampling.h"

#include "image/itk_inverse.h"
#include "image/itk_spline.h"
#include "image/nearest.h"

#include <math.h>

typedef struct sampler {
    const prad_stated_grid *from;
    const prad_stated_grid *to;
    prad_affine inverse; /* Its fourth column is still the source's origin. */
    double row_start[3];
    double row_span[3];
} sampler;

static prad_status start_sampler(const prad_stated_grid *from, const prad_stated_grid *to,
                                 sampler *work) {
    *work = (sampler){from, to, .inverse = prad_stated_grid_placed(from).index_to_world};
    return prad_itk_invert(&work->inverse);
}

/* For a whole index ITK starts its sum at the origin, unlike prad_stated_grid_point. */
static void source_index(const sampler *work, const double index[3], double at[3]) {
    double point[3];
    for (int row = 0; row < 3; row++) {
        point[row] = work->to->axes.rows[row][3];
        for (int axis = 0; axis < 3; axis++) {
            point[row] += work->to->axes.rows[row][axis] * work->to->spacing_mm[axis] * index[axis];
        }
    }
    for (int row = 0; row < 3; row++) {
        at[row] = 0;
        for (int axis = 0; axis < 3; axis++) {
            at[row] += work->inverse.rows[row][axis] * (point[axis] - work->inverse.rows[axis][3]);
        }
    }
}

static void start_row(sampler *work, int y, int z) {
    source_index(work, (double[]){0, y, z}, work->row_start);
    source_index(work, (double[]){work->to->size[0], y, z}, work->row_span);
    for (int axis = 0; axis < 3; axis++) {
        work->row_span[axis] -= work->row_start[axis];
    }
}

/* False beyond the source. */
static inline bool locate(const sampler *work, int x, double at[3]) {
    const double share = (double)x / work->to->size[0];
    bool is_inside = true;
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = work->row_start[axis] + share * work->row_span[axis];
        is_inside &= at[axis] >= -0.5 && at[axis] < work->from->size[axis] - 0.5;
    }
    return is_inside;
}

/* Inside the source, the sum is not negative. */
static inline int nearest(double at) {
    return (int)(at + 0.5);
}

prad_status prad_itk_sample_region(prad_arena *arena, const prad_region *source,
                                   const prad_stated_grid *from, const prad_stated_grid *to,
                                   prad_region *region) {
    PRAD_SCRATCH(scratch);
    const prad_grid drawn = prad_stated_grid_placed(from);
    const prad_grid grid = prad_stated_grid_placed(to);
    const prad_box cover = prad_nearest_cover(&drawn, &source->box, &grid);
    const prad_box box = prad_box_widen(&cover, (int[]){1, 1, 1}, &grid);
    sampler work;
    uint8_t *flags = NULL;
    PRAD_TRY(start_sampler(from, to, &work));
    PRAD_NEW_UNSET(&scratch, flags, prad_box_count(&box));
    uint8_t *next = flags;
    for (int z = box.start[2]; z < box.start[2] + box.size[2]; z++) {
        for (int y = box.start[1]; y < box.start[1] + box.size[1]; y++) {
            start_row(&work, y, z);
            for (int x = box.start[0]; x < box.start[0] + box.size[0]; x++) {
                double at[3];
                *next++ =
                    locate(&work, x, at) &&
                    prad_region_contains(source, nearest(at[0]), nearest(at[1]), nearest(at[2]));
            }
        }
    }
    return prad_region_from_flags(arena, &grid, &box, flags, region);
}

static double nearest_value(const prad_patch *source, const double at[3]) {
    return source
        ->values[prad_box_offset(&source->box, nearest(at[0]), nearest(at[1]), nearest(at[2]))];
}

static inline double between(double low, double high, double share) {
    return low + (high - low) * share;
}

static double linear_value(const prad_patch *source, const double at[3]) {
    int base[3];
    double share[3];
    size_t steps[3];
    size_t stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        base[axis] = (int)at[axis];
        share[axis] = at[axis] - base[axis];
        steps[axis] = share[axis] > 0 && base[axis] + 1 < source->grid.size[axis] ? stride : 0;
        stride *= (size_t)source->box.size[axis];
    }
    const double *corner = prad_patch_row(source, base[0], base[1], base[2]);
    double planes[2];
    for (int side = 0; side < 2; side++) {
        const double *near = corner + (side == 1 ? steps[2] : 0);
        const double *far = near + steps[1];
        planes[side] = between(between(near[0], near[steps[0]], share[0]),
                               between(far[0], far[steps[0]], share[0]), share[1]);
    }
    const double value = between(planes[0], planes[1], share[2]);
    return isnan(value) ? nearest_value(source, at) : value;
}

prad_status prad_itk_sample_patch(prad_arena *arena, const prad_patch *source,
                                  const prad_resampling *how, const prad_stated_grid *from,
                                  const prad_stated_grid *to, prad_patch *patch) {
    const prad_grid grid = prad_stated_grid_placed(to);
    const bool is_linear = how->interpolation == PRAD_INTERPOLATE_LINEAR;
    const bool is_spline = !is_linear && how->interpolation != PRAD_INTERPOLATE_NEAREST;
    sampler work;
    PRAD_TRY(start_sampler(from, to, &work));
    *patch = (prad_patch){.grid = grid, .box = prad_grid_box(&grid)};
    if (is_spline) {
        PRAD_TRY(prad_patch_resample(arena, source, how, &grid, &patch->box, patch));
    } else {
        PRAD_NEW_UNSET(arena, patch->values, prad_box_count(&patch->box));
    }
    double *value = patch->values;
    for (int z = 0; z < to->size[2]; z++) {
        for (int y = 0; y < to->size[1]; y++) {
            start_row(&work, y, z);
            for (int x = 0; x < to->size[0]; x++, value++) {
                double at[3];
                if (!locate(&work, x, at)) {
                    *value = 0;
                } else if (!is_spline) {
                    *value = is_linear ? linear_value(source, at) : nearest_value(source, at);
                }
            }
        }
    }
    return PRAD_OK;
}

prad_status prad_itk_sample_spline(prad_patch *image, const prad_stated_grid *from,
                                   const prad_stated_grid *to, prad_patch *patch) {
    sampler work;
    PRAD_TRY(start_sampler(from, to, &work));
    prad_itk_spline_fit(image);
    double *value = patch->values;
    for (int row = 0; row < to->size[1] * to->size[2]; row++) {
        start_row(&work, row % to->size[1], row / to->size[1]);
        for (int x = 0; x < to->size[0]; x++) {
            double at[3];
            *value++ =
                locate(&work, x, at) ? prad_itk_spline_value(image, from->dimensions, at) : 0;
        }
    }
    return PRAD_OK;
}
