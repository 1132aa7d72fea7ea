/* predict: a saved model on new images, or on a table of their features. */
#include "workflow/cache/memo.h"
#include "workflow/cohort/identifiers.h"
#include "workflow/detection/detection.h"
#include "workflow/model/explanations.h"
#include "workflow/model/scoring.h"
#include "workflow/output/results_file.h"
#include "workflow/output/row_files.h"
#include "workflow/study/patient_unit.h"
#include "workflow/study/study.h"
#include "workflow/table/facts.h"

#include <string.h>

static bool any_input_is_of(const prad_texts *inputs, const char *image) {
    for (size_t index = 0; index < inputs->count; index++) {
        if (prad_feature_is_of_image(inputs->items[index], image)) {
            return true;
        }
    }
    return false;
}

static bool holds_features(const prad_cohort *cohort, const prad_texts *inputs) {
    bool has_files = false;
    for (size_t index = 0; index < cohort->table.column_count; index++) {
        has_files |= cohort->roles[index].kind > PRAD_COLUMN_FACT;
    }
    return !has_files || inputs->count == 0 || prad_cohort_named(cohort, inputs->items[0]) != NULL;
}

static prad_status refuse_other_settings(prad_job *job, const prad_model *model,
                                         const prad_texts *inputs,
                                         const prad_feature_table *table) {
    if (model->extraction.fingerprints.count > 0 && table->fingerprints.count == 0) {
        return inputs->count == 0
                   ? PRAD_OK
                   : PRAD_FAIL(
                         job->error, PRAD_ERROR_INPUT,
                         "%s: the table has no column " PRAD_FINGERPRINT_COLUMN
                         ", so it may have been extracted under other image settings than the "
                         "model's. Keep that column, or extract with --model %s",
                         job->inputs[1], job->inputs[0]);
    }
    for (size_t index = 0; index < model->extraction.fingerprints.count; index++) {
        const char *own = model->extraction.fingerprints.items[index];
        const char *colon = strrchr(own, ':');
        const char *image = NULL;
        PRAD_ASSIGN_OR_RETURN(
            image, prad_arena_copy_text(job->arena, own, colon ? (size_t)(colon - own) : 0));
        /* The features of a lone image may have no prefix. */
        if ((any_input_is_of(inputs, image) || model->extraction.fingerprints.count == 1) &&
            !prad_texts_has(&table->fingerprints, own)) {
            return PRAD_FAIL(
                job->error, PRAD_ERROR_INPUT,
                "%s: %s was extracted under other image settings than the model's, such "
                "as other landmarks or grey levels. Give the cohort itself, or extract "
                "it with --model %s",
                job->inputs[1], image, job->inputs[0]);
        }
    }
    if (model->extraction.fingerprints.count == 0 && table->fingerprints.count > 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: prostrad extracted this table, but not the one that the model was "
                         "trained on, and features of one name can differ between tools. Train on "
                         "a table from the same tool",
                         job->inputs[1]);
    }
    return PRAD_OK;
}

/* A lesion needs only the images that the parts for its zone read. */
static prad_status mark_zones(prad_arena *arena, const prad_model *model,
                              const prad_verdicts *verdicts, prad_plan *plan) {
    for (size_t part = 0; part < model->parts.count; part++) {
        const prad_texts *inputs = prad_predictor_inputs(model->parts.items[part].predictor);
        for (size_t image = 0; image < plan->extraction.images.count; image++) {
            prad_source *source = &plan->sources[image];
            if (any_input_is_of(inputs, source->image->name)) {
                PRAD_TRY(prad_source_serves(arena, &verdicts->items[part].scope.zones, source));
            }
        }
    }
    return PRAD_OK;
}

/* Only the images and features that the model uses are read and computed. */
static prad_status extract_inputs(prad_job *job, const prad_model *model,
                                  const prad_verdicts *verdicts, const prad_cohort *cohort,
                                  const prad_texts *inputs, prad_feature_table *table) {
    prad_texts images = {0};
    prad_plan *plan = NULL;
    PRAD_TRY(prad_model_require_images(job, job->inputs[0], model));
    PRAD_TRY(prad_cohort_require_patients(job, cohort));
    for (size_t index = 0; index < model->extraction.images.count; index++) {
        const char *image = model->extraction.images.items[index].name;
        if (any_input_is_of(inputs, image)) {
            PRAD_TRY(prad_texts_add(job->arena, &images, image));
        }
    }
    PRAD_NEW(job->arena, plan, 1);
    PRAD_TRY(
        prad_plan_create(job, cohort, &model->recipe.input, &model->extraction, &images, plan));
    PRAD_TRY(mark_zones(job->arena, model, verdicts, plan));
    PRAD_TRY(prad_job_open_cache(job));
    PRAD_TRY(prad_plan_use_cache(job, plan));
    return prad_feature_table_extract(job, plan, inputs, table);
}

static prad_status open_folder(prad_job *job) {
    PRAD_TRY(prad_job_open_folder(job));
    if (prad_job_folder_has(job, "model.json") && prad_job_folder_has(job, "recipe.yaml")) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "%s: a training run's predictions and report would be overwritten. Choose "
                         "another output with -o",
                         job->options->output);
    }
    return PRAD_OK;
}

/* Reads the labels, if there are any, so that bad ones are refused before any long work. */
static prad_status find_labels(prad_job *job, const prad_task_recipe *task,
                               const prad_cohort *cohort, const prad_scope *scope,
                               bool *has_labels) {
    prad_classes classes;
    *has_labels = false;
    if (job->options->label == NULL && prad_label_role(cohort, task) == NULL) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_scope_read_labels(job, task, scope, cohort, &classes));
    if (scope->grades.count > 0 && (classes.grades == NULL || task->positive.count > 0)) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "%s: the model gives Grade Groups, so only grades can validate it. Leave "
                         "--label and --positive out, or name the grades with --column grade=NAME",
                         job->inputs[0]);
    }
    *has_labels = classes.counts[PRAD_CLASS_POSITIVE] + classes.counts[PRAD_CLASS_NEGATIVE] > 0;
    return *has_labels ? prad_refuse_hidden_patients(job, cohort, &task->exclude) : PRAD_OK;
}

static prad_status get_features(prad_job *job, const prad_model *model,
                                const prad_verdicts *verdicts, const prad_cohort *cohort,
                                const prad_texts *inputs, prad_feature_table *table) {
    if (!holds_features(cohort, inputs)) {
        return extract_inputs(job, model, verdicts, cohort, inputs, table);
    }
    PRAD_TRY(prad_feature_table_read(job, cohort, &model->recipe.task, inputs, table));
    return refuse_other_settings(job, model, inputs, table);
}

static prad_status predict_lesions(prad_job *job, prad_model *model) {
    const prad_task_recipe *task = &model->recipe.task;
    prad_cohort cohort;
    prad_verdicts verdicts;
    prad_texts inputs;
    prad_texts facts;
    prad_feature_table table;
    bool has_labels = false;
    PRAD_TRY(prad_cohort_read(job, job->inputs[1], &model->recipe.input,
                              job->options->column.count == 0, &cohort));
    PRAD_TRY(prad_scoring_start(job, &cohort, model, &verdicts, &inputs));
    PRAD_TRY(prad_facts_set_apart(job->arena, task, &inputs, &facts));
    PRAD_TRY(find_labels(job, task, &cohort, &verdicts.items[0].scope, &has_labels));
    PRAD_TRY(open_folder(job));
    PRAD_TRY(get_features(job, model, &verdicts, &cohort, &inputs, &table));
    PRAD_TRY(prad_facts_add_named(job, task, &facts, &table));
    PRAD_TRY(prad_scoring_apply(job, model, &table, &verdicts));
    for (size_t index = 0; has_labels && index < verdicts.count; index++) {
        prad_verdict *verdict = &verdicts.items[index];
        PRAD_TRY(prad_scope_classes(job, task, &verdict->scope, &table, &verdict->classes));
    }
    const char *path = NULL;
    prad_table remarks;
    PRAD_TRY(prad_explain_scores(job, model, &table, &verdicts, &remarks));
    PRAD_TRY(prad_results_remove_earlier(job));
    PRAD_TRY(prad_write_predictions(job, &table, &verdicts, &remarks));
    PRAD_TRY(prad_job_output_path(job, "predictions.csv", &path));
    PRAD_TRY(
        PRAD_TELL(job, RESULT, "Scored %zu of %zu rows into %s%s",
                  cohort.table.row_count - job->failures.count, cohort.table.row_count, path,
                  task->unit == PRAD_UNIT_PATIENT ? ", which lists each patient's highest" : ""));
    return has_labels ? prad_study_external(job, model, &table, &verdicts) : PRAD_OK;
}

static prad_status predict(prad_job *job) {
    prad_model model;
    PRAD_TRY(prad_model_read(job, job->inputs[0], &model));
    PRAD_TRY(prad_patient_unit_check(job, &model.recipe));
    if (prad_recipe_is_of_voxels(&model.recipe)) {
        PRAD_TRY(open_folder(job));
        PRAD_TRY(prad_detection_predict(job, &model, job->inputs[1]));
    } else {
        PRAD_TRY(predict_lesions(job, &model));
    }
    prad_cache_prune(&job->cache);
    return PRAD_OK;
}

prad_status prad_predict(const char *model, const char *table, const prad_options *options,
                         prad_outcome *outcome) {
    return prad_job_perform(predict, model, table, options, outcome);
}
