/* run, demo and train: the commands that end in a validated model. */
#include "base/file.h"
#include "workflow/cache/memo.h"
#include "workflow/cohort/identifiers.h"
#include "workflow/detection/detection.h"
#include "workflow/output/row_files.h"
#include "workflow/phantom/phantom.h"
#include "workflow/repeatability/rows.h"
#include "workflow/study/study.h"
#include "workflow/table/facts.h"
#include "workflow/table/feature_columns.h"

#include <string.h>

enum {
    DEMO_PATIENTS = 40
};

static prad_status read_labelled_table(prad_job *job, const char *path, const prad_recipe *recipe,
                                       prad_cohort *cohort) {
    PRAD_TRY(prad_cohort_read(job, path, &recipe->input, false, cohort));
    PRAD_TRY(prad_scopes_check_labels(job, &recipe->task, cohort));
    return prad_facts_check(job, &recipe->task, cohort);
}

/* The headline's images, then any others that the comparisons use and the cohort can give. */
static prad_status images_to_extract(prad_job *job, const prad_recipe *recipe,
                                     const prad_cohort *cohort, const prad_texts *headline,
                                     prad_texts *images) {
    for (size_t index = 0; index < headline->count; index++) {
        PRAD_TRY(prad_texts_add(job->arena, images, headline->items[index]));
    }
    for (size_t table = 0; recipe->compare && table < recipe->comparisons.count; table++) {
        const prad_texts *sets = &recipe->comparisons.items[table].image_sets;
        prad_texts names;
        PRAD_TRY(
            prad_texts_split(job->arena, prad_texts_join(job->arena, sets, sets->count), &names));
        for (size_t index = 0; index < names.count; index++) {
            if (prad_cohort_gives_image(cohort, &recipe->extraction, names.items[index])) {
                PRAD_TRY(prad_texts_add(job->arena, images, names.items[index]));
            }
        }
    }
    return PRAD_OK;
}

/* Applies --features and --exclude to features that were just extracted. */
static prad_status narrow_features(prad_job *job, const prad_task_recipe *task,
                                   prad_feature_table *table) {
    const prad_texts all = table->names;
    double **values = table->values;
    PRAD_TRY(prad_refuse_idle_patterns(task, &all, job->error));
    table->names = (prad_texts){0};
    table->values = NULL;
    for (size_t index = 0; index < all.count; index++) {
        if ((task->features.count == 0 || prad_name_matches(&task->features, all.items[index])) &&
            !prad_name_matches(&task->exclude, all.items[index])) {
            PRAD_TRY(prad_feature_table_add(job->arena, table, all.items[index], values[index]));
        }
    }
    if (table->names.count == 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--features and --exclude leave no feature. Widen them");
    }
    return PRAD_OK;
}

/* Through a plan, which spells each image as its features do. */
static prad_status headline_images(prad_job *job, const prad_recipe *recipe,
                                   const prad_cohort *cohort, prad_texts *images) {
    prad_plan plan;
    prad_texts wanted;
    PRAD_TRY(prad_images_for_groups(job, recipe, cohort, &wanted));
    PRAD_TRY(prad_plan_create(job, cohort, &recipe->input, &recipe->extraction, &wanted, &plan));
    for (size_t index = 0; index < plan.extraction.images.count; index++) {
        PRAD_TRY(prad_texts_add(job->arena, images, plan.extraction.images.items[index].name));
    }
    return PRAD_OK;
}

/* A saved recipe may be run again in its own folder, but one that the user wrote must survive. */
static prad_status open_folder(prad_job *job, const prad_recipe *recipe) {
    const char *path = NULL;
    PRAD_TRY(prad_job_open_folder(job));
    PRAD_TRY(prad_job_output_path(job, "recipe.yaml", &path));
    if (job->options->recipe == NULL || !prad_file_is_same(job->options->recipe, path)) {
        return PRAD_OK;
    }
    prad_bytes present;
    prad_text yaml = {.arena = job->arena};
    PRAD_TRY(prad_file_read(job->arena, path, SIZE_MAX, &present, job->error));
    PRAD_TRY(prad_recipe_format(recipe, &yaml));
    if (strcmp(present.data, prad_text_get(&yaml)) != 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "%s: this input would be overwritten. Choose another output with -o",
                         path);
    }
    return PRAD_OK;
}

static prad_status save_and_train(prad_job *job, const prad_recipe *recipe,
                                  const prad_feature_table *table, const prad_texts *headline,
                                  const char *features_path) {
    /* The features are worth keeping if the rest fails, but not beside an earlier run's model. */
    const bool is_whole = !prad_shard_is_partial(&job->shard);
    const bool is_rerun = is_whole && prad_job_folder_has(job, "model.json");
    if (is_whole && !is_rerun) {
        PRAD_TRY(prad_write_features(job, table, features_path));
    }
    prad_feature_table narrowed = *table;
    PRAD_TRY(narrow_features(job, &recipe->task, &narrowed));
    PRAD_TRY(prad_facts_add(job, &recipe->task, &narrowed));
    PRAD_TRY(prad_study_train(job, recipe, &narrowed, headline));
    return is_rerun ? prad_write_features(job, table, features_path) : PRAD_OK;
}

static prad_status run_lesions(prad_job *job, const char *path, const prad_recipe *recipe) {
    prad_cohort cohort;
    prad_texts headline = {0};
    prad_texts images = {0};
    prad_plan plan;
    PRAD_TRY(read_labelled_table(job, path, recipe, &cohort));
    if (prad_cohort_is_extracted(&cohort)) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "%s: this table holds features, not image files. Use 'prostrad train'",
                         path);
    }
    PRAD_TRY(prad_cohort_require_patients(job, &cohort));
    PRAD_TRY(prad_recipe_require_repeats(job, recipe, &cohort,
                                         (size_t)recipe->extraction.perturbation.copies));
    PRAD_TRY(headline_images(job, recipe, &cohort, &headline));
    PRAD_TRY(images_to_extract(job, recipe, &cohort, &headline, &images));
    PRAD_TRY(prad_plan_create(job, &cohort, &recipe->input, &recipe->extraction, &images, &plan));
    PRAD_TRY(prad_plan_follow_groups(job->arena, recipe, &plan));
    plan.is_for_training = true;
    plan.seed = (uint64_t)recipe->seed;
    const char *features_path = NULL;
    prad_feature_table table;
    PRAD_TRY(open_folder(job, recipe));
    PRAD_TRY(prad_job_open_cache(job));
    PRAD_TRY(prad_plan_use_cache(job, &plan));
    PRAD_TRY(prad_job_output_path(job, "features.csv", &features_path));
    const prad_status status = prad_feature_table_extract(job, &plan, NULL, &table);
    if (prad_plan_gave_up(&plan)) {
        return PRAD_TELL(job, RESULT,
                         "The shuffles must wait for the features of other shards. Run this shard "
                         "again after them, or leave its shuffles to the run without --shard");
    }
    PRAD_TRY(status);
    if (!prad_shard_has_all_exams(&job->shard)) {
        return PRAD_OK;
    }
    return save_and_train(job, recipe, &table, &headline, features_path);
}

/* Without --stage a shard goes on to its shuffles, if the cache has every exam by now. */
static prad_status try_shuffles(prad_job *job, const char *path, const prad_recipe *recipe) {
    const prad_shard own = job->shard;
    if (!prad_shard_is_partial(&own) || own.stage != PRAD_SHARD_ANY || recipe->permutations == 0) {
        return PRAD_OK;
    }
    prad_cache_close(&job->cache);
    job->shard.stage = PRAD_SHARD_PERMUTE;
    job->shard.gives_up = true;
    const prad_status status = run_lesions(job, path, recipe);
    job->shard = own;
    return status;
}

static prad_status run_cohort(prad_job *job, const char *path, const prad_recipe *recipe) {
    const prad_shard *shard = &job->shard;
    if (shard->stage == PRAD_SHARD_PERMUTE && recipe->permutations == 0) {
        return PRAD_TELL(job, RESULT, "Nothing to do, as no permutations are asked for");
    }
    if (prad_recipe_is_of_voxels(recipe)) {
        PRAD_TRY(open_folder(job, recipe));
        PRAD_TRY(prad_detection_run(job, recipe, path));
    } else {
        PRAD_TRY(run_lesions(job, path, recipe));
        PRAD_TRY(try_shuffles(job, path, recipe));
    }
    if (!prad_shard_is_partial(shard)) {
        prad_cache_prune(&job->cache);
        return PRAD_OK;
    }
    if (shard->stage == PRAD_SHARD_SETTLE) {
        return PRAD_TELL(job, RESULT, "The image settings are settled. Next is --stage extract");
    }
    return shard->stage != PRAD_SHARD_ANY
               ? PRAD_OK
               : PRAD_TELL(job, RESULT, "After all %zu shards, finish with a run without --shard",
                           shard->count);
}

static prad_status run(prad_job *job) {
    prad_recipe recipe;
    PRAD_TRY(prad_shard_read(job->options, &job->shard, job->error));
    PRAD_TRY(prad_recipe_load(job, &recipe));
    PRAD_TRY(prad_study_check_recipe(job, &recipe));
    return run_cohort(job, job->inputs[0], &recipe);
}

static prad_status demo(prad_job *job) {
    const prad_options *options = job->options;
    prad_recipe recipe;
    PRAD_TRY(prad_recipe_load(job, &recipe));
    PRAD_TRY(prad_study_check_recipe(job, &recipe));
    const char *folder = NULL;
    const char *table = NULL;
    PRAD_TRY(prad_job_open_folder(job));
    PRAD_TRY(prad_job_output_path(job, "cohort", &folder));
    PRAD_TRY(prad_job_output_path(job, "cohort/cohort.csv", &table));
    if (prad_file_exists(table)) {
        prad_cohort earlier;
        if (prad_cohort_read(job, table, &recipe.input, true, &earlier) != PRAD_OK ||
            prad_cohort_column(&earlier, "synthetic") == NULL) {
            return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                             "%s: this is not a demo's table, and would be overwritten. Choose "
                             "another output with -o",
                             table);
        }
    }
    PRAD_TRY(prad_folder_create(folder, job->error));
    const prad_phantom_cohort phantom = {
        .kind = prad_recipe_is_of_voxels(&recipe)        ? PRAD_PHANTOM_DETECTION
                : prad_recipe_wants_rescans(&recipe)     ? PRAD_PHANTOM_RESCANS
                : prad_task_has_grade_sets(&recipe.task) ? PRAD_PHANTOM_GRADES_APART
                                                         : PRAD_PHANTOM_GRADING,
        .patients = options->patients > 0 ? options->patients : DEMO_PATIENTS,
        .seed = (uint64_t)recipe.seed};
    PRAD_TRY(prad_phantom_write_cohort(&job->runtime, folder, &phantom, job->error));
    PRAD_TRY(PRAD_TELL(job, RESULT, "Synthetic cohort: %s", table));
    return run_cohort(job, table, &recipe);
}

static prad_status train(prad_job *job) {
    const char *path = job->inputs[0];
    prad_recipe recipe;
    prad_cohort cohort;
    prad_feature_table table;
    PRAD_TRY(prad_shard_read(job->options, &job->shard, job->error));
    PRAD_TRY(prad_recipe_load(job, &recipe));
    if (prad_shard_is_partial(&job->shard) && recipe.permutations == 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--shard: train shares out only shuffles. Add --permutations N");
    }
    PRAD_TRY(prad_detection_refuse_table(job, &recipe, "train"));
    PRAD_TRY(prad_study_check_recipe(job, &recipe));
    PRAD_TRY(read_labelled_table(job, path, &recipe, &cohort));
    PRAD_TRY(prad_refuse_hidden_patients(job, &cohort, &recipe.task.exclude));
    PRAD_TRY(prad_recipe_require_repeats(job, &recipe, &cohort, cohort.copy_count));
    PRAD_TRY(prad_feature_table_read(job, &cohort, &recipe.task, NULL, &table));
    if (table.fingerprints.count > 0) {
        PRAD_TRY(prad_image_settings_read(job, path, &table.fingerprints, &table.extraction));
    }
    PRAD_TRY(prad_facts_add(job, &recipe.task, &table));
    PRAD_TRY(open_folder(job, &recipe));
    PRAD_TRY(recipe.permutations > 0 ? prad_job_open_cache(job) : PRAD_OK);
    return prad_study_train(job, &recipe, &table, &recipe.images);
}

prad_status prad_run(const char *cohort, const prad_options *options, prad_outcome *outcome) {
    return prad_job_perform(run, cohort, NULL, options, outcome);
}

prad_status prad_demo(const prad_options *options, prad_outcome *outcome) {
    return prad_job_perform(demo, NULL, NULL, options, outcome);
}

prad_status prad_train(const char *table, const prad_options *options, prad_outcome *outcome) {
    return prad_job_perform(train, table, NULL, options, outcome);
}
