/* model.json, and the image settings that `extract` leaves beside a table for a model to take up.
 */
#ifndef PRAD_WORKFLOW_MODEL_MODEL_FILE_H
#define PRAD_WORKFLOW_MODEL_MODEL_FILE_H

#include "learn/predictor.h"
#include "workflow/recipe/recipe.h"

enum {
    PRAD_MODEL_FORMAT = 1,
    PRAD_MODEL_MOST_PARTS = 256
};

/* One predictor of a model, such as that of a task or of a region. */
typedef struct prad_model_part {
    const char *name; /* Distinct; "" for the only predictor of a model that has no parts. */
    const prad_predictor *predictor;
    prad_value *details; /* A map that its user writes, and checks on reading; or NULL. */
} prad_model_part;

typedef struct prad_model {
    prad_recipe recipe;
    prad_extraction extraction; /* With no images if the features came from another tool. */
    PRAD_LIST_OF(prad_model_part) parts; /* At least one. */
    const char *training_digest; /* One number for all the training rows, to know them again. */
    prad_unit_of_analysis trained_unit; /* Of a model that was read, whatever the options say. */
} prad_model;

prad_status prad_model_write(prad_job *job, const prad_model *model);

/* Reads a model for use on new data, and applies the job's options to its recipe. */
prad_status prad_model_read(prad_job *job, const char *path, prad_model *model);

/* Refuses a model that does not know how its features come from images. */
prad_status prad_model_require_images(prad_job *job, const char *path, const prad_model *model);

prad_status prad_image_settings_write(prad_job *job, const char *table_path,
                                      const prad_extraction *extraction,
                                      const prad_texts *fingerprints);

/* Sets `*extraction` to NULL unless the settings beside the table have these fingerprints. */
prad_status prad_image_settings_read(prad_job *job, const char *table_path,
                                     const prad_texts *fingerprints,
                                     const prad_extraction **extraction);

#endif
