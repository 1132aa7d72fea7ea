/* A study for each task of a recipe or each part of a saved model. */
#include "workflow/analyses/analysis.h"

#include "learn/classes.h"
#include "workflow/output/row_files.h"
#include "workflow/study/overlap.h"

#include <string.h>

static prad_status start_findings(prad_findings *findings, size_t most) {
    prad_arena *arena = findings->job->arena;
    PRAD_NEW(arena, findings->studies.items, most);
    PRAD_NEW(arena, findings->verdicts.items, most);
    PRAD_ASSIGN_OR_RETURN(findings->results, prad_value_new(arena, PRAD_VALUE_LIST));
    PRAD_ASSIGN_OR_RETURN(findings->figures, prad_value_new(arena, PRAD_VALUE_MAP));
    return PRAD_OK;
}

/* Sets up the next study in its place. It counts only once it is kept. */
static prad_status next_study(prad_findings *findings, const prad_verdict *verdict,
                              prad_study **study) {
    const size_t place = findings->studies.count;
    findings->verdicts.items[place] = *verdict;
    *study = &findings->studies.items[place];
    **study = (prad_study){.job = findings->job,
                           .recipe = findings->recipe,
                           .verdict = &findings->verdicts.items[place]};
    PRAD_ASSIGN_OR_RETURN((*study)->name, prad_scope_name(findings->job->arena, &verdict->scope));
    return PRAD_OK;
}

static void keep_study(prad_findings *findings) {
    findings->verdicts.count = ++findings->studies.count;
}

/* Fails with PRAD_ERROR_INPUT if the task lacks the features or the rows to be validated. */
static prad_status start_task(prad_study *study, const prad_feature_table *table, bool is_alone) {
    prad_job *job = study->job;
    const prad_texts *images = &study->verdict->scope.images;
    PRAD_TRY(prad_refuse_absent_images(job, table, images));
    PRAD_TRY(prad_select_features(job->arena, table, images, NULL, &study->selection));
    PRAD_TRY(prad_study_start(study, table));
    if (is_alone) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_check_classes(&study->dataset, PRAD_FEWEST_PATIENTS_IN_A_CLASS, job->error));
    return prad_check_sites(&study->dataset, job->error);
}

static prad_status start_tasks(prad_findings *findings, const prad_scopes *scopes) {
    prad_job *job = findings->job;
    PRAD_TRY(start_findings(findings, scopes->count));
    for (size_t index = 0; index < scopes->count; index++) {
        prad_verdict verdict = {.scope = scopes->items[index]};
        prad_study *study = NULL;
        PRAD_TRY(prad_scope_classes(job, &findings->recipe->task, &verdict.scope, findings->table,
                                    &verdict.classes));
        PRAD_TRY(next_study(findings, &verdict, &study));
        const prad_status status = start_task(study, findings->table, scopes->count == 1);
        if (status == PRAD_ERROR_INPUT && scopes->count > 1) {
            PRAD_TRY(PRAD_TELL(job, NOTE, "The task '%s' is skipped: %s", study->name,
                               job->error->message));
        } else {
            PRAD_TRY(status);
            keep_study(findings);
        }
    }
    if (findings->studies.count == 0) {
        return PRAD_FAIL_AT(job->error, PRAD_ERROR_INPUT,
                            "%s: none of the %zu tasks can be validated. For the last",
                            findings->table->cohort->table.path, scopes->count);
    }
    return PRAD_OK;
}

static prad_status shuffle_shares(prad_findings *findings) {
    for (size_t index = 0; index < findings->studies.count; index++) {
        PRAD_TRY(prad_study_shuffle_share(&findings->studies.items[index]));
    }
    return PRAD_OK;
}

prad_status prad_study_train(prad_job *job, const prad_recipe *recipe,
                             const prad_feature_table *table, const prad_texts *images) {
    prad_findings findings = {.job = job, .recipe = recipe, .table = table};
    prad_scopes scopes;
    PRAD_TRY(prad_refuse_absent_images(job, table, images));
    PRAD_TRY(prad_scopes_find(job, recipe, table, images, &scopes));
    PRAD_TRY(start_tasks(&findings, &scopes));
    if (prad_shard_is_partial(&job->shard)) {
        return shuffle_shares(&findings);
    }
    for (size_t index = 0; index < findings.studies.count; index++) {
        PRAD_TRY(prad_study_fit(&findings.studies.items[index]));
    }
    PRAD_TRY(prad_findings_describe(&findings));
    PRAD_TRY(prad_findings_test_chance(&findings));
    PRAD_TRY(prad_analyses_run(&findings));
    PRAD_TRY(prad_findings_write_model(&findings));
    PRAD_TRY(prad_write_predictions(job, table, &findings.verdicts, NULL));
    return prad_findings_write_report(&findings);
}

static prad_status measure_part(prad_findings *findings, const prad_predictor *predictor,
                                const prad_verdict *verdict) {
    prad_job *job = findings->job;
    prad_study *study = NULL;
    const char *missing = NULL;
    PRAD_TRY(next_study(findings, verdict, &study));
    study->predictor = predictor;
    PRAD_TRY(prad_select_named(job->arena, findings->table, prad_predictor_inputs(predictor),
                               &study->selection, &missing));
    PRAD_TRY(prad_study_start(study, findings->table));
    if (study->dataset.rows == 0 && verdict->scope.zones.count > 0) {
        return PRAD_OK;
    }
    const prad_status status = prad_study_measure(study);
    if (status == PRAD_ERROR_INPUT) {
        return PRAD_TELL(job, NOTE, "The scores%s%s were not validated: %s",
                         *study->name != '\0' ? " of " : "", study->name, job->error->message);
    }
    keep_study(findings);
    return status;
}

static prad_status recognise_training_rows(prad_findings *findings, const prad_model *model,
                                           bool is_recorded) {
    const char *digest = NULL;
    PRAD_TRY(prad_findings_digest(findings, &digest));
    if (!is_recorded &&
        (findings->table->names.count == 0 || strcmp(digest, model->training_digest) != 0)) {
        return PRAD_OK;
    }
    for (size_t index = 0; index < findings->studies.count; index++) {
        prad_study *study = &findings->studies.items[index];
        study->headline.protocol = "in-sample";
        study->headline.method_name = "the model's own training rows";
        PRAD_TRY(prad_texts_add(
            findings->job->arena, &study->report.leaks,
            "These are patients that the model was trained on, so this is no validation."));
    }
    return PRAD_OK;
}

prad_status prad_study_external(prad_job *job, const prad_model *model,
                                const prad_feature_table *table, const prad_verdicts *verdicts) {
    prad_findings findings = {.job = job, .recipe = &model->recipe, .table = table};
    bool is_recorded = false;
    PRAD_TRY(prad_overlap_leave_out(job, model, table, verdicts, &is_recorded));
    PRAD_TRY(start_findings(&findings, verdicts->count));
    for (size_t index = 0; index < verdicts->count; index++) {
        PRAD_TRY(
            measure_part(&findings, model->parts.items[index].predictor, &verdicts->items[index]));
    }
    if (findings.studies.count == 0) {
        return PRAD_OK;
    }
    /* A part that these labels cannot validate still has its say in grading. */
    findings.verdicts = *verdicts;
    PRAD_TRY(recognise_training_rows(&findings, model, is_recorded));
    PRAD_TRY(prad_findings_describe(&findings));
    PRAD_TRY(prad_analyses_run(&findings));
    return prad_findings_write_report(&findings);
}
