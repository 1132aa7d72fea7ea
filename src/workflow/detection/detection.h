/* Voxel-wise detection: what `run` and `predict` do with a recipe whose samples are voxels. */
#ifndef PRAD_WORKFLOW_DETECTION_DETECTION_H
#define PRAD_WORKFLOW_DETECTION_DETECTION_H

#include "workflow/model/model_file.h"

static inline bool prad_recipe_is_of_voxels(const prad_recipe *recipe) {
    return recipe->detection.regions.count > 0;
}

/* Refuses such a recipe for a command that works on a table of lesions' features. */
prad_status prad_detection_refuse_table(prad_job *job, const prad_recipe *recipe,
                                        const char *command);

/* Validates and trains on a cohort of exams, and writes every output into the open folder. */
prad_status prad_detection_run(prad_job *job, const prad_recipe *recipe, const char *cohort_path);

/* Writes each exam's probability map and candidates. With cancer masks it validates too. */
prad_status prad_detection_predict(prad_job *job, const prad_model *model, const char *cohort_path);

#endif
