/* Replaces missing values with the training median. */
#include "learn/step.h"
#include "num/order.h"
#include "num/present.h"

#include <math.h>

typedef struct impute_learned {
    prad_numbers medians;
} impute_learned;

typedef struct imputing {
    const prad_training *training;
    bool every_column; /* New rows may lack a feature that no row of the dataset lacks. */
    double *medians;
    double *present;
} imputing;

static void fill(double *values, size_t rows, double median) {
    for (size_t row = 0; row < rows; row++) {
        values[row] = isnan(values[row]) ? median : values[row];
    }
}

static double median_of(double *values, size_t count) {
    /* Halved, so that the gap between the middle two cannot overflow. */
    for (size_t index = 0; index < count; index++) {
        values[index] *= 0.5;
    }
    return count > 0 ? 2 * prad_quantile(values, count, 0.5) : 0;
}

static void impute_column(void *state, size_t column, double *values, size_t rows) {
    const imputing *job = state;
    if (job->every_column || job->training->has_gaps[job->training->feature[column]]) {
        job->medians[column] =
            median_of(job->present, prad_keep_present(values, rows, job->present));
        fill(values, rows, job->medians[column]);
    }
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    (void)error;
    if (context->is_fold && training->has_gaps == NULL) {
        return PRAD_OK;
    }
    imputing job = {.training = training, .every_column = !context->is_fold};
    PRAD_NEW(arena, job.medians, training->columns);
    PRAD_NEW(arena, job.present, training->rows);
    ((impute_learned *)fitted->learned)->medians = (prad_numbers){training->columns, job.medians};
    PRAD_TRY(prad_training_rewrite(training, impute_column, &job));
    training->has_gaps = NULL;
    return PRAD_OK;
}

static void apply(const void *learned, const prad_batch *batch) {
    const prad_numbers *medians = &((const impute_learned *)learned)->medians;
    for (size_t column = 0; column < medians->count; column++) {
        fill(batch->values + column * batch->rows, batch->rows, medians->items[column]);
    }
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    (void)arena;
    (void)settings;
    (void)learned;
    return "A missing value is replaced with the feature's median over the training rows.";
}

static const prad_setting learned_table[] = {
    {PRAD_FIELD(impute_learned, medians, NUMBERS)},
    {0},
};

const prad_step prad_impute_step = {
    .component = {.name = "impute", .help = "Replaces missing values with the training median."},
    .learned = {.name = "impute", .settings = learned_table, .size = sizeof(impute_learned)},
    .column_lists = 1,
    .fills_gaps = true,
    .takes_weights = true, /* A typical value need not be that of the whole. */
    .fit = fit,
    .apply = apply,
    .describe = describe,
};
