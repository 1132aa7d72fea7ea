/* Learning the image settings that a recipe leaves open. No label takes part. */
#ifndef PRAD_WORKFLOW_INSPECTION_IMAGE_SETTINGS_H
#define PRAD_WORKFLOW_INSPECTION_IMAGE_SETTINGS_H

#include "workflow/view/view.h"

/* What one row contributes for one image. */
typedef struct prad_image_measure {
    const char *file; /* Its cell in the table, or NULL if the row contributes nothing. */
    double pixel_mm;
    double grey_low; /* NaN if the lesion has no values. */
    double grey_high;
    double adc_unit; /* As in prad_view. */
    prad_landmarks landmarks;
} prad_image_measure;

/* `values` are the lesion's, and are reordered. */
prad_status prad_image_settings_measure(prad_view *view, const prad_runtime *runtime,
                                        prad_numbers *values, prad_image_measure *measure,
                                        prad_error *error);

/* Refuses stored values in several units, and fills in the one. */
prad_status prad_image_settings_settle_unit(const prad_image_measure *measures, size_t count,
                                            prad_image_recipe *image, prad_error *error);

/* Fills in the image's open settings from the measures. */
prad_status prad_image_settings_learn(prad_arena *arena, const prad_extraction *extraction,
                                      const prad_image_measure *measures, size_t count,
                                      prad_image_recipe *image);

#endif
