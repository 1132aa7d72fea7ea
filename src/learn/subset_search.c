#include "learn/subset_search.h"

#include "learn/pipeline.h"

double prad_subset_search_count(const prad_subset_search *search) {
    double count = 0;
    for (size_t size = search->fewest; size <= search->most; size++) {
        count += prad_subset_count(search->training->columns, size);
    }
    return count;
}

prad_status prad_subset_try(const prad_fit_context *context, const prad_subset *subset,
                            prad_training training, prad_training tested, double *scores,
                            double *threshold, prad_error *error) {
    PRAD_SCRATCH(scratch);
    __attribute__((cleanup(prad_workspace_free))) prad_workspace workspace = {0};
    training.workspace = &workspace;
    PRAD_TRY(prad_training_keep(&scratch, &training, subset->items, subset->size));
    PRAD_TRY(prad_training_keep(&scratch, &tested, subset->items, subset->size));
    prad_instance learner = *context->learner;
    prad_pipeline pipeline;
    PRAD_TRY(prad_pipeline_fit(&scratch, context, &(prad_instances){1, &learner}, &training,
                               &pipeline, error));
    PRAD_TRY(prad_pipeline_cut_down(&scratch, subset->size, &pipeline));
    if (threshold != NULL) {
        *threshold = prad_pipeline_threshold(&pipeline);
    }
    return prad_pipeline_score(&pipeline, context->runtime->isa, &tested, scores, NULL);
}
