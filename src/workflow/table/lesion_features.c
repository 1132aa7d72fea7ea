#include "workflow/table/lesion_features.h"

#include "num/present.h"

#include <float.h>
#include <math.h>

/* Values outside the grey range fall into its first or last level, which flattens the texture. */
static prad_status note_grey_levels(prad_view *view, const prad_numbers *values) {
    const prad_image_recipe *image = view->source->image;
    const bool has_range =
        !prad_image_is_open(&view->exam->plan->extraction, image) &&
        prad_families_use_grey_range(prad_image_families(&view->exam->plan->extraction, image));
    size_t below = 0;
    size_t above = 0;
    bool is_flat = true;
    for (size_t index = 0; index < values->count; index++) {
        below += has_range && values->items[index] < image->grey_range.items[0];
        above += has_range && values->items[index] > image->grey_range.items[1];
        is_flat &= values->items[index] == values->items[0];
    }
    if (is_flat || below == values->count || above == values->count) {
        return PRAD_NOTE(view->arena, &view->notes, "the lesion has 1 grey level, as %s",
                         is_flat ? "it is flat" : "it lies outside the grey range");
    }
    return 3 * (below + above) < values->count
               ? PRAD_OK
               : PRAD_NOTE(view->arena, &view->notes,
                           "%zu of the lesion's %zu voxels lie outside the grey range, and take "
                           "its first or last grey level",
                           below + above, values->count);
}

static prad_status note_values(prad_view *view, const prad_patch *patch) {
    prad_numbers values;
    PRAD_TRY(prad_region_values(view->arena, &view->lesion, patch, &values));
    if (values.count < view->lesion.count) {
        PRAD_TRY(PRAD_NOTE(view->arena, &view->notes,
                           "%zu of the lesion's %zu voxels are NaN or infinite and are left out",
                           view->lesion.count - values.count, view->lesion.count));
    }
    return values.count > 0 ? note_grey_levels(view, &values) : PRAD_OK;
}

/* Texture is measured in axial planes, which a coronal or sagittal scan samples unevenly. */
static prad_status note_pixel_shape(prad_view *view) {
    const double width_mm = prad_grid_spacing_mm(&view->lesion.grid, 0);
    const double height_mm = prad_grid_spacing_mm(&view->lesion.grid, 1);
    return fmax(width_mm, height_mm) < 1.5 * fmin(width_mm, height_mm)
               ? PRAD_OK
               : PRAD_NOTE(view->arena, &view->notes,
                           "axial pixels are %.2g by %.2g mm, so windows are far from square. Is "
                           "this an axial scan?",
                           width_mm, height_mm);
}

prad_status prad_lesion_note_voxels(prad_view *view, const prad_patch *patch) {
    if (view->lesion.count == 0) {
        return prad_texts_add(view->arena, &view->notes,
                              "the lesion has no voxels, so no feature is defined");
    }
    PRAD_TRY(note_pixel_shape(view));
    return note_values(view, patch);
}

static prad_status find_gland(prad_view *view, prad_region *gland, prad_error *error) {
    PRAD_TRY(prad_view_gland(view, gland, error));
    return gland->count > 0
               ? PRAD_OK
               : prad_texts_add(view->arena, &view->notes,
                                "there is no gland mask, so any windows and grey levels "
                                "that follow the gland take the lesion's whole slices");
}

static prad_status resegment(prad_view *view, prad_scene *scene, prad_region *kept) {
    const prad_image_recipe *image = view->source->image;
    const prad_numbers *range = &image->keep_range;
    if (range->count == 0 && image->keep_deviations == 0) {
        return PRAD_OK;
    }
    prad_span span = {range->count > 0 ? range->items[0] : -DBL_MAX,
                      range->count > 1 ? range->items[1] : DBL_MAX};
    PRAD_TRY(prad_region_keep(view->arena, &scene->region, &scene->patch, span, kept));
    if (image->keep_deviations > 0) {
        prad_numbers values;
        PRAD_TRY(prad_region_values(view->arena, kept, &scene->patch, &values));
        const prad_moments moments = prad_moments_of(values.items, values.count);
        span.low = fmax(span.low, moments.mean - image->keep_deviations * moments.deviation);
        span.high = fmin(span.high, moments.mean + image->keep_deviations * moments.deviation);
        PRAD_TRY(prad_region_keep(view->arena, &scene->region, &scene->patch, span, kept));
    }
    scene->kept = kept;
    return 2 * kept->count >= scene->region.count
               ? PRAD_OK
               : PRAD_NOTE(view->arena, &view->notes,
                           "re-segmentation keeps only %zu of the lesion's %zu voxels", kept->count,
                           scene->region.count);
}

static prad_status view_stored(const prad_view *view, const prad_runtime *runtime,
                               prad_scene *stored, prad_error *error) {
    prad_view plain = *view;
    plain.grid = view->stored;
    plain.notes = (prad_texts){0};
    *stored = (prad_scene){.region = view->drawn};
    if (view->drawn.count == 0) {
        PRAD_TRY(
            prad_region_resample(view->arena, &view->outline, NULL, &plain.grid, &stored->region));
    }
    const prad_box whole = prad_grid_box(&plain.grid);
    return prad_view_patch(&plain, runtime, &whole, &stored->patch, error);
}

prad_status prad_lesion_features(prad_view *view, const prad_runtime *runtime, const bool *wanted,
                                 double *values, prad_error *error) {
    const prad_bank *bank = view->source->bank;
    const size_t count = prad_bank_names(bank)->count;
    if (view->lesion.count == 0) {
        prad_fill_missing(values, count);
        return prad_lesion_note_voxels(view, NULL);
    }
    const char **reasons = NULL;
    prad_scene scene = prad_view_scene(view);
    PRAD_NEW(view->arena, reasons, count);
    if (prad_bank_uses_gland(bank)) {
        PRAD_TRY(find_gland(view, &scene.gland, error));
    }
    if (prad_bank_uses_zone(bank)) {
        PRAD_TRY(prad_view_zone_region(view, &scene.zone, error));
    }
    const prad_box scope = prad_bank_scope(bank, &scene.region, &scene.gland);
    const prad_box reach = prad_bank_reach(bank, &view->lesion.grid, &scope);
    PRAD_TRY(prad_view_patch(view, runtime, &reach, &scene.patch, error));
    prad_region kept;
    prad_scene stored;
    PRAD_TRY(resegment(view, &scene, &kept));
    if (prad_bank_uses_stored(bank)) {
        PRAD_TRY(view_stored(view, runtime, &stored, error));
        scene.stored = &stored;
    }
    PRAD_TRY(prad_bank_extract(runtime, bank, &scene, wanted, values, reasons, error));
    PRAD_TRY(prad_lesion_note_voxels(view, &scene.patch));
    return prad_note_undefined(view->arena, prad_bank_names(bank), reasons, &view->notes);
}
