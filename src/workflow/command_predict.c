/* predict: a saved model on new images, or on a table of their features. */
#include "base/name_index.h"
#include "workflow/detection.h"
#include "workflow/identifiers.h"
#include "workflow/results_file.h"
#include "workflow/row_files.h"
#include "workflow/study.h"

#include <math.h>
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
                                         const prad_feature_table *table) {
    const prad_texts *inputs = prad_predictor_inputs(model->parts.items[0].predictor);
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
            prad_texts_find(&table->fingerprints, own) == table->fingerprints.count) {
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

/* Only the images and features that the model uses are read and computed. */
static prad_status extract_inputs(prad_job *job, const prad_model *model, const prad_cohort *cohort,
                                  prad_feature_table *table) {
    const prad_texts *inputs = prad_predictor_inputs(model->parts.items[0].predictor);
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
    return prad_feature_table_extract(job, plan, inputs, table);
}

static prad_status find_inputs(prad_job *job, const prad_texts *inputs,
                               const prad_feature_table *table, prad_selection *selection) {
    prad_name_index index;
    PRAD_TRY(prad_name_index_create(job->arena, &table->names, &index));
    PRAD_NEW(job->arena, selection->items, inputs->count);
    for (selection->count = 0; selection->count < inputs->count; selection->count++) {
        const char *name = inputs->items[selection->count];
        selection->items[selection->count] = prad_name_index_find(&index, name);
        if (selection->items[selection->count] == table->names.count) {
            return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                             "%s: the model uses '%s', which does not come from images. Give a "
                             "feature table that has that column",
                             job->inputs[0], name);
        }
    }
    return PRAD_OK;
}

/* NULL if the score stands. With no features at all, it would be that of an average lesion. */
static const char *reason_to_withhold(const prad_feature_table *table,
                                      const prad_selection *selection, size_t row, double score) {
    if (!prad_row_has_features(table, selection, row)) {
        return "none of the model's features is defined. Check that the lesion has voxels and lies "
               "well inside the image";
    }
    return isnan(score) ? "a feature is missing, and the model has no impute step. Fill it in, or "
                          "train with that step"
                        : NULL;
}

static prad_status withhold_scores(prad_job *job, const prad_selection *selection,
                                   prad_feature_table *table, double *scores) {
    const prad_cohort *cohort = table->cohort;
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        const char *reason = reason_to_withhold(table, selection, row, scores[row]);
        if (table->failures[row] == NULL && reason != NULL) {
            table->failures[row] = reason;
            PRAD_TRY(PRAD_TELL(job, FAILED_ROW, "%s: %s: %s", cohort->table.path,
                               prad_cohort_row_name(job->arena, cohort, row),
                               table->failures[row]));
        }
        scores[row] = table->failures[row] == NULL ? scores[row] : NAN;
    }
    if (job->failures.count == cohort->table.row_count) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "%s: no row could be scored",
                         cohort->table.path);
    }
    return PRAD_OK;
}

static prad_status score_rows(prad_job *job, const prad_predictor *predictor,
                              prad_feature_table *table, double **scores) {
    const size_t rows = table->cohort->table.row_count;
    prad_sample everyone = {.table = table, .labels.rows = rows};
    PRAD_NEW(job->arena, everyone.rows, rows);
    for (size_t row = 0; row < rows; row++) {
        everyone.rows[row] = row;
    }
    prad_selection selection;
    prad_dataset dataset;
    PRAD_TRY(find_inputs(job, prad_predictor_inputs(predictor), table, &selection));
    PRAD_TRY(prad_sample_dataset(job->arena, &everyone, &selection, &dataset));
    PRAD_NEW(job->arena, *scores, rows);
    PRAD_TRY(prad_predictor_apply(&job->runtime, predictor, dataset.values, rows, *scores));
    return withhold_scores(job, &selection, table, *scores);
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

static prad_status predict(prad_job *job) {
    prad_model model;
    prad_cohort cohort;
    prad_classes classes = {0};
    prad_feature_table table;
    PRAD_TRY(prad_model_read(job, job->inputs[0], &model));
    if (prad_recipe_is_of_voxels(&model.recipe)) {
        PRAD_TRY(open_folder(job));
        return prad_detection_predict(job, &model, job->inputs[1]);
    }
    const prad_texts *inputs = prad_predictor_inputs(model.parts.items[0].predictor);
    PRAD_TRY(prad_cohort_read(job, job->inputs[1], &model.recipe.input,
                              job->options->column.count == 0, &cohort));
    if (job->options->label != NULL || prad_label_role(&cohort, &model.recipe.task) != NULL) {
        PRAD_TRY(prad_classes_find(job, &cohort, &model.recipe.task, &classes));
    }
    const bool has_labels =
        classes.counts[PRAD_CLASS_POSITIVE] + classes.counts[PRAD_CLASS_NEGATIVE] > 0;
    if (has_labels) {
        PRAD_TRY(prad_refuse_hidden_patients(job, &cohort, &model.recipe.task.exclude));
    }
    PRAD_TRY(open_folder(job));
    if (holds_features(&cohort, inputs)) {
        PRAD_TRY(prad_feature_table_read(job, &cohort, &model.recipe.task, inputs, &table));
        PRAD_TRY(refuse_other_settings(job, &model, &table));
    } else {
        PRAD_TRY(extract_inputs(job, &model, &cohort, &table));
    }
    double *scores = NULL;
    const char *path = NULL;
    PRAD_TRY(score_rows(job, model.parts.items[0].predictor, &table, &scores));
    PRAD_TRY(prad_results_remove_earlier(job));
    PRAD_TRY(prad_write_predictions(job, &table, &classes, scores, true));
    PRAD_TRY(prad_job_output_path(job, "predictions.csv", &path));
    PRAD_TRY(PRAD_TELL(job, RESULT, "Scored %zu of %zu rows into %s",
                       cohort.table.row_count - job->failures.count, cohort.table.row_count, path));
    return has_labels ? prad_study_external(job, &model, &table, &classes, scores) : PRAD_OK;
}

prad_status prad_predict(const char *model, const char *table, const prad_options *options,
                         prad_outcome *outcome) {
    return prad_job_perform(predict, model, table, options, outcome);
}
