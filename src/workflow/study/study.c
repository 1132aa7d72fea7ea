#include "workflow/study/study.h"

#include "base/file.h"
#include "learn/calls.h"
#include "num/present.h"
#include "workflow/model/scoring.h"
#include "workflow/study/patient_unit.h"

#include <math.h>
#include <string.h>

prad_status prad_study_start(prad_study *study, const prad_feature_table *table) {
    prad_arena *arena = study->job->arena;
    const prad_classes *classes = &study->verdict->classes;
    PRAD_TRY(prad_sample_create(arena, table, classes, &study->selection, &study->sample));
    const bool is_by_patient = study->recipe->task.unit == PRAD_UNIT_PATIENT;
    PRAD_TRY(is_by_patient ? prad_sample_join_patients(arena, &study->sample) : PRAD_OK);
    PRAD_TRY(prad_sample_dataset(arena, &study->sample, &study->selection, &study->dataset));
    study->validated = study->dataset;
    study->report = (prad_report){.title = study->recipe->title,
                                  .citation = study->recipe->citation,
                                  .source = prad_path_name(table->cohort->table.path),
                                  .positive_class = classes->positive_name,
                                  .negative_class = classes->negative_name,
                                  .headline = &study->headline,
                                  .positive = study->dataset.positive,
                                  .row_noun = table->cohort->scan == NULL ? "lesion" : NULL,
                                  .is_by_patient = is_by_patient,
                                  .top_share = study->recipe->top_share};
    return prad_selection_images(arena, table, &study->selection, &study->report.images);
}

prad_status prad_study_dataset(prad_arena *arena, const prad_study *study,
                               const prad_selection *selection, prad_dataset *dataset) {
    if (selection->count == study->selection.count &&
        memcmp(selection->items, study->selection.items,
               selection->count * sizeof *selection->items) == 0) {
        *dataset = study->dataset;
        return PRAD_OK;
    }
    return prad_sample_dataset(arena, &study->sample, selection, dataset);
}

/* From the dataset's rows to the table's. NULL stays NULL. */
static prad_status scatter(const prad_study *study, const double *values, double **by_row) {
    const size_t rows = study->sample.table->cohort->table.row_count;
    if (values == NULL) {
        return PRAD_OK;
    }
    PRAD_NEW(study->job->arena, *by_row, rows);
    prad_fill_missing(*by_row, rows);
    for (size_t index = 0; index < study->dataset.rows; index++) {
        (*by_row)[study->sample.rows[index]] = values[index];
    }
    return PRAD_OK;
}

/* The way back. */
static prad_status gather(const prad_study *study, const double *by_row, double **values) {
    if (by_row == NULL) {
        return PRAD_OK;
    }
    PRAD_NEW(study->job->arena, *values, study->dataset.rows);
    for (size_t index = 0; index < study->dataset.rows; index++) {
        (*values)[index] = by_row[study->sample.rows[index]];
    }
    return PRAD_OK;
}

/* In the outputs, a patient appears as the lesion that `scores` put highest. */
static prad_status follow_highest(prad_study *study, const double *scores) {
    prad_sample_follow_highest(&study->sample, scores);
    return prad_sample_dataset(study->job->arena, &study->sample, &study->selection,
                               &study->dataset);
}

prad_status prad_study_fit(prad_study *study) {
    prad_job *job = study->job;
    prad_design design;
    PRAD_TRY(prad_study_screen_features(study));
    PRAD_TRY(prad_study_validate(study));
    PRAD_TRY(prad_recipe_design(job, study->recipe, NULL, &design));
    PRAD_TRY(prad_predictor_fit(job->arena, &job->runtime, &design, &study->dataset,
                                &study->predictor, job->error));
    if (prad_predictor_inputs(study->predictor)->count == 0) {
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "No feature earned a weight in the final model%s%s, so it gives "
                           "every lesion the same score",
                           *study->name != '\0' ? " of " : "", study->name));
    }
    PRAD_TRY(prad_study_survey_images(study));
    if (study->sample.lesions != NULL) {
        prad_verdict final = {0};
        PRAD_TRY(prad_scoring_predict(job, study->predictor, study->sample.table, &final));
        PRAD_TRY(follow_highest(study, final.scores));
    }
    PRAD_TRY(scatter(study, study->headline.scores, &study->verdict->scores));
    PRAD_TRY(scatter(study, study->headline.calls.margins, &study->verdict->margins));
    PRAD_TRY(scatter(study, study->headline.calls.positive_shares, &study->verdict->calls));
    return scatter(study, study->headline.calls.probabilities, &study->verdict->probabilities);
}

static prad_status make_calls(const prad_study *study, prad_calls *calls) {
    const double threshold =
        study->predictor != NULL ? prad_predictor_threshold(study->predictor) : NAN;
    if (isnan(threshold)) {
        return PRAD_OK;
    }
    PRAD_NEW(study->job->arena, calls->positive_shares, study->dataset.rows);
    for (size_t row = 0; row < study->dataset.rows; row++) {
        calls->positive_shares[row] = study->headline.scores[row] > threshold;
        prad_confusion_add(&calls->confusion, study->dataset.positive[row],
                           calls->positive_shares[row]);
    }
    return PRAD_OK;
}

prad_status prad_study_measure(prad_study *study) {
    prad_job *job = study->job;
    prad_evaluation *headline = &study->headline;
    /* The published protocol's shortcuts concern training, and none applies to new rows. */
    prad_recipe recipe = *study->recipe;
    recipe.protocol = PRAD_PROTOCOL_LEAK_FREE;
    prad_design design;
    double *scores = NULL;
    PRAD_TRY(prad_recipe_design(job, &recipe, NULL, &design));
    PRAD_TRY(study->sample.lesions != NULL ? follow_highest(study, study->verdict->scores)
                                           : PRAD_OK);
    PRAD_TRY(gather(study, study->verdict->scores, &scores));
    PRAD_TRY(prad_validate_external(job->arena, &job->runtime, &design, &study->dataset, scores,
                                    headline, job->error));
    headline->name = *study->name != '\0' ? study->name : recipe.name;
    headline->protocol = "external";
    study->report.is_external = true;
    PRAD_TRY(make_calls(study, &headline->calls));
    PRAD_TRY(gather(study, study->verdict->margins, &headline->calls.margins));
    return gather(study, study->verdict->probabilities, &headline->calls.probabilities);
}
