#include "workflow/analysis.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/name_index.h"
#include "workflow/row_files.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static prad_status refuse_absent_images(prad_job *job, const prad_feature_table *table,
                                        const prad_texts *images) {
    PRAD_SCRATCH(scratch);
    for (size_t index = 0; index < images->count; index++) {
        prad_selection selection;
        PRAD_TRY(prad_select_features(&scratch, table, &(prad_texts){1, &images->items[index]},
                                      NULL, &selection));
        if (selection.count == 0) {
            prad_texts known;
            PRAD_TRY(prad_select_features(&scratch, table, NULL, NULL, &selection));
            PRAD_TRY(prad_selection_images(&scratch, table, &selection, &known));
            return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                             "%s: no feature starts with '%s-'. Leave --images out%s%s",
                             table->cohort->table.path, images->items[index],
                             known.count > 0 ? ", or choose from " : "",
                             prad_texts_join(&scratch, &known, known.count));
        }
    }
    return PRAD_OK;
}

static prad_status start_study(prad_study *study, const prad_feature_table *table,
                               const prad_classes *classes, const prad_texts *images) {
    prad_arena *arena = study->job->arena;
    PRAD_TRY(prad_select_features(arena, table, images, NULL, &study->selection));
    PRAD_TRY(prad_sample_create(arena, table, classes, &study->selection, &study->sample));
    PRAD_TRY(prad_sample_dataset(arena, &study->sample, &study->selection, &study->dataset));
    study->report = (prad_report){.title = study->recipe->title,
                                  .citation = study->recipe->citation,
                                  .source = prad_path_name(table->cohort->table.path),
                                  .headline = &study->headline,
                                  .positive = study->dataset.positive,
                                  .row_noun = table->cohort->scan == NULL ? "lesion" : NULL,
                                  .top_share = study->recipe->top_share};
    return prad_selection_images(arena, table, &study->selection, &study->report.images);
}

static prad_status write_report(prad_study *study) {
    prad_job *job = study->job;
    prad_report *report = &study->report;
    PRAD_TRY(prad_job_tell_notes(job, &study->headline.notes));
    PRAD_TRY(prad_study_describe_cohort(study));
    PRAD_TRY(prad_study_describe_features(study));
    PRAD_TRY(prad_study_describe_images(study));
    PRAD_TRY(prad_study_draw_examples(study));
    PRAD_TRY(prad_predictor_describe(job->arena, study->predictor, &report->model_methods));
    prad_findings findings = {job, study->recipe, study->sample.table, {1, study}, report, NULL};
    PRAD_ASSIGN_OR_RETURN(findings.figures, prad_value_new(job->arena, PRAD_VALUE_MAP));
    PRAD_TRY(prad_analyses_run(&findings));
    /* The report takes the headline's own notes from the headline. */
    for (size_t index = 0; index < job->notes.count; index++) {
        const prad_texts *own = &study->headline.notes;
        if (prad_texts_find(own, job->notes.items[index]) == own->count) {
            PRAD_TRY(prad_texts_add(job->arena, &report->notes, job->notes.items[index]));
        }
    }
    prad_text yaml = {.arena = job->arena};
    prad_text html = {.arena = job->arena};
    PRAD_TRY(prad_recipe_format(study->recipe, &yaml));
    report->recipe_yaml = prad_text_get(&yaml);
    PRAD_TRY(prad_report_render(job->arena, report, &html));
    if (!report->is_external) {
        PRAD_TRY(prad_job_write(job, "recipe.yaml", &yaml));
    }
    PRAD_TRY(prad_findings_write_results(&findings));
    PRAD_TRY(prad_job_write(job, "report.html", &html));
    PRAD_TRY(prad_job_tell(job, PRAD_MESSAGE_RESULT, prad_report_sentence(job->arena, report)));
    const char *path = NULL;
    PRAD_TRY(prad_job_output_path(job, "report.html", &path));
    return PRAD_TELL(job, RESULT, "Report: %s", path);
}

/* The model keeps the settings of the images that it was offered, and no others. */
static prad_status keep_image_settings(const prad_study *study, prad_model *model) {
    const prad_feature_table *table = study->sample.table;
    const prad_texts *images = &study->report.images;
    prad_arena *arena = study->job->arena;
    model->extraction.fingerprints = table->fingerprints;
    model->extraction.disc_radius_mm = study->recipe->extraction.disc_radius_mm;
    if (table->extraction == NULL) {
        return PRAD_OK;
    }
    model->extraction.disc_radius_mm = table->extraction->disc_radius_mm;
    model->extraction.families = table->extraction->families;
    model->extraction.images.count = images->count;
    PRAD_NEW(arena, model->extraction.images.items, images->count);
    for (size_t index = 0; index < images->count; index++) {
        model->extraction.images.items[index] =
            *prad_extraction_image(table->extraction, images->items[index]);
    }
    return PRAD_OK;
}

/* A sum over the values that the predictor reads, so the order of rows does not matter. */
static prad_status digest_inputs(const prad_study *study, const char **digest) {
    const prad_dataset *dataset = &study->dataset;
    prad_name_index inputs;
    PRAD_TRY(prad_name_index_create(study->job->arena, prad_predictor_inputs(study->predictor),
                                    &inputs));
    uint64_t sum = 0;
    for (size_t feature = 0; feature < dataset->features; feature++) {
        const size_t input = prad_name_index_find(&inputs, dataset->feature_names[feature]);
        for (size_t row = 0; input < inputs.names.count && row < dataset->rows; row++) {
            const double value = dataset->values[feature * dataset->rows + row];
            const double placed[] = {value, (double)input};
            sum += isnan(value) ? 0 : prad_digest(placed, sizeof placed);
        }
    }
    PRAD_ASSIGN_OR_RETURN(*digest, prad_arena_format(study->job->arena, "%016" PRIx64, sum));
    return PRAD_OK;
}

static prad_status write_model_and_scores(const prad_study *study) {
    const prad_sample *sample = &study->sample;
    const size_t rows = sample->table->cohort->table.row_count;
    prad_model_part part = {.name = "", .predictor = study->predictor};
    prad_model model = {.recipe = *study->recipe, .parts = {1, &part}};
    /* New labels may be of one class, so the model remembers which value is positive. */
    model.recipe.task.positive = sample->classes->positive_values;
    PRAD_TRY(keep_image_settings(study, &model));
    PRAD_TRY(digest_inputs(study, &model.training_digest));
    PRAD_TRY(prad_model_write(study->job, &model));
    double *scores = NULL;
    PRAD_NEW(study->job->arena, scores, rows);
    for (size_t row = 0; row < rows; row++) {
        scores[row] = NAN;
    }
    for (size_t index = 0; index < sample->labels.rows; index++) {
        scores[sample->rows[index]] = study->headline.scores[index];
    }
    return prad_write_predictions(study->job, sample->table, sample->classes, scores, false);
}

prad_status prad_study_train(prad_job *job, const prad_recipe *recipe,
                             const prad_feature_table *table, const prad_classes *classes,
                             const prad_texts *images) {
    prad_study study = {.job = job, .recipe = recipe};
    prad_design design;
    PRAD_TRY(refuse_absent_images(job, table, images));
    PRAD_TRY(start_study(&study, table, classes, images));
    PRAD_TRY(prad_study_screen_features(&study));
    PRAD_TRY(prad_study_validate(&study));
    PRAD_TRY(prad_recipe_design(job, recipe, NULL, &design));
    PRAD_TRY(prad_predictor_fit(job->arena, &job->runtime, &design, &study.dataset,
                                &study.predictor, job->error));
    if (prad_predictor_inputs(study.predictor)->count == 0) {
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "No feature earned a weight in the final model, so it gives "
                           "every lesion the same score"));
    }
    PRAD_TRY(prad_study_survey_images(&study));
    PRAD_TRY(write_model_and_scores(&study));
    return write_report(&study);
}

static prad_status name_external_protocol(prad_study *study, const prad_model *model) {
    const char *digest = NULL;
    PRAD_TRY(digest_inputs(study, &digest));
    study->headline.protocol = "external";
    if (study->dataset.features == 0 || strcmp(digest, model->training_digest) != 0) {
        return PRAD_OK;
    }
    study->headline.protocol = "in-sample";
    study->headline.method_name = "the model's own training rows";
    return prad_texts_add(
        study->job->arena, &study->report.leaks,
        "These are the rows that the model was trained on, so this is no validation.");
}

prad_status prad_study_external(prad_job *job, const prad_model *model,
                                const prad_feature_table *table, const prad_classes *classes,
                                const double *scores) {
    /* The published protocol's shortcuts concern training, and none applies to new rows. */
    prad_recipe recipe = model->recipe;
    recipe.protocol = PRAD_PROTOCOL_LEAK_FREE;
    prad_study study = {
        .job = job, .recipe = &model->recipe, .predictor = model->parts.items[0].predictor};
    prad_design design;
    PRAD_TRY(start_study(&study, table, classes, NULL));
    PRAD_TRY(prad_recipe_design(job, &recipe, NULL, &design));
    double *ordered = NULL;
    PRAD_NEW(job->arena, ordered, study.dataset.rows);
    for (size_t index = 0; index < study.dataset.rows; index++) {
        ordered[index] = scores[study.sample.rows[index]];
    }
    const prad_status status = prad_validate_external(
        job->arena, &job->runtime, &design, &study.dataset, ordered, &study.headline, job->error);
    if (status == PRAD_ERROR_INPUT) {
        return PRAD_TELL(job, NOTE, "The scores were not validated: %s", job->error->message);
    }
    PRAD_TRY(status);
    study.headline.name = recipe.name;
    study.report.is_external = true;
    PRAD_TRY(name_external_protocol(&study, model));
    return write_report(&study);
}
