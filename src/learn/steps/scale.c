/* Turns each feature into z-scores. */
#include "kernels/columns.h"
#include "learn/step.h"
#include "learn/weighted.h"
#include "num/present.h"

#include <float.h>
#include <math.h>

/* Below this, the reciprocal could overflow. */
static const double least_deviation = 1e-300;

typedef struct scale_learned {
    prad_numbers means;
    prad_numbers deviations; /* 0 for a constant feature. */
} scale_learned;

typedef struct scaling {
    const prad_columns_kernels *kernels;
    scale_learned *learned;
    const double *weight; /* Of each row, or NULL. */
    double cases;         /* What the rows stand for. */
    double *present;
    double *present_weight;
} scaling;

typedef struct spread {
    double mean;
    double deviation;
} spread;

/* One pass suffices: the first value is within sqrt(cases) deviations of the mean, so at most a
 * factor `cases` of precision cancels. */
static spread spread_of(const scaling *job, const double *values, size_t count) {
    const prad_shifted_sums sums = job->kernels->shifted_sums(values, job->weight, count);
    const double offset = sums.sum / job->cases;
    return (spread){values[0] + offset, sqrt(sums.squares / job->cases - offset * offset)};
}

/* The job for the rows whose value is present. */
static scaling without_missing(const scaling *job, const double *values, size_t rows) {
    scaling some = *job;
    some.weight = job->weight != NULL ? job->present_weight : NULL;
    some.cases = 0;
    for (size_t row = 0, count = 0; row < rows; row++) {
        if (!isnan(values[row])) {
            job->present_weight[count] = prad_weight_at(job->weight, row);
            some.cases += job->present_weight[count++];
        }
    }
    return some;
}

/* For a column with missing values, or whose squares overflow or vanish. */
static spread careful_spread_of(const scaling *job, const double *values, size_t rows) {
    const size_t count = prad_keep_present(values, rows, job->present);
    double largest = 0;
    for (size_t index = 0; index < count; index++) {
        largest = fmax(largest, fabs(job->present[index]));
    }
    if (largest < least_deviation) {
        return (spread){0};
    }
    const double unit = ldexp(1, ilogb(largest));
    for (size_t index = 0; index < count; index++) {
        job->present[index] /= unit;
    }
    const scaling some = without_missing(job, values, rows);
    const spread small = spread_of(&some, job->present, count);
    return (spread){small.mean * unit, fmin(small.deviation * unit, DBL_MAX)};
}

static void scale_column(void *state, size_t column, double *values, size_t rows) {
    const scaling *job = state;
    spread found = spread_of(job, values, rows);
    if (!(found.deviation > 1e-140 && found.deviation < 1e140)) {
        found = careful_spread_of(job, values, rows);
    }
    if (found.deviation <= PRAD_ROUNDING_SHARE * fabs(found.mean) ||
        found.deviation < least_deviation) {
        found.deviation = 0;
    }
    job->learned->means.items[column] = found.mean;
    job->learned->deviations.items[column] = found.deviation;
    job->kernels->standardise(values, rows, found.mean, found.deviation);
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    (void)error;
    scale_learned *learned = fitted->learned;
    scaling job = {.kernels = prad_columns_kernels_for(context->runtime->isa),
                   .learned = learned,
                   .weight = training->weight,
                   .cases = prad_total_weight(training->weight, training->rows)};
    PRAD_NEW_UNSET(arena, job.present_weight, training->rows);
    PRAD_NEW_UNSET(arena, job.present, training->rows);
    PRAD_NEW_UNSET(arena, learned->means.items, training->columns);
    PRAD_NEW_UNSET(arena, learned->deviations.items, training->columns);
    learned->means.count = learned->deviations.count = training->columns;
    training->largest = sqrt(job.cases);
    return prad_training_rewrite(training, scale_column, &job);
}

static void apply(const void *learned, const prad_batch *batch) {
    const scale_learned *scales = learned;
    const prad_columns_kernels *kernels = prad_columns_kernels_for(batch->isa);
    for (size_t column = 0; column < scales->means.count; column++) {
        kernels->standardise(batch->values + column * batch->rows, batch->rows,
                             scales->means.items[column], scales->deviations.items[column]);
    }
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    (void)arena;
    (void)settings;
    (void)learned;
    return "Each feature is turned into z-scores with the training mean and standard deviation; a "
           "constant feature becomes 0.";
}

static prad_status check_learned(const void *learned, prad_error *error) {
    const prad_numbers *deviations = &((const scale_learned *)learned)->deviations;
    for (size_t column = 0; column < deviations->count; column++) {
        if (deviations->items[column] != 0 && deviations->items[column] < least_deviation) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT, "%g cannot be a standard deviation",
                             deviations->items[column]);
        }
    }
    return PRAD_OK;
}

static const prad_setting learned_table[] = {
    {PRAD_FIELD(scale_learned, means, NUMBERS)},
    {PRAD_FIELD(scale_learned, deviations, NUMBERS)},
    {0},
};

const prad_step prad_scale_step = {
    .component = {.name = "scale", .help = "Turns each feature into z-scores."},
    .learned = {.name = "scale",
                .settings = learned_table,
                .size = sizeof(scale_learned),
                .check = check_learned},
    .column_lists = 2,
    .takes_weights = true,
    .fit = fit,
    .apply = apply,
    .describe = describe,
};
