#include "learn/importance.h"

#include "num/moments.h"
#include "stats/correlation.h"

#include <string.h>

static prad_status rows_of(prad_arena *arena, const prad_pipeline *pipeline,
                           const prad_dataset *dataset, prad_new_rows *rows) {
    const size_t count = dataset->rows;
    double *values = NULL;
    const char **sites = NULL;
    PRAD_NEW_UNSET(arena, values, count * pipeline->input_count);
    PRAD_NEW(arena, sites, count);
    for (size_t input = 0; input < pipeline->input_count; input++) {
        memcpy(values + input * count, dataset->values + pipeline->inputs[input] * count,
               count * sizeof *values);
    }
    for (size_t row = 0; dataset->site_names != NULL && row < count; row++) {
        sites[row] = dataset->site_names[dataset->site[row]];
    }
    *rows = (prad_new_rows){count, values, sites};
    return PRAD_OK;
}

prad_status prad_predictor_importances(prad_arena *arena, const prad_runtime *runtime,
                                       const prad_predictor *predictor, const prad_dataset *dataset,
                                       const double **importances) {
    const prad_pipeline *pipeline = prad_predictor_pipeline(predictor);
    *importances = prad_predictor_weights(predictor);
    if (pipeline->steps[pipeline->count - 1].step->explain == NULL || pipeline->inputs == NULL) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    prad_new_rows rows;
    prad_predictions found = {0};
    double *spreads = NULL;
    PRAD_TRY(
        rows_of(&scratch, pipeline, dataset->lesions != NULL ? dataset->lesions : dataset, &rows));
    PRAD_NEW_UNSET(&scratch, found.scores, rows.count);
    PRAD_NEW_UNSET(&scratch, found.contributions, rows.count * pipeline->input_count);
    PRAD_NEW_UNSET(arena, spreads, pipeline->input_count);
    PRAD_TRY(prad_predictor_predict(runtime, predictor, &rows, &found));
    for (size_t input = 0; input < pipeline->input_count; input++) {
        const double *own = found.contributions + input * rows.count;
        double trend = 0;
        PRAD_TRY(prad_spearman(rows.values + input * rows.count, own, rows.count, &trend));
        spreads[input] = (trend < 0 ? -1 : 1) * prad_moments_of(own, rows.count).deviation;
    }
    *importances = spreads;
    return PRAD_OK;
}
