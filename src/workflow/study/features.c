/* What the report says about the features: those chosen, and the best of each image. */
#include "workflow/study/study.h"

#include "base/name_index.h"
#include "base/sort.h"
#include "learn/importance.h"
#include "learn/survey.h"

#include <math.h>

enum {
    FEATURES_CORRELATED = 12
};

static double or_zero(double value) {
    return isnan(value) ? 0 : value;
}

static int compare_chosen(const void *shared, size_t first, size_t second) {
    const prad_chosen_feature *one = (const prad_chosen_feature *)shared + first;
    const prad_chosen_feature *other = (const prad_chosen_feature *)shared + second;
    double lead = or_zero(one->fold_share) - or_zero(other->fold_share);
    lead = lead != 0 ? lead : fabs(or_zero(one->weight)) - fabs(or_zero(other->weight));
    return PRAD_COMPARE(0, lead);
}

/* Describes every feature of the dataset, chosen or not. */
static prad_status describe_all(prad_arena *arena, const prad_study *study,
                                prad_chosen_feature **described) {
    const prad_dataset *dataset = &study->dataset;
    const double *weights = NULL;
    PRAD_TRY(prad_predictor_importances(arena, &study->job->runtime, study->predictor, dataset,
                                        &weights));
    const double *shares = study->headline.fold_shares;
    prad_name_index inputs;
    PRAD_TRY(prad_name_index_create(arena, prad_predictor_inputs(study->predictor), &inputs));
    PRAD_NEW(arena, *described, dataset->features);
    for (size_t feature = 0; feature < dataset->features; feature++) {
        const size_t input = prad_name_index_find(&inputs, dataset->feature_names[feature]);
        const bool is_input = input < inputs.names.count;
        (*described)[feature] =
            (prad_chosen_feature){.name = dataset->feature_names[feature],
                                  .fold_share = shares != NULL ? shares[feature] : NAN,
                                  .in_final_model = is_input,
                                  .weight = is_input && weights != NULL ? weights[input] : NAN};
    }
    return PRAD_OK;
}

prad_status prad_study_describe_features(prad_study *study) {
    prad_arena *arena = study->job->arena;
    const prad_dataset *dataset = &study->dataset;
    prad_report *report = &study->report;
    prad_chosen_feature *described = NULL;
    size_t *order = NULL;
    PRAD_TRY(describe_all(arena, study, &described));
    PRAD_TRY(prad_sort_positions(arena, dataset->features, compare_chosen, described, &order));
    PRAD_NEW(arena, report->chosen.items, dataset->features);
    for (size_t position = 0; position < dataset->features; position++) {
        prad_chosen_feature *feature = &described[order[position]];
        if (feature->in_final_model || feature->fold_share > 0) {
            feature->family =
                dataset->is_covariate != NULL && dataset->is_covariate[order[position]]
                    ? "Zone or covariate"
                    : prad_feature_kind_of(feature->name).family;
            PRAD_TRY(prad_feature_auc(dataset, order[position], &feature->auc));
            order[report->chosen.count] = order[position];
            report->chosen.items[report->chosen.count++] = *feature;
        }
    }
    if (study->sample.table->fingerprints.count == 0) {
        report->feature_columns =
            (prad_texts){dataset->features, (const char **)dataset->feature_names};
    }
    const size_t top =
        report->chosen.count < FEATURES_CORRELATED ? report->chosen.count : FEATURES_CORRELATED;
    return top < 2 ? PRAD_OK
                   : prad_correlate_features(arena, dataset, order, top, &report->correlations);
}

/* `image` is NULL for all the features together. */
static prad_status survey_image(prad_study *study, const char *image) {
    prad_arena *arena = study->job->arena;
    prad_report *report = &study->report;
    PRAD_SCRATCH(scratch);
    prad_selection selection;
    prad_dataset dataset;
    PRAD_TRY(prad_select_features(&scratch, study->sample.table,
                                  &(prad_texts){image != NULL, &image}, NULL, &selection));
    selection.count -= prad_selection_facts(study->sample.table, &selection);
    if (selection.count == 0) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_study_dataset(&scratch, study, &selection, &dataset));
    const char **families = NULL;
    bool *is_first_order = NULL;
    PRAD_NEW(&scratch, families, dataset.features);
    PRAD_NEW(&scratch, is_first_order, dataset.features);
    for (size_t feature = 0; feature < dataset.features; feature++) {
        const prad_feature_kind kind = prad_feature_kind_of(dataset.feature_names[feature]);
        families[feature] = kind.family;
        is_first_order[feature] = kind.is_first_order;
    }
    PRAD_GROW(arena, report->surveys.items, report->surveys.count);
    prad_image_survey *survey = &report->surveys.items[report->surveys.count++];
    PRAD_TRY(
        prad_survey_features(arena, &dataset, families, is_first_order, report->top_share, survey));
    survey->image = image != NULL ? image : "All features";
    return PRAD_OK;
}

prad_status prad_study_survey_images(prad_study *study) {
    prad_texts images = study->report.images;
    if (study->recipe->compare) {
        prad_selection everything;
        PRAD_TRY(
            prad_select_features(study->job->arena, study->sample.table, NULL, NULL, &everything));
        PRAD_TRY(
            prad_selection_images(study->job->arena, study->sample.table, &everything, &images));
    }
    for (size_t index = 0; index < images.count; index++) {
        PRAD_TRY(survey_image(study, images.items[index]));
    }
    return images.count == 0 ? survey_image(study, NULL) : PRAD_OK;
}
