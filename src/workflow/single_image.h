/* What extract and maps share: the choice of settings, and one image taken as a cohort. */
#ifndef PRAD_WORKFLOW_SINGLE_IMAGE_H
#define PRAD_WORKFLOW_SINGLE_IMAGE_H

#include "workflow/exam/exam.h"
#include "workflow/model/model_file.h"

/* The settings to extract under: a recipe's, or those that a model learned. */
typedef struct prad_extraction_choice {
    prad_model model;
    const prad_extraction *extraction;
    prad_texts images;
} prad_extraction_choice;

prad_status prad_extraction_choose(prad_job *job, prad_extraction_choice *choice);

/* `name` may be the NULL of a failed allocation. */
prad_status prad_add_constant_column(prad_job *job, prad_table *table, const char *name,
                                     const char *cell);

/* Gives each row of the cohort's table the job's image and gland, and plans that image. `lesions`
 * is the job's second input, or NULL if the rows have no lesion. */
prad_status prad_plan_single_image(prad_job *job, const prad_extraction_choice *choice,
                                   const prad_exam_file *lesions, prad_cohort *cohort,
                                   prad_plan *plan);

#endif
