#include "workflow/plan/description.h"

#include "num/order.h"
#include "workflow/view/correction.h"

#include <string.h>

static void add_origin(const prad_image_recipe *image, prad_text *text) {
    const char *column = image->columns.count > 0 ? image->columns.items[0] : image->name;
    size_t map = 0;
    const prad_signal_model *model = prad_image_signal_model(image, &map);
    if (prad_role_kind(column) != PRAD_COLUMN_SERIES || *image->map == '\0') {
        prad_text_add_format(text, "%s is read from the %s column.", image->name, column);
    } else if (model != NULL) {
        prad_text_add_format(text,
                             "%s is fitted to each voxel of the %s series, by bounded least "
                             "squares on the signal (%s).",
                             image->name, column, model->help);
    } else if (strcmp(image->map, PRAD_HIGH_B_MAP) == 0) {
        prad_text_add_format(text, "%s is the mean of the %s series at its highest b-value.",
                             image->name, column);
    } else {
        prad_text_add_format(text, "%s is the kinetic map %s of the %s series.", image->name,
                             image->map, column);
    }
}

static void add_spacing(const prad_image_recipe *image, prad_text *text) {
    static const char *const ways[] = {[PRAD_INTERPOLATE_LINEAR] = "linearly",
                                       [PRAD_INTERPOLATE_NEAREST] = "by the nearest voxel",
                                       [PRAD_INTERPOLATE_CUBIC] = "by cubic splines"};
    const prad_numbers *spacing_mm = &image->spacing_mm;
    if (spacing_mm->count == 0) {
        return;
    }
    prad_text_add_format(text, " It is resampled once, %s, to ", ways[image->interpolation]);
    for (size_t axis = 0; axis < spacing_mm->count; axis++) {
        prad_text_add(text, axis == 0 ? "" : " × ");
        if (spacing_mm->items[axis] > 0) {
            prad_text_add_format(text, "%g mm", spacing_mm->items[axis]);
        } else {
            prad_text_add(text, "its own spacing");
        }
    }
    prad_text_add(text, ".");
    if (image->mask_threshold > 0) {
        prad_text_add_format(text, " The lesion's mask is resampled linearly and cut at %g.",
                             image->mask_threshold);
    }
}

static void add_resegmentation(const prad_image_recipe *image, prad_text *text) {
    const prad_numbers *range = &image->keep_range;
    if (range->count > 0) {
        prad_text_add_format(text, " Features leave out voxels below %g", range->items[0]);
        if (range->count > 1) {
            prad_text_add_format(text, " or above %g", range->items[1]);
        }
        prad_text_add(text, ".");
    }
    if (image->keep_deviations > 0) {
        prad_text_add_format(text,
                             " Voxels beyond %g standard deviations from the lesion's mean are "
                             "left out.",
                             image->keep_deviations);
    }
}

void prad_image_describe(const prad_image_recipe *image, const prad_cohort *cohort,
                         prad_text *text) {
    add_origin(image, text);
    if (image->registration != PRAD_REGISTER_NONE) {
        prad_text_add_format(text,
                             " It is registered to the T2w image (%s, by Mattes mutual information "
                             "around the gland).",
                             image->registration == PRAD_REGISTER_RIGID ? "rigid" : "affine");
    }
    if (image->bias_correction == PRAD_CORRECT_ALWAYS ||
        (image->bias_correction == PRAD_CORRECT_ENDORECTAL &&
         prad_cohort_column(cohort, "endorectal") != NULL)) {
        prad_text_add_format(text, " N4 removes its bias field%s.",
                             image->bias_correction == PRAD_CORRECT_ALWAYS
                                 ? ""
                                 : " on rows that are marked endorectal");
    }
    add_spacing(image, text);
    prad_text_add(text, image->rounded ? " Its values are rounded to whole numbers." : "");
    if (image->standardise == PRAD_STANDARDISE_NYUL) {
        prad_text_add_format(
            text, " It is standardised by Nyúl's method, with landmarks measured in the %s.",
            image->landmark_region == PRAD_LANDMARKS_IN_GLAND ? "gland" : "whole image");
    }
    if (image->standardise == PRAD_STANDARDISE_LOG) {
        prad_text_add(text, " Its values are logarithms, taken after adding a tenth of the "
                            "volume's mean positive value.");
    }
    if (image->standardise == PRAD_STANDARDISE_ZSCORE) {
        prad_text_add(text, " Its values are z-scores over the whole volume.");
    }
    add_resegmentation(image, text);
}

static prad_status describe_registrations(prad_arena *arena, const prad_source *source, size_t rows,
                                          prad_texts *sentences) {
    PRAD_SCRATCH(scratch);
    prad_numbers shifts = {0};
    size_t tried = 0;
    PRAD_NEW(&scratch, shifts.items, rows);
    for (size_t row = 0; row < rows; row++) {
        const prad_correction *correction = source->corrections[row];
        tried += correction->is_aligned;
        if (correction->is_aligned && correction->alignment.rejection == NULL) {
            shifts.items[shifts.count++] = correction->alignment.shift_mm;
        }
    }
    prad_text text = {.arena = arena};
    prad_text_add_format(&text, "The registration of %s was rejected on %zu of %zu rows.",
                         source->role->name, tried - shifts.count, tried);
    if (shifts.count > 0) {
        prad_sort(shifts.items, shifts.count);
        prad_text_add_format(&text,
                             " Where it was kept, it moved the gland by a median of %.1f mm, and "
                             "by at most %.1f mm.",
                             prad_quantile_of_sorted(shifts.items, shifts.count, 0.5),
                             shifts.items[shifts.count - 1]);
    }
    return prad_texts_add(arena, sentences, prad_text_get(&text));
}

prad_status prad_plan_describe_registrations(prad_arena *arena, const prad_plan *plan,
                                             prad_texts *sentences) {
    for (size_t index = 0; index < plan->extraction.images.count; index++) {
        const prad_source *source = &plan->sources[index];
        if (source->image->registration != PRAD_REGISTER_NONE &&
            prad_source_leads_column(plan, source)) {
            PRAD_TRY(
                describe_registrations(arena, source, plan->cohort->table.row_count, sentences));
        }
    }
    return prad_arena_status(arena);
}

prad_status prad_plan_describe(prad_arena *arena, const prad_plan *plan, prad_texts *sentences) {
    for (size_t index = 0; index < plan->extraction.images.count; index++) {
        prad_text text = {.arena = arena};
        prad_image_describe(plan->sources[index].image, plan->cohort, &text);
        PRAD_TRY(prad_texts_add(arena, sentences, prad_text_get(&text)));
    }
    return prad_plan_describe_registrations(arena, plan, sentences);
}
