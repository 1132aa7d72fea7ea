#include "workflow/inspection/image_settings.h"

#include "base/name_index.h"
#include "num/order.h"

#include <math.h>
#include <string.h>

static bool needs_landmarks(const prad_image_recipe *image) {
    return image->standardise == PRAD_STANDARDISE_NYUL && image->landmarks.count == 0;
}

prad_status prad_image_settings_measure(prad_view *view, const prad_runtime *runtime,
                                        prad_numbers *values, prad_image_measure *measure,
                                        prad_error *error) {
    const prad_grid *grid = &view->grid;
    measure->file = prad_cell(view->source->role->column, view->row);
    measure->pixel_mm = (prad_grid_spacing_mm(grid, 0) + prad_grid_spacing_mm(grid, 1)) / 2;
    measure->adc_unit = view->adc_unit;
    measure->grey_low = prad_quantile(values->items, values->count, 0.01);
    measure->grey_high = prad_quantile(values->items, values->count, 0.99);
    return needs_landmarks(view->source->image)
               ? prad_view_landmarks(view, runtime, &measure->landmarks, error)
               : PRAD_OK;
}

/* The median of one field over the measures that have it. */
static prad_status median_of(const prad_image_measure *measures, size_t count, size_t offset,
                             double *median) {
    PRAD_SCRATCH(scratch);
    prad_numbers values = {0};
    PRAD_NEW(&scratch, values.items, count);
    for (size_t index = 0; index < count; index++) {
        const double value = *(const double *)((const char *)&measures[index] + offset);
        if (!isnan(value)) {
            values.items[values.count++] = value;
        }
    }
    *median = prad_quantile(values.items, values.count, 0.5);
    return PRAD_OK;
}

static prad_status learn_grey_range(prad_arena *arena, const prad_image_measure *measures,
                                    size_t count, prad_numbers *range) {
    double low = 0;
    double high = 0;
    PRAD_TRY(median_of(measures, count, offsetof(prad_image_measure, grey_low), &low));
    PRAD_TRY(median_of(measures, count, offsetof(prad_image_measure, grey_high), &high));
    low = isfinite(low) ? low : 0;
    /* Flat lesions have one grey level under any range. */
    high = isfinite(high) && high > low ? high : low + fmax(1, fabs(low) / 1024);
    PRAD_NEW(arena, range->items, 2);
    range->count = 2;
    range->items[0] = low;
    range->items[1] = high;
    return PRAD_OK;
}

/* An image counts once, however many lesions it shows. */
static prad_status learn_landmarks(prad_arena *arena, const prad_image_measure *measures,
                                   size_t count, prad_numbers *landmarks) {
    PRAD_SCRATCH(scratch);
    prad_texts files = {0};
    for (size_t index = 0; index < count; index++) {
        PRAD_TRY(prad_texts_add(&scratch, &files, measures[index].file));
    }
    prad_name_index first_use;
    prad_landmarks *images = NULL;
    PRAD_TRY(prad_name_index_create(&scratch, &files, &first_use));
    PRAD_NEW(&scratch, images, count);
    size_t image_count = 0;
    for (size_t index = 0; index < count; index++) {
        if (prad_name_index_find(&first_use, measures[index].file) == index) {
            images[image_count++] = measures[index].landmarks;
        }
    }
    const prad_landmarks standard = prad_nyul_learn(images, image_count);
    PRAD_NEW(arena, landmarks->items, PRAD_NYUL_LANDMARKS);
    landmarks->count = PRAD_NYUL_LANDMARKS;
    memcpy(landmarks->items, standard.at, sizeof standard.at);
    return PRAD_OK;
}

prad_status prad_image_settings_settle_unit(const prad_image_measure *measures, size_t count,
                                            prad_image_recipe *image, prad_error *error) {
    const prad_image_measure *first = NULL;
    for (const prad_image_measure *each = measures; each < measures + count; each++) {
        if (!(each->adc_unit > 0)) {
            continue;
        }
        first = first != NULL ? first : each;
        if (!prad_units_agree(each->adc_unit, first->adc_unit)) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "%s: its unit is %g mm²/s and that of %s is %g, so features of their "
                             "stored values cannot be compared. Rescale the maps to one unit",
                             each->file, each->adc_unit, first->file, first->adc_unit);
        }
    }
    if (first != NULL && image->stored_adc_unit == 0) {
        image->stored_adc_unit = first->adc_unit;
    }
    return PRAD_OK;
}

prad_status prad_image_settings_learn(prad_arena *arena, const prad_extraction *extraction,
                                      const prad_image_measure *measures, size_t count,
                                      prad_image_recipe *image) {
    if (image->coarse_windows.count > 0) {
        /* Headers store spacing in single precision, so 0.8 mm may read as a little less. */
        const double rounding_mm = 1e-4;
        double pixel_mm = 0;
        PRAD_TRY(median_of(measures, count, offsetof(prad_image_measure, pixel_mm), &pixel_mm));
        if (pixel_mm + rounding_mm >= image->coarse_pixel_mm) {
            image->windows = image->coarse_windows;
        }
        image->coarse_windows = (prad_integers){0};
    }
    if (prad_image_lacks_grey_range(extraction, image)) {
        PRAD_TRY(learn_grey_range(arena, measures, count, &image->grey_range));
    }
    return needs_landmarks(image) && count > 0
               ? learn_landmarks(arena, measures, count, &image->landmarks)
               : PRAD_OK;
}
