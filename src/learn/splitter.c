#include "learn/splitter.h"

prad_status prad_comparisons_start(prad_arena *arena, size_t capacity,
                                   prad_comparisons *comparisons) {
    PRAD_TRY(prad_ranking_start(arena, capacity, &comparisons->within_site));
    return prad_ranking_start(arena, capacity, &comparisons->pooled);
}

prad_status prad_comparisons_add(prad_comparisons *comparisons, const prad_dataset *dataset,
                                 const size_t *rows, const double *scores, size_t count) {
    prad_scored_rows scored = {
        .count = count, .row = rows, .scores = scores, .positive = dataset->positive};
    PRAD_TRY(prad_ranking_add(&comparisons->pooled, &scored));
    scored.site = dataset->site;
    return prad_ranking_add(&comparisons->within_site, &scored);
}

prad_status prad_comparisons_of(prad_arena *arena, const prad_dataset *dataset,
                                const double *scores, prad_comparisons *comparisons) {
    PRAD_TRY(prad_comparisons_start(arena, dataset->rows, comparisons));
    return prad_comparisons_add(comparisons, dataset, NULL, scores, dataset->rows);
}

prad_status prad_estimate_by(const prad_trial *trial, prad_interval_method method,
                             const prad_ranking *ranking, const prad_dataset *dataset,
                             const prad_training_variation *training, prad_estimate *estimate) {
    if (method == PRAD_INTERVAL_LEDELL) {
        return prad_estimate_ledell(ranking, dataset, estimate);
    }
    if (method == PRAD_INTERVAL_DELONG) {
        return prad_estimate_delong(ranking, dataset, estimate);
    }
    const bool is_stratified = method == PRAD_INTERVAL_STRATIFIED;
    const prad_bootstrap bootstrap = {.draws = (size_t)trial->design->validation.draws,
                                      .seed = trial->design->seed,
                                      .training = is_stratified ? NULL : training,
                                      .is_stratified = is_stratified};
    return prad_estimate_bootstrap(trial->runtime, ranking, dataset, &bootstrap, estimate);
}
