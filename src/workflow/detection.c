#include "workflow/detection.h"

prad_status prad_detection_refuse_table(prad_job *job, const prad_recipe *recipe,
                                        const char *command) {
    if (!prad_recipe_is_of_voxels(recipe)) {
        return PRAD_OK;
    }
    return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                     "%s: the recipe '%s' learns from voxels, so it has no table of features. Use "
                     "'prostrad run' to train it, or 'prostrad maps' for its features as images",
                     command, recipe->name);
}

prad_status prad_detection_run(prad_job *job, const prad_recipe *recipe, const char *cohort_path) {
    return prad_detection_refuse_table(job, recipe, cohort_path);
}

prad_status prad_detection_predict(prad_job *job, const prad_model *model,
                                   const char *cohort_path) {
    return prad_detection_refuse_table(job, &model->recipe, cohort_path);
}
