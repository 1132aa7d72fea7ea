#include "workflow/model/scoring.h"

#include "base/name_index.h"
#include "workflow/study/patient_unit.h"

#include <math.h>

static prad_status merge_inputs(prad_arena *arena, const prad_model *model, prad_texts *inputs) {
    prad_texts all = {0};
    prad_name_index sorted;
    for (size_t part = 0; part < model->parts.count; part++) {
        const prad_texts *own = prad_predictor_inputs(model->parts.items[part].predictor);
        for (size_t index = 0; index < own->count; index++) {
            PRAD_TRY(prad_texts_add(arena, &all, own->items[index]));
        }
    }
    PRAD_TRY(prad_name_index_create(arena, &all, &sorted));
    *inputs = (prad_texts){0};
    for (size_t index = 0; index < all.count; index++) {
        if (prad_name_index_find(&sorted, all.items[index]) == index) {
            PRAD_TRY(prad_texts_add(arena, inputs, all.items[index]));
        }
    }
    return PRAD_OK;
}

prad_status prad_scoring_start(prad_job *job, const prad_cohort *cohort, prad_model *model,
                               prad_verdicts *verdicts, prad_texts *inputs) {
    prad_texts zones = {0};
    *verdicts = (prad_verdicts){0};
    PRAD_NEW(job->arena, verdicts->items, model->parts.count);
    for (size_t index = 0; index < model->parts.count; index++) {
        const prad_model_part part = model->parts.items[index];
        prad_scope *scope = &verdicts->items[verdicts->count].scope;
        const prad_status status =
            prad_settings_read(job->arena, &prad_scope_settings, part.details, scope, job->error);
        if (status != PRAD_OK) {
            return PRAD_FAIL_AT(job->error, status == PRAD_ERROR_MEMORY ? status : PRAD_ERROR_INPUT,
                                "%s: the model's part '%s' is damaged", job->inputs[0], part.name);
        }
        PRAD_TRY(prad_texts_add_new(job->arena, &zones, &scope->zones));
        if (prad_zones_may_occur(cohort, &scope->zones)) {
            model->parts.items[verdicts->count++] = part;
        }
    }
    model->parts.count = verdicts->count;
    if (verdicts->count == 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: the model is for lesions in %s, and no row has such a zone. Add a "
                         "zone or zones_mask column, or name it with --column zone=NAME",
                         cohort->table.path, prad_texts_join(job->arena, &zones, SIZE_MAX));
    }
    return merge_inputs(job->arena, model, inputs);
}

/* NULL if the score stands. With no features at all, it would be that of an average lesion. */
static const char *reason_to_withhold(const prad_feature_table *table,
                                      const prad_selection *selection, size_t row, double score) {
    if (!prad_row_has_features(table, selection, row)) {
        return table->plan == NULL ? "the table has no value for any of the model's features. Fill "
                                     "them in, or remove the row"
                                   : "none of the model's features is defined. Check that the "
                                     "lesion has voxels and lies well inside the image";
    }
    return isnan(score) ? "a feature is missing, and the model has no impute step. Fill it in, or "
                          "train with that step"
                        : NULL;
}

static prad_status find_inputs(prad_job *job, const prad_predictor *predictor,
                               const prad_feature_table *table, prad_selection *selection) {
    const char *missing = NULL;
    PRAD_TRY(prad_select_named(job->arena, table, prad_predictor_inputs(predictor), selection,
                               &missing));
    if (missing != NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: the model uses '%s', which does not come from images. Give a "
                         "feature table that has that column",
                         job->inputs[0], missing);
    }
    return PRAD_OK;
}

prad_status prad_scoring_rows(prad_job *job, prad_arena *arena, const prad_predictor *predictor,
                              const prad_feature_table *table, prad_new_rows *rows) {
    const prad_column *site = prad_cohort_column(table->cohort, "site");
    prad_selection selection;
    prad_sample everyone = {.table = table, .labels.rows = table->cohort->table.row_count};
    prad_dataset dataset;
    const char **sites = NULL;
    PRAD_TRY(find_inputs(job, predictor, table, &selection));
    PRAD_NEW(arena, everyone.rows, everyone.labels.rows);
    PRAD_NEW(arena, sites, everyone.labels.rows);
    for (size_t row = 0; row < everyone.labels.rows; row++) {
        everyone.rows[row] = row;
        sites[row] = prad_cell_if_given(site, row);
    }
    PRAD_TRY(prad_sample_dataset(arena, &everyone, &selection, &dataset));
    *rows = (prad_new_rows){dataset.rows, dataset.values, sites};
    return PRAD_OK;
}

prad_status prad_scoring_predict(prad_job *job, const prad_predictor *predictor,
                                 const prad_feature_table *table, prad_verdict *verdict) {
    PRAD_SCRATCH(scratch);
    prad_new_rows rows;
    PRAD_TRY(prad_scoring_rows(job, &scratch, predictor, table, &rows));
    PRAD_NEW(job->arena, verdict->scores, rows.count);
    if (!isnan(prad_predictor_threshold(predictor))) {
        PRAD_NEW(job->arena, verdict->margins, rows.count);
    }
    if (!isnan(prad_predictor_probability(predictor, 0))) {
        PRAD_NEW(job->arena, verdict->probabilities, rows.count);
    }
    return prad_predictor_predict(
        &job->runtime, predictor, &rows,
        &(prad_predictions){verdict->scores, verdict->margins, verdict->probabilities, NULL});
}

/* Sets `reasons` for the rows of its zones that it cannot score. */
static prad_status apply_part(prad_job *job, const prad_predictor *predictor,
                              const prad_feature_table *table, prad_verdict *verdict,
                              const char **reasons) {
    prad_selection selection;
    PRAD_TRY(find_inputs(job, predictor, table, &selection));
    PRAD_TRY(prad_scoring_predict(job, predictor, table, verdict));
    for (size_t row = 0; row < table->cohort->table.row_count; row++) {
        if (reasons[row] == NULL && prad_zones_hold(&verdict->scope.zones, table->zones[row])) {
            reasons[row] = reason_to_withhold(table, &selection, row, verdict->scores[row]);
        }
    }
    return PRAD_OK;
}

static bool has_part_for(const prad_verdicts *verdicts, const char *zone) {
    bool found = false;
    for (size_t index = 0; index < verdicts->count && !found; index++) {
        found = prad_zones_hold(&verdicts->items[index].scope.zones, zone);
    }
    return found;
}

static void withhold(const prad_feature_table *table, size_t row, prad_verdict *verdict) {
    if (table->failures[row] == NULL && prad_zones_hold(&verdict->scope.zones, table->zones[row])) {
        return;
    }
    double *lists[] = {verdict->scores, verdict->margins, verdict->probabilities};
    for (size_t list = 0; list < PRAD_COUNT_OF(lists); list++) {
        if (lists[list] != NULL) {
            lists[list][row] = NAN;
        }
    }
}

prad_status prad_scoring_apply(prad_job *job, const prad_model *model, prad_feature_table *table,
                               prad_verdicts *verdicts) {
    const prad_cohort *cohort = table->cohort;
    const char **reasons = NULL;
    PRAD_NEW(job->arena, reasons, cohort->table.row_count);
    for (size_t index = 0; index < verdicts->count; index++) {
        PRAD_TRY(apply_part(job, model->parts.items[index].predictor, table,
                            &verdicts->items[index], reasons));
    }
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        const char *reason = has_part_for(verdicts, table->zones[row])
                                 ? reasons[row]
                                 : "its zone is missing, or is not one that the model was trained "
                                   "for. Check the zone";
        if (table->failures[row] == NULL && reason != NULL) {
            table->failures[row] = reason;
            PRAD_TRY(PRAD_TELL(job, FAILED_ROW, "%s: %s: %s", cohort->table.path,
                               prad_cohort_row_name(job->arena, cohort, row), reason));
        }
        for (size_t index = 0; index < verdicts->count; index++) {
            withhold(table, row, &verdicts->items[index]);
        }
    }
    if (job->failures.count == cohort->table.row_count) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "%s: no row could be scored",
                         cohort->table.path);
    }
    return model->recipe.task.unit == PRAD_UNIT_PATIENT
               ? prad_keep_highest_scores(cohort, verdicts->items[0].scores)
               : PRAD_OK;
}
