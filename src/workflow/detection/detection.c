#include "workflow/detection/detection.h"

#include "workflow/detection/study.h"
#include "workflow/output/results_file.h"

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

/* None of these may be passed over in silence. */
static prad_status refuse_lesion_settings(prad_job *job, const prad_recipe *recipe) {
    static const char by_mask[] = "lesion_mask gives each voxel its class";
    static const char by_rows[] = "it needs a row of features for each lesion";
    const struct {
        bool is_set;
        const char *name;
        const char *reason;
    } settings[] = {
        {*recipe->task.label != '\0', "--label", by_mask},
        {recipe->task.positive.count > 0, "--positive", by_mask},
        {recipe->permutations > 0, "--permutations",
         "an outline cannot be moved to another patient's gland"},
        {recipe->compare, "--compare", "the report always compares the zones' models and sites"},
        {recipe->baselines.count > 0, "baselines", "the images' intensities are the baselines"},
        {recipe->analyses.count > 0, "analyses", by_rows},
        {recipe->extraction.perturbation.copies > 0, "--perturb", by_rows},
        {recipe->extraction.square.pixels > 0, "extraction.square", by_rows},
        {recipe->task.groups.count > 0, "task.groups", by_rows},
        {recipe->task.grade_sets.count > 0, "task.grade_sets", by_rows},
    };
    for (size_t index = 0; index < PRAD_COUNT_OF(settings); index++) {
        if (settings[index].is_set) {
            return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                             "%s: this is not for a recipe of voxels, as %s. Leave it out",
                             settings[index].name, settings[index].reason);
        }
    }
    return PRAD_OK;
}

prad_status prad_detection_run(prad_job *job, const prad_recipe *recipe, const char *cohort_path) {
    prad_detection study = {.job = job, .recipe = recipe};
    PRAD_TRY(refuse_lesion_settings(job, recipe));
    PRAD_TRY(prad_recipe_design(job, recipe, NULL, &study.design));
    PRAD_TRY(prad_patient_folds_check(&study.design, job->error));
    PRAD_TRY(prad_detection_open(&study, cohort_path));
    PRAD_TRY(prad_detection_plan(&study, &recipe->extraction, prad_recipe_images(recipe)));
    PRAD_TRY(prad_job_open_cache(job));
    PRAD_TRY(prad_detection_train(&study));
    if (prad_shard_is_partial(&job->shard)) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_detection_score(&study));
    PRAD_TRY(prad_detection_estimate(&study));
    PRAD_TRY(prad_detection_write_model(&study));
    PRAD_TRY(prad_detection_write_predictions(&study));
    PRAD_TRY(prad_detection_write_candidates(&study));
    return prad_detection_report(&study);
}

prad_status prad_detection_predict(prad_job *job, const prad_model *model,
                                   const char *cohort_path) {
    prad_detection study = {.job = job, .recipe = &model->recipe, .saved = model};
    study.design =
        (prad_design){.validation = model->recipe.validation, .seed = (uint64_t)model->recipe.seed};
    PRAD_TRY(refuse_lesion_settings(job, &model->recipe));
    PRAD_TRY(prad_detection_open(&study, cohort_path));
    PRAD_TRY(prad_detection_load(&study));
    PRAD_TRY(prad_job_open_cache(job));
    PRAD_TRY(prad_plan_use_cache(job, &study.plan));
    PRAD_TRY(prad_detection_name_maps(&study));
    PRAD_TRY(prad_detection_score(&study));
    PRAD_TRY(prad_detection_remove_stale_maps(&study));
    PRAD_TRY(prad_results_remove_earlier(job));
    PRAD_TRY(prad_detection_note_masks(&study));
    PRAD_TRY(prad_detection_estimate(&study));
    PRAD_TRY(prad_detection_write_predictions(&study));
    PRAD_TRY(prad_detection_write_candidates(&study));
    PRAD_TRY(prad_detection_list_maps(&study));
    if (prad_value_find(study.results, "results")->count > 0) {
        return prad_detection_report(&study);
    }
    return !prad_detection_has_outlines(&study)
               ? PRAD_OK
               : PRAD_TELL(job, NOTE,
                           "The maps were not validated, as no exam has cancer outlined where a "
                           "model applies");
}
