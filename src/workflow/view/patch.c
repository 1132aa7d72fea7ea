/* From an image's stored voxels to the values that features see. */
#include "image/resample.h"
#include "workflow/view/stored.h"

#include <math.h>
#include <string.h>

/* The finite values of the whole stored image. */
static prad_status all_values(prad_view *view, const prad_runtime *runtime, prad_numbers *values,
                              prad_error *error) {
    const prad_box whole = prad_grid_box(&view->stored);
    prad_patch patch;
    PRAD_TRY(prad_view_stored_patch(view, runtime, &whole, &patch, error));
    *values = (prad_numbers){.items = patch.values};
    for (size_t index = 0; index < prad_box_count(&whole); index++) {
        values->items[values->count] = patch.values[index];
        values->count += !isnan(patch.values[index]);
    }
    return PRAD_OK;
}

static prad_status landmark_values(prad_view *view, const prad_runtime *runtime,
                                   prad_numbers *values, prad_error *error) {
    prad_patch patch;
    if (view->source->image->landmark_region == PRAD_LANDMARKS_IN_IMAGE) {
        return all_values(view, runtime, values, error);
    }
    prad_region gland;
    PRAD_TRY(prad_view_gland_on(view, &view->stored, &gland, error));
    if (gland.count == 0) {
        return PRAD_FAIL(
            error, PRAD_ERROR_INPUT,
            "%s: %s is standardised within the gland, and no gland lies on this image. "
            "Give a gland_mask or zones_mask that does (--gland for a single image)",
            view->file->path, view->source->image->name);
    }
    PRAD_TRY(prad_view_stored_patch(view, runtime, &gland.box, &patch, error));
    return prad_region_values(view->arena, &gland, &patch, values);
}

prad_status prad_view_landmarks(prad_view *view, const prad_runtime *runtime,
                                prad_landmarks *landmarks, prad_error *error) {
    const prad_plan *plan = view->exam->plan;
    prad_exam_file *file = view->file;
    const char *key = NULL;
    PRAD_ASSIGN_OR_RETURN(
        key, prad_arena_format(view->exam->arena, "%s\n%s\n%s", view->source->image->name,
                               prad_plan_mask(plan, view->source, PRAD_MASK_GLAND, view->row),
                               prad_plan_mask(plan, view->source, PRAD_MASK_ZONES, view->row)));
    if (file->landmarks_key == NULL || strcmp(file->landmarks_key, key) != 0) {
        prad_numbers values;
        file->landmarks_key = NULL;
        PRAD_TRY(landmark_values(view, runtime, &values, error));
        const prad_status status = prad_nyul_measure(&values, &file->landmarks, error);
        if (status != PRAD_OK) {
            return PRAD_FAIL_AT(error, status, "%s", file->path);
        }
        file->landmarks_key = key;
    }
    *landmarks = file->landmarks;
    return PRAD_OK;
}

static prad_status take_z_scores(prad_view *view, const prad_runtime *runtime, prad_patch *patch,
                                 prad_error *error) {
    prad_exam_file *file = view->file;
    if (file->moments_key != view->source->image) {
        prad_numbers values;
        PRAD_TRY(all_values(view, runtime, &values, error));
        file->moments = prad_moments_of(values.items, values.count);
        file->moments_key = view->source->image;
    }
    if (!(file->moments.deviation > 0)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: the image is flat, so it has no z-scores. Check the file",
                         file->path);
    }
    for (size_t voxel = 0; voxel < prad_box_count(&patch->box); voxel++) {
        patch->values[voxel] =
            (patch->values[voxel] - file->moments.mean) / file->moments.deviation;
    }
    return PRAD_OK;
}

/* A fit that fails leaves 0, so the logarithm needs a floor. One that follows the volume's own
 * level suits any unit, and a change of gain then only adds a constant. */
static prad_status take_logarithms(prad_view *view, const prad_runtime *runtime, prad_patch *patch,
                                   prad_error *error) {
    prad_exam_file *file = view->file;
    if (file->moments_key != view->source->image) {
        prad_numbers values;
        size_t positives = 0;
        PRAD_TRY(all_values(view, runtime, &values, error));
        for (size_t index = 0; index < values.count; index++) {
            values.items[positives] = values.items[index];
            positives += values.items[index] > 0;
        }
        file->moments = prad_moments_of(values.items, positives);
        file->moments_key = view->source->image;
    }
    if (!(file->moments.mean > 0)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: no voxel is above 0, so the image has no logarithm. Check the file",
                         file->path);
    }
    for (size_t voxel = 0; voxel < prad_box_count(&patch->box); voxel++) {
        const double value = patch->values[voxel];
        patch->values[voxel] = log((value < 0 ? 0 : value) + file->moments.mean / 10);
    }
    return PRAD_OK;
}

/* Registration, spacing and perturbation all lie in the two grids, so voxels are resampled once. */
static prad_status resampled_patch(prad_view *view, const prad_runtime *runtime,
                                   const prad_box *box, prad_patch *patch, prad_error *error) {
    const prad_resampling how = {.interpolation = view->uses_splines
                                                      ? PRAD_INTERPOLATE_CUBIC
                                                      : view->source->image->interpolation,
                                 .repeats_edge = !view->has_foreign_grid,
                                 .isa = runtime->isa};
    const bool is_stored = prad_grids_match(&view->grid, &view->stored);
    const prad_box reach =
        is_stored ? *box : prad_resample_reach(&view->stored, &how, &view->grid, box);
    PRAD_TRY(prad_view_stored_patch(view, runtime, &reach, patch, error));
    if (view->noise > 0) {
        prad_noise_add(view->noise_stream, view->noise, patch);
    }
    PRAD_TRY(is_stored ? PRAD_OK
                       : prad_patch_resample(view->arena, patch, &how, &view->grid, box, patch));
    patch->grid = view->grid;
    for (size_t voxel = 0; view->source->image->rounded && voxel < prad_box_count(box); voxel++) {
        /* Halves go to the even side, so that the mean is kept. */
        patch->values[voxel] = nearbyint(patch->values[voxel]) + 0.0;
    }
    return PRAD_OK;
}

prad_status prad_view_patch(prad_view *view, const prad_runtime *runtime, const prad_box *box,
                            prad_patch *patch, prad_error *error) {
    const prad_image_recipe *image = view->source->image;
    PRAD_TRY(resampled_patch(view, runtime, box, patch, error));
    if (image->standardise == PRAD_STANDARDISE_LOG) {
        return take_logarithms(view, runtime, patch, error);
    }
    if (image->standardise == PRAD_STANDARDISE_ZSCORE) {
        return take_z_scores(view, runtime, patch, error);
    }
    if (image->standardise == PRAD_STANDARDISE_NYUL && image->landmarks.count > 0) {
        prad_landmarks own;
        prad_landmarks standard;
        PRAD_TRY(prad_view_landmarks(view, runtime, &own, error));
        memcpy(standard.at, image->landmarks.items, sizeof standard.at);
        prad_nyul_apply(&own, &standard, patch);
    }
    return PRAD_OK;
}

prad_scene prad_view_scene(const prad_view *view) {
    const prad_image_recipe *image = view->source->image;
    const prad_volume *file = &view->file->volume;
    const bool is_unchanged = image->stored_values && file->frames == 1 &&
                              image->standardise == PRAD_STANDARDISE_NONE &&
                              image->bias_correction == PRAD_CORRECT_NEVER && view->noise == 0 &&
                              prad_grids_match(&view->grid, &file->grid);
    return (prad_scene){.region = view->lesion, .file = file, .has_stored_values = is_unchanged};
}
