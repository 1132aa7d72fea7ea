/* Scales each feature to run from 0 to 1. */
#include "learn/step.h"
#include "num/clamp.h"

#include <math.h>

typedef struct range_learned {
    prad_numbers minima;
    prad_numbers maxima;
} range_learned;

static void scale(const range_learned *ranges, size_t column, double *values, size_t rows) {
    /* Halves are exact, and the difference of two cannot overflow. */
    const double least = ranges->minima.items[column] / 2;
    const double most = ranges->maxima.items[column] / 2;
    const bool varies = most - least > PRAD_ROUNDING_SHARE * fabs(most);
    for (size_t row = 0; row < rows; row++) {
        const double above = values[row] / 2 - least;
        /* A new row may lie anywhere, and later steps need a finite value. */
        values[row] = isnan(above) ? above
                      : varies     ? prad_clamp(above / (most - least), -1e300, 1e300)
                                   : 0;
    }
}

static void scale_column(void *state, size_t column, double *values, size_t rows) {
    const range_learned *ranges = state;
    double least = NAN;
    double most = NAN;
    for (size_t row = 0; row < rows; row++) {
        least = fmin(least, values[row]);
        most = fmax(most, values[row]);
    }
    ranges->minima.items[column] = isnan(least) ? 0 : least;
    ranges->maxima.items[column] = isnan(most) ? 0 : most;
    scale(ranges, column, values, rows);
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    (void)context;
    (void)error;
    range_learned *ranges = fitted->learned;
    ranges->minima.count = ranges->maxima.count = training->columns;
    PRAD_NEW_UNSET(arena, ranges->minima.items, training->columns);
    PRAD_NEW_UNSET(arena, ranges->maxima.items, training->columns);
    training->largest = 1;
    return prad_training_rewrite(training, scale_column, ranges);
}

static void apply(const void *learned, const prad_batch *batch) {
    const range_learned *ranges = learned;
    for (size_t column = 0; column < ranges->minima.count; column++) {
        scale(ranges, column, batch->values + column * batch->rows, batch->rows);
    }
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    (void)arena;
    (void)settings;
    (void)learned;
    return "Each feature is scaled so that its training values run from 0 to 1; a constant feature "
           "becomes 0.";
}

static const prad_setting learned_table[] = {
    {PRAD_FIELD(range_learned, minima, NUMBERS)},
    {PRAD_FIELD(range_learned, maxima, NUMBERS)},
    {0},
};

const prad_step prad_min_max_step = {
    .component = {.name = "min_max", .help = "Scales each feature to run from 0 to 1."},
    .learned = {.name = "min_max", .settings = learned_table, .size = sizeof(range_learned)},
    .column_lists = 2,
    .fit = fit,
    .apply = apply,
    .describe = describe,
};
