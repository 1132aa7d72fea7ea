#include "learn/calls.h"

#include <math.h>

prad_status prad_calls_of(prad_arena *arena, const prad_pipeline *pipeline, const prad_batch *batch,
                          const prad_training *held, prad_fold_calls *calls) {
    const double threshold = prad_pipeline_threshold(pipeline);
    if (isnan(threshold)) {
        return PRAD_OK;
    }
    PRAD_NEW_UNSET(arena, calls->items, batch->rows);
    calls->count = batch->rows;
    for (size_t index = 0; index < batch->rows; index++) {
        calls->items[index] =
            (prad_call){.row = held->stored_row[index],
                        .is_positive = batch->scores[index] > threshold,
                        .margin = batch->margins[index],
                        .probability = prad_pipeline_probability(
                            pipeline, batch->scores[index], prad_training_site_name(held, index))};
    }
    return PRAD_OK;
}

void prad_confusion_add(prad_confusion *confusion, bool positive, double share) {
    *(positive ? &confusion->true_positives : &confusion->false_positives) += share;
    *(positive ? &confusion->false_negatives : &confusion->true_negatives) += 1 - share;
}

prad_status prad_calls_pool(prad_arena *arena, const prad_dataset *dataset,
                            const prad_fold_calls *folds, size_t count, prad_calls *pooled) {
    if (folds[0].count == 0) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    double *models = NULL;
    PRAD_NEW(&scratch, models, dataset->rows);
    PRAD_NEW(arena, pooled->positive_shares, dataset->rows);
    PRAD_NEW(arena, pooled->margins, dataset->rows);
    PRAD_NEW(arena, pooled->probabilities, dataset->rows);
    for (const prad_fold_calls *fold = folds; fold < folds + count; fold++) {
        for (size_t index = 0; index < fold->count; index++) {
            const prad_call *call = &fold->items[index];
            models[call->row]++;
            pooled->positive_shares[call->row] += call->is_positive;
            pooled->margins[call->row] += call->margin;
            pooled->probabilities[call->row] += call->probability;
        }
    }
    for (size_t row = 0; row < dataset->rows; row++) {
        const double divisor = models[row] > 0 ? models[row] : NAN;
        pooled->positive_shares[row] /= divisor;
        pooled->margins[row] /= divisor;
        pooled->probabilities[row] /= divisor;
        if (models[row] > 0) {
            prad_confusion_add(&pooled->confusion, dataset->positive[row],
                               pooled->positive_shares[row]);
        }
    }
    if (isnan(folds[0].items[0].probability)) {
        pooled->probabilities = NULL;
    }
    return PRAD_OK;
}

double prad_informedness(const prad_training *rows, const double *scores, double threshold) {
    size_t positives = 0;
    size_t called = 0;
    size_t found = 0;
    for (size_t row = 0; row < rows->rows; row++) {
        positives += rows->positive[row];
        called += scores[row] > threshold;
        found += rows->positive[row] & (scores[row] > threshold);
    }
    const size_t negatives = rows->rows - positives;
    return ((double)(found * negatives) - (double)((called - found) * positives)) /
           (double)(positives * negatives);
}
