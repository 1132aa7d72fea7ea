/* A pipeline fitted on all rows, cut down to the features that it uses. */
#ifndef PRAD_LEARN_PREDICTOR_H
#define PRAD_LEARN_PREDICTOR_H

#include "learn/pipeline.h"
#include "learn/validate.h"

typedef struct prad_predictor prad_predictor;

/* The predictor points into the design's steps and the dataset's names. */
prad_status prad_predictor_fit(prad_arena *arena, const prad_runtime *runtime,
                               const prad_design *design, const prad_dataset *dataset,
                               const prad_predictor **predictor, prad_error *error);

/* Wraps a pipeline of those steps that was fitted and cut down elsewhere. */
prad_status prad_predictor_of(prad_arena *arena, const prad_instances *steps,
                              const prad_pipeline *cut_down, const char *const *feature_names,
                              const prad_predictor **predictor);

const prad_pipeline *prad_predictor_pipeline(const prad_predictor *predictor);

/* The features that it needs, in the dataset's order. There may be none. */
const prad_texts *prad_predictor_inputs(const prad_predictor *predictor);

/* The weight of each input in a linear learner, on the scale that the learner sees; else NULL. */
const double *prad_predictor_weights(const prad_predictor *predictor);

/* A sentence for each step, saying what it does and what it learned. For a loaded predictor too. */
prad_status prad_predictor_describe(prad_arena *arena, const prad_predictor *predictor,
                                    prad_texts *sentences);

/* `values` is at [input * rows + row], NaN where missing. A row's score depends on that row alone,
 * and is NaN if no step fills a missing value.
 */
prad_status prad_predictor_apply(const prad_runtime *runtime, const prad_predictor *predictor,
                                 const double *values, size_t rows, double *scores);

/* The same, and each row's margin: how clearly it is positive, above 0, or negative. Margins are
 * NaN for a learner without a threshold. */
prad_status prad_predictor_margins(const prad_runtime *runtime, const prad_predictor *predictor,
                                   const double *values, size_t rows, double *scores,
                                   double *margins);

typedef struct prad_new_rows {
    size_t count;
    const double *values;     /* At [input * count + row], NaN where missing. */
    const char *const *sites; /* The name of each row's site. It, or any of them, may be NULL. */
} prad_new_rows;

/* The caller's lists, of which all but `scores` may be NULL. */
typedef struct prad_predictions {
    double *scores;
    double *margins;
    double *probabilities; /* NaN if the learner gives none. */
    /* At [input * count + row]: what the value adds to the row's score, against a typical training
     * row. NaN if the learner cannot tell. */
    double *contributions;
} prad_predictions;

/* All of that for rows whose sites are known. The functions above take every site as unseen. */
prad_status prad_predictor_predict(const prad_runtime *runtime, const prad_predictor *predictor,
                                   const prad_new_rows *rows, const prad_predictions *predictions);

/* False if the predictor tells sites apart and has not seen this one, which may be NULL. Its rows
 * are then not harmonised, and their probabilities are not calibrated. */
bool prad_predictor_knows_site(const prad_predictor *predictor, const char *site);

/* Round numbers just outside an input's training values. They are infinite in an older model. */
typedef struct prad_input_range {
    double low;
    double high;
} prad_input_range;

prad_input_range prad_predictor_range(const prad_predictor *predictor, size_t input);

/* A score above this calls a row positive. NaN if the learner has no threshold. */
double prad_predictor_threshold(const prad_predictor *predictor);

/* The chance that a row with this score is positive. NaN if the learner is not calibrated. */
double prad_predictor_probability(const prad_predictor *predictor, double score);

/* Whether its margins are meant as log odds, even if it is not calibrated. */
bool prad_predictor_has_log_odds(const prad_predictor *predictor);

/* A linear learner's score as intercept + the sum of weight * value, with the inputs in their own
 * units. `*weights` is NULL for any other learner. */
prad_status prad_predictor_equation(prad_arena *arena, const prad_predictor *predictor,
                                    double *intercept, const double **weights);

/* A map that holds no identifier, and training values only for nearest neighbours. NULL if memory
 * runs out. */
prad_value *prad_predictor_save(prad_arena *arena, const prad_predictor *predictor);

/* Checks all that it reads, since a model file may have been edited. */
prad_status prad_predictor_load(prad_arena *arena, const prad_value *saved,
                                const prad_predictor **predictor, prad_error *error);

#endif
