/* From the fitted studies to model.json. */
#include "workflow/analyses/analysis.h"

#include "base/digest.h"
#include "base/name_index.h"
#include "workflow/study/overlap.h"

#include <inttypes.h>
#include <math.h>

/* The model keeps the settings of the images that it was offered, and no others. */
static prad_status keep_image_settings(const prad_findings *findings, prad_model *model) {
    const prad_feature_table *table = findings->table;
    const prad_texts *images = &findings->report->images;
    prad_arena *arena = findings->job->arena;
    model->extraction =
        table->extraction != NULL ? *table->extraction : findings->recipe->extraction;
    model->extraction.fingerprints = table->fingerprints;
    if (table->extraction == NULL) {
        model->extraction.images.count = model->extraction.families.count = 0;
        return PRAD_OK;
    }
    model->extraction.images.count = images->count;
    PRAD_NEW(arena, model->extraction.images.items, images->count);
    for (size_t index = 0; index < images->count; index++) {
        model->extraction.images.items[index] =
            *prad_extraction_image(table->extraction, images->items[index]);
    }
    return PRAD_OK;
}

/* A sum over the values that the predictor reads, so the order of rows does not matter. */
static prad_status add_inputs(const prad_study *study, uint64_t *sum) {
    const prad_dataset *dataset = &study->dataset;
    prad_name_index inputs;
    PRAD_TRY(prad_name_index_create(study->job->arena, prad_predictor_inputs(study->predictor),
                                    &inputs));
    for (size_t feature = 0; feature < dataset->features; feature++) {
        const size_t input = prad_name_index_find(&inputs, dataset->feature_names[feature]);
        for (size_t row = 0; input < inputs.names.count && row < dataset->rows; row++) {
            const double value = dataset->values[feature * dataset->rows + row];
            const double placed[] = {value, (double)input};
            *sum += isnan(value) ? 0 : prad_digest(placed, sizeof placed);
        }
    }
    return PRAD_OK;
}

prad_status prad_findings_digest(const prad_findings *findings, const char **digest) {
    uint64_t sum = 0;
    for (size_t index = 0; index < findings->studies.count; index++) {
        PRAD_TRY(add_inputs(&findings->studies.items[index], &sum));
    }
    PRAD_ASSIGN_OR_RETURN(*digest, prad_arena_format(findings->job->arena, "%016" PRIx64, sum));
    return PRAD_OK;
}

prad_status prad_findings_write_model(const prad_findings *findings) {
    prad_arena *arena = findings->job->arena;
    prad_model model = {.recipe = *findings->recipe};
    /* New labels may be of one class, so the model remembers which value is positive. */
    model.recipe.task.positive = findings->verdicts.items[0].classes.positive_values;
    PRAD_NEW(arena, model.parts.items, findings->studies.count);
    for (size_t index = 0; index < findings->studies.count; index++) {
        const prad_study *study = &findings->studies.items[index];
        model.parts.items[model.parts.count++] = (prad_model_part){
            .name = study->name,
            .predictor = study->predictor,
            .details = *study->name != '\0' ? prad_settings_write(arena, &prad_scope_settings,
                                                                  &study->verdict->scope)
                                            : NULL};
    }
    PRAD_TRY(keep_image_settings(findings, &model));
    PRAD_TRY(prad_findings_digest(findings, &model.training_digest));
    PRAD_TRY(prad_arena_status(arena));
    PRAD_TRY(prad_model_write(findings->job, &model));
    return prad_overlap_record(findings, &model);
}
