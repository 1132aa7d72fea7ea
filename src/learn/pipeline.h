/* Fitting a list of steps, and scoring rows with the result. */
#ifndef PRAD_LEARN_PIPELINE_H
#define PRAD_LEARN_PIPELINE_H

#include "learn/step.h"

typedef struct prad_pipeline {
    size_t count;
    prad_fitted_step *steps;
    /* Once it is cut down: the columns of the training set that it reads, rising. */
    size_t input_count;
    const size_t *inputs;
} prad_pipeline;

/* Refuses a list that does not end with its one learner. */
prad_status prad_pipeline_check(const prad_instances *steps, prad_error *error);

/* Refuses a dataset that the steps cannot learn from. `whole` is all of it. */
prad_status prad_pipeline_check_data(const prad_instances *steps, const prad_dataset *dataset,
                                     const prad_training *whole, prad_error *error);

/* Refuses a training set with missing values. `place` starts the message. */
prad_status prad_check_filled(const prad_training *training, const char *place, prad_error *error);

/* Fits the steps in turn, each on what the one before left in `training`. */
prad_status prad_pipeline_fit(prad_arena *arena, const prad_fit_context *context,
                              const prad_instances *steps, prad_training *training,
                              prad_pipeline *pipeline, prad_error *error);

/* Drops what was learned about columns that the learner does not use, and lists the inputs.
 * `columns` were offered to the first step. */
prad_status prad_pipeline_cut_down(prad_arena *arena, size_t columns, prad_pipeline *pipeline);

/* One of the step's `column_lists`. */
prad_numbers *prad_column_list(const prad_fitted_step *fitted, size_t list);

size_t prad_numbers_per_column(const prad_fitted_step *fitted);

/* Scores a batch that has a column per input, and overwrites its values. */
void prad_pipeline_apply(const prad_pipeline *pipeline, const prad_batch *batch);

/* Scores the rows of a set that has the columns which the pipeline was fitted on. `margins` may be
 * NULL. */
prad_status prad_pipeline_score(const prad_pipeline *pipeline, prad_isa isa,
                                const prad_training *rows, double *scores, double *margins);

/* Each is NaN if the learner has none. */
double prad_pipeline_threshold(const prad_pipeline *pipeline);
/* `site` may be NULL. One that the learner has not seen counts as an average one. */
double prad_pipeline_probability(const prad_pipeline *pipeline, double score, const char *site);

/* NaN for a site that some step has not seen, and 0 if none pays heed to sites. */
double prad_pipeline_site_intercept(const prad_pipeline *pipeline, const char *site);

#endif
