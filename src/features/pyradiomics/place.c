/* The grid on which PyRadiomics computes, and the mask on it. */
#include "features/pyradiomics/case.h"

#include "image/itk_sampling.h"
#include "image/outline.h"

#include <math.h>
#include <string.h>

static const double overhang_limit = 0.05;
/* Two gigabytes as doubles. */
static const double most_resampled_voxels = 1 << 28;

/* ITK's test of whether two images can be paired voxel by voxel. */
static bool are_paired(const prad_stated_grid *image, const prad_stated_grid *mask,
                       double tolerance) {
    const double tolerance_mm = tolerance * image->spacing_mm[0];
    bool is_paired = memcmp(image->size, mask->size, sizeof image->size) == 0;
    for (int row = 0; row < 3; row++) {
        is_paired &= fabs(image->spacing_mm[row] - mask->spacing_mm[row]) <= tolerance_mm;
        for (int column = 0; column < 4; column++) {
            is_paired &= fabs(image->axes.rows[row][column] - mask->axes.rows[row][column]) <=
                         (column < 3 ? tolerance : tolerance_mm);
        }
    }
    return is_paired;
}

/* Our own placing, with its checks and notes. */
static prad_status place_mask(prad_pyradiomics_case *work, double limit, prad_error *error) {
    const prad_grid grid = prad_stated_grid_placed(&work->image.stated);
    return prad_region_place(work->arena, &work->mask, &grid, limit, &work->region, &work->notes,
                             error);
}

static prad_status sample_mask(prad_pyradiomics_case *work) {
    return prad_itk_sample_region(work->arena, &work->mask, &work->mask_grid, &work->grid,
                                  &work->region);
}

static prad_status pair_mask(prad_pyradiomics_case *work, prad_error *error) {
    const prad_pyradiomics_settings *settings = &work->parameters->settings;
    if (!are_paired(&work->grid, &work->mask_grid, settings->geometry_tolerance)) {
        PRAD_TRY(place_mask(work, overhang_limit, error));
        work->is_corrected = settings->corrects_mask && !settings->crops;
        return settings->corrects_mask ? sample_mask(work) : PRAD_OK;
    }
    const prad_grid grid = prad_stated_grid_placed(&work->grid);
    work->region = work->mask;
    work->is_paired = true;
    return prad_grids_match(&grid, &work->mask.grid)
               ? PRAD_OK
               : prad_texts_add(work->arena, &work->notes,
                                "the mask lies on another grid than the image, but within "
                                "geometryTolerance, so their voxels are paired as they are stored");
}

static void crop(prad_pyradiomics_case *work) {
    const int pad = work->parameters->settings.pad_distance;
    const prad_grid grid = prad_stated_grid_placed(&work->grid);
    const prad_box box = prad_box_widen(&work->region.box, (int[]){pad, pad, pad}, &grid);
    work->grid = prad_stated_grid_crop(&work->grid, &box);
    for (int axis = 0; axis < 3; axis++) {
        work->start[axis] = box.start[axis];
        work->region.box.start[axis] -= box.start[axis];
    }
}

/* An axis that is given as 0 keeps the mask's spacing, as does one in which the mask is flat.
 * False if that is the image's spacing. */
static bool choose_spacing(const prad_pyradiomics_case *work, double spacing_mm[3]) {
    const prad_numbers *wanted = &work->parameters->settings.spacing_mm;
    bool is_new = false;
    for (size_t axis = 0; axis < 3; axis++) {
        const bool is_kept =
            axis >= wanted->count || wanted->items[axis] == 0 || work->mask.box.size[axis] == 1;
        spacing_mm[axis] = is_kept ? work->mask_grid.spacing_mm[axis] : wanted->items[axis];
        is_new |= axis < wanted->count && fabs(work->grid.spacing_mm[axis] - spacing_mm[axis]) >
                                              1e-8 + 1e-5 * spacing_mm[axis];
    }
    return is_new;
}

/* It starts at the outer corner of the mask's first voxel, and is cropped around the region. */
static prad_status choose_grid(prad_pyradiomics_case *work, const double spacing_mm[3],
                               prad_error *error) {
    const prad_stated_grid *mask = &work->mask_grid;
    const prad_box *box = &work->mask.box;
    const double pad = work->parameters->settings.pad_distance;
    double first[3];
    double voxels = 1;
    work->grid = *mask;
    work->grid.dimensions = work->image.stated.dimensions;
    for (int axis = 0; axis < 3; axis++) {
        const double old_mm = mask->spacing_mm[axis];
        const double ratio = old_mm / spacing_mm[axis];
        const double low = fmax(floor((box->start[axis] - 0.5) * ratio - pad), 0);
        const double high = fmin(ceil((box->start[axis] + box->size[axis] - 0.5) * ratio + pad),
                                 ceil(mask->size[axis] * ratio) - 1);
        const double size = fmax(high - low + 1, 1);
        voxels *= size;
        work->grid.size[axis] = (int)fmin(size, most_resampled_voxels);
        work->grid.spacing_mm[axis] = spacing_mm[axis];
        first[axis] = 0.5 * (spacing_mm[axis] - old_mm) / old_mm + low / ratio;
    }
    double origin[3];
    prad_stated_grid_point(mask, first, origin);
    for (int axis = 0; axis < 3; axis++) {
        work->grid.axes.rows[axis][3] = origin[axis];
    }
    return voxels <= most_resampled_voxels
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_INPUT,
                           "resampled, it would have %.3g voxels, past the limit of %.0f. Choose a "
                           "larger resampledPixelSpacing",
                           voxels, most_resampled_voxels);
}

/* Whether rounding decides the whole number or bin of more samples than chance explains, as it does
 * when they fall on voxels. */
static bool hangs_on_rounding(const prad_patch *patch) {
    const size_t count = prad_box_count(&patch->box);
    size_t close = 0;
    for (size_t voxel = 0; voxel < count; voxel++) {
        const double size = fabs(patch->values[voxel]) + 1e-6;
        close += size >= 1 && size < 0x1p52 && size - (double)(int64_t)size < 2e-6;
    }
    return 10000 * close > count;
}

/* SimpleITK keeps the image's type, and cuts off what does not fit it. */
static void cast_values(prad_voxel_type type, prad_patch *patch) {
    const bool is_signed =
        type == PRAD_INT8 || type == PRAD_INT16 || type == PRAD_INT32 || type == PRAD_INT64;
    const double span = ldexp(1, 8 * (int)prad_voxel_size(type));
    const double least = is_signed ? -span / 2 : 0;
    const double most = least + span - 1;
    for (size_t voxel = 0; type != PRAD_FLOAT64 && voxel < prad_box_count(&patch->box); voxel++) {
        const double value = patch->values[voxel];
        patch->values[voxel] = type == PRAD_FLOAT32 ? prad_to_single(value)
                               : value < least      ? least
                               : value > most       ? most
                                                    : trunc(value);
    }
}

static prad_status interpolate(prad_pyradiomics_case *work, const double spacing_mm[3],
                               prad_error *error) {
    static const prad_interpolation ours[] = {[PRAD_SITK_NEAREST] = PRAD_INTERPOLATE_NEAREST,
                                              [PRAD_SITK_LINEAR] = PRAD_INTERPOLATE_LINEAR,
                                              [PRAD_SITK_SPLINE] = PRAD_INTERPOLATE_CUBIC};
    PRAD_SCRATCH(scratch);
    const prad_pyradiomics_parameters *parameters = work->parameters;
    const prad_resampling how = {ours[parameters->interpolator], true, .isa = work->isa};
    prad_pyradiomics_case given = *work;
    given.arena = &scratch;
    PRAD_TRY(choose_grid(work, spacing_mm, error));
    PRAD_TRY(sample_mask(work));
    const prad_grid from = prad_stated_grid_placed(&given.grid);
    const prad_grid to = prad_stated_grid_placed(&work->grid);
    const prad_box whole = prad_grid_box(&to);
    const prad_box reach = prad_resample_reach(&from, &how, &to, &whole);
    prad_patch source;
    PRAD_TRY(prad_pyradiomics_cut(&given, &reach, &source));
    source.grid = from;
    PRAD_TRY(prad_itk_sample_patch(work->arena, &source, &how, &given.grid, &work->grid,
                                   &work->resampled));
    const prad_voxel_type type = parameters->settings.normalises ? PRAD_FLOAT64 : work->type;
    if (how.interpolation == PRAD_INTERPOLATE_CUBIC && type != PRAD_FLOAT32 &&
        hangs_on_rounding(&work->resampled)) {
        const prad_box everything = prad_grid_box(&from);
        PRAD_TRY(prad_pyradiomics_cut(&given, &everything, &source));
        PRAD_TRY(prad_itk_sample_spline(&source, &given.grid, &work->grid, &work->resampled));
    }
    cast_values(type, &work->resampled);
    return PRAD_OK;
}

static prad_status resample(prad_pyradiomics_case *work, prad_error *error) {
    const size_t given = work->parameters->settings.spacing_mm.count;
    if (given != (size_t)work->grid.dimensions) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "resampledPixelSpacing has %zu numbers, and the image is %dD. Give one "
                         "for each axis",
                         given, work->grid.dimensions);
    }
    double spacing_mm[3];
    const bool is_new = choose_spacing(work, spacing_mm);
    /* On the mask's own grid, what overhangs the image would count with a value of 0. */
    PRAD_TRY(place_mask(work, is_new ? 0 : overhang_limit, error));
    if (is_new) {
        return interpolate(work, spacing_mm, error);
    }
    PRAD_TRY(sample_mask(work));
    if (work->region.count > 0) {
        crop(work);
    }
    return PRAD_OK;
}

prad_status prad_pyradiomics_place(prad_pyradiomics_case *work, prad_error *error) {
    work->grid = work->image.stated;
    if (prad_pyradiomics_resamples(work->parameters)) {
        return resample(work, error);
    }
    PRAD_TRY(pair_mask(work, error));
    if (work->parameters->settings.crops && work->region.count > 0) {
        crop(work);
    }
    return PRAD_OK;
}
