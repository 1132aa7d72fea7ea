/* What a step of a pipeline provides. A new step is one file that defines a prad_step, and a row in
 * learn/steps/registry.c. Up to the learner, a step drops columns or changes each on its own, so a
 * fitted pipeline can be cut down to the features that its learner uses. It may also change the
 * rows that later steps learn from; rows that are scored are never changed so. */
#ifndef PRAD_LEARN_STEP_H
#define PRAD_LEARN_STEP_H

#include "base/parallel.h"
#include "data/setting.h"
#include "learn/training.h"

#include <stdint.h>

/* A feature whose spread is below this share of its size varies by rounding alone. */
#define PRAD_ROUNDING_SHARE 1e-13

/* What a fit may depend on besides its settings and its training rows. */
typedef struct prad_fit_context {
    const prad_runtime *runtime;
    uint64_t seed;
    bool grouped; /* Inner splits must keep a patient's rows together. */
    /* The model will see no rows but the dataset's, so it may skip what only others would need. */
    bool is_fold;
    bool by_patient;  /* Only the highest score of each patient will count. */
    bool scores_only; /* Nor will it be asked for a probability. */
    /* The pipeline's learner. prad_pipeline_fit sets it if it is NULL. */
    const prad_instance *learner;
    /* How many fits like this one the whole job makes, so that a step can refuse what would never
     * end. 0 if that has been settled. */
    size_t fits;
    /* From the step's `prepare`, or NULL. With it come the rows that were held out since. */
    const void *prepared;
    const size_t *held;
    size_t held_count;
    /* Of each training row, a score from a similar fit, for a learner to start from. It changes the
     * path, never the optimum. May be NULL. */
    const double *guess;
} prad_fit_context;

/* How inner folds chose the value of a setting. */
typedef struct prad_choice {
    const char *setting; /* NULL if nothing was tuned. */
    prad_numbers values;
    size_t chosen;
    size_t folds_asked;
    size_t folds_used; /* 0 if a class was too small to split. */
} prad_choice;

typedef struct prad_fitted_step {
    const struct prad_step *step;
    const void *settings;
    void *learned;
    /* The columns that it passes on or, for a learner, uses; rising. NULL for all. */
    const size_t *kept;
    size_t kept_count;
    prad_choice choice;
    /* How the data forced it from its usual course, as a clause that is a constant; or NULL. */
    const char *departure;
} prad_fitted_step;

/* Rows on their way to a score. */
typedef struct prad_batch {
    prad_isa isa;
    size_t rows;
    double *values; /* At [column * rows + row]. */
    double *scores;
    double *margins;          /* NULL unless they are wanted. See `has_margins`. */
    const char *const *sites; /* The name of each row's site. It, or any of them, may be NULL. */
} prad_batch;

static inline const char *prad_batch_site(const prad_batch *batch, size_t row) {
    return batch->sites != NULL ? batch->sites[row] : NULL;
}

typedef struct prad_step {
    prad_component component;
    prad_component learned; /* Describes what `fit` learns, for saving and loading. */
    /* So many of the first fields of `learned` are lists with a number per column, and are cut down
     * with the pipeline. A fold may leave one empty. */
    size_t column_lists;
    /* Optional: how many numbers each column has in those lists, side by side, if not one. */
    size_t (*numbers_per_column)(const void *learned);
    bool is_learner;
    bool bends_columns; /* It does more than shift and stretch a column alike for all rows. */
    bool fills_gaps;
    bool refuses_gaps;  /* It must come after a step that fills them. */
    bool takes_weights; /* It heeds the rows' weights. */
    /* `apply` sets a batch's margins: how clearly each row is positive, above 0, or negative. For
     * other learners the margin is the score less the threshold. */
    bool has_margins;
    /* Its margins claim to be log odds, which the report tests, though nothing calibrated them. */
    bool has_log_odds;
    size_t fewest_features; /* That a learner can make sense of. */
    /* Optional, for a learner: a fast way through a search of subsets. */
    const struct prad_subset_screen *screen;

    /* Optional: work on the whole dataset that makes each fold's fit cheaper but no different. It
     * is called for the first step after the split. */
    prad_status (*prepare)(prad_arena *arena, const prad_runtime *runtime, const void *settings,
                           const prad_training *whole, const void **prepared);
    /* Fills fitted->learned, which starts zeroed, and changes `training` for the next step. */
    prad_status (*fit)(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error);
    /* Optional: completes what was loaded, and refuses what it cannot make sense of. */
    prad_status (*restore)(prad_arena *arena, void *learned, prad_error *error);
    /* Changes the values or, for a learner, sets the scores. NULL if it only drops columns. */
    void (*apply)(const void *learned, const prad_batch *batch);
    /* One sentence on what it does and what it learned. NULL if memory runs out. */
    const char *(*describe)(prad_arena *arena, const void *settings, const void *learned);
    /* For a linear learner: the weight of each column. */
    const double *(*weights)(const void *learned);
    /* Optional, for a learner: a score above this calls a row positive. */
    double (*threshold)(const void *learned);
    /* Optional, for a calibrated learner: the chance that a row with this score is positive. */
    double (*probability)(const void *learned, double score);
    /* Optional, for any step: what a site adds to the score before that. NaN for a site that it has
     * not seen. */
    double (*site_intercept)(const void *learned, const char *site);
    /* Optional, for a learner that is not linear: sets what each value adds to its row's score, in
     * the layout of the values. */
    void (*explain)(const void *learned, const prad_batch *batch, double *contributions);
    /* For a step that learns about all columns together: their number, which loading checks. */
    size_t (*width)(const void *learned);
    /* Optional, for a learner: roughly how long a fit takes, to judge the size of a search by. */
    double (*seconds)(const void *settings, size_t rows, size_t columns);
} prad_step;

/* For the settings `fewest` and `most`. */
static inline prad_status prad_check_size_range(int fewest, int most, prad_error *error) {
    return fewest <= most
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_USAGE,
                           "fewest is %d, but most is only %d. Lower fewest, or raise most", fewest,
                           most);
}

static inline const prad_step *prad_step_of(const prad_instance *instance) {
    return (const prad_step *)instance->component;
}

#endif
