/* The report's account of how images became features. */
#include "workflow/plan/description.h"
#include "workflow/study/study.h"

#include <string.h>

/* The name of a feature of the image's windows begins with their side. */
static prad_status add_windows(const prad_feature_table *table, const prad_image_recipe *image,
                               prad_text *text) {
    const char *start = NULL;
    PRAD_ASSIGN_OR_RETURN(
        start, prad_arena_format(text->arena, "%s-%d-", image->name, image->windows.items[0]));
    bool is_used = false;
    for (size_t index = 0; index < table->names.count && !is_used; index++) {
        is_used = prad_starts_with(table->names.items[index], start);
    }
    for (size_t index = 0; is_used && index < image->windows.count; index++) {
        prad_text_add_format(text, "%s%d%s", index > 0 ? ", " : " Window sides are ",
                             image->windows.items[index],
                             index + 1 == image->windows.count ? " pixels." : "");
    }
    return PRAD_OK;
}

static prad_status describe_image(prad_study *study, const prad_image_recipe *image,
                                  prad_texts *families, bool *has_scales) {
    const prad_feature_table *table = study->sample.table;
    const prad_instances *own = prad_image_families(table->extraction, image);
    prad_text text = {.arena = study->job->arena};
    prad_image_describe(image, table->cohort, &text);
    if (prad_families_use_grey_range(own)) {
        prad_text_add_format(&text, " Grey levels span %.4g to %.4g.", image->grey_range.items[0],
                             image->grey_range.items[1]);
    }
    *has_scales |= prad_families_use_grey_range(own) || image->standardise == PRAD_STANDARDISE_NYUL;
    PRAD_TRY(add_windows(table, image, &text));
    PRAD_TRY(prad_family_titles(text.arena, own, families));
    return prad_texts_add(text.arena, &study->report.image_methods, prad_text_get(&text));
}

static prad_status describe_regions(prad_study *study) {
    const prad_plan *plan = study->sample.table->plan;
    const prad_square *square = &plan->extraction.square;
    prad_arena *arena = study->job->arena;
    prad_texts *methods = &study->report.image_methods;
    if (square->pixels > 0) {
        return PRAD_NOTE(arena, methods,
                         "Each lesion's region is a square of %d × %d pixels of %g mm on the "
                         "nearest slice, centred on its point or else on its outline. It is "
                         "interpolated bilinearly, and repeats the edge pixels beyond the image.",
                         square->pixels, square->pixels, square->pixel_mm);
    }
    size_t discs = 0;
    for (size_t index = 0; index < study->dataset.rows; index++) {
        discs += *prad_plan_mask(plan, plan->sources, PRAD_MASK_LESION,
                                 study->sample.rows[index]) == '\0';
    }
    bool is_moved = false;
    for (size_t index = 0; index < plan->extraction.images.count; index++) {
        const prad_image_recipe *image = plan->sources[index].image;
        is_moved |= image->registration != PRAD_REGISTER_NONE || image->spacing_mm.count > 0;
    }
    if (discs < study->dataset.rows) {
        PRAD_TRY(PRAD_NOTE(
            arena, methods,
            "%zu lesions are outlines, placed on each image through physical space.%s",
            study->dataset.rows - discs, is_moved ? "" : " No image is registered or resampled."));
    }
    return discs == 0 ? PRAD_OK
                      : PRAD_NOTE(arena, methods,
                                  "%zu lesions are discs of radius %g mm around a point, on the "
                                  "nearest slice.",
                                  discs, plan->extraction.disc_radius_mm);
}

static prad_status describe_copies(prad_study *study) {
    const prad_feature_table *table = study->sample.table;
    const prad_perturbation *sizes = &table->extraction->perturbation;
    return table->copy_count == 0
               ? PRAD_OK
               : PRAD_NOTE(
                     study->job->arena, &study->report.image_methods,
                     "Each lesion has %zu perturbed copies, with added noise of %g times the "
                     "image's own, shifts of up to %g voxels, rotations of up to %g° and "
                     "outlines moved by about %g mm. They measure robustness, not test-retest "
                     "repeatability, and never count as lesions.",
                     table->copy_count, sizes->noise, sizes->shift_voxels, sizes->rotation_degrees,
                     sizes->contour_mm);
}

prad_status prad_study_describe_images(prad_study *study) {
    prad_arena *arena = study->job->arena;
    const prad_feature_table *table = study->sample.table;
    const prad_extraction *extraction = table->extraction;
    prad_texts *methods = &study->report.image_methods;
    if (extraction == NULL) {
        return PRAD_NOTE(arena, methods, "The features were read from the table.");
    }
    if (table->plan != NULL) {
        PRAD_TRY(describe_regions(study));
    }
    prad_texts families = {0};
    bool has_scales = false;
    for (size_t index = 0; index < extraction->images.count; index++) {
        PRAD_TRY(describe_image(study, &extraction->images.items[index], &families, &has_scales));
    }
    if (table->plan != NULL) {
        PRAD_TRY(prad_plan_describe_registrations(arena, table->plan, methods));
    }
    PRAD_TRY(describe_copies(study));
    PRAD_TRY(PRAD_NOTE(arena, methods, "The feature families are %s.",
                       prad_texts_join(arena, &families, families.count)));
    if (!has_scales) {
        return PRAD_OK;
    }
    return PRAD_NOTE(arena, methods, "%s",
                     study->report.is_external
                         ? "Landmarks and grey-level ranges are the model's. These rows did not "
                           "contribute to them."
                         : "Landmarks and grey-level ranges that the recipe leaves open use no "
                           "labels. They were learned once, on all rows of this cohort, and are "
                           "stored in the model.");
}
