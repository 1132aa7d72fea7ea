/* Makes each feature about symmetric and draws in its tails, so that a few extreme lesions cannot
 * steer a linear model or a site's mean. It learns from three quantiles. */
#include "kernels/unskew.h"
#include "learn/step.h"
#include "num/order.h"
#include "num/present.h"
#include "stats/distribution.h"

#include <float.h>
#include <math.h>

/* The 90th percentile of a standard normal value. */
static const double normal_decile = 1.2815515655446004;
static const double least_spread = 1e-300;
static const double sharpest_bend = 20;

typedef struct unskew_learned {
    prad_numbers centres;
    prad_numbers spreads;
    prad_numbers bends;
} unskew_learned;

typedef struct unskewing {
    const prad_unskew_kernels *kernels;
    unskew_learned *learned;
    double *present;
} unskewing;

/* For a feature that nearly always has one value. The values are halved. */
static double spread_of_others(const double *values, size_t count, double centre) {
    double spread = 0;
    for (size_t index = 0; index < count; index++) {
        spread = fmax(spread, fabs(values[index] - centre) / 2);
    }
    return spread;
}

/* If a shifted logarithm would make the deciles symmetric, the distance from the median to its pole
 * is below * above / (above - below). The bend is the spread over that distance. */
static prad_unskewing find_map(double *values, size_t count) {
    /* Halved, so that no difference overflows. */
    for (size_t index = 0; index < count; index++) {
        values[index] *= 0.5;
    }
    prad_sort(values, count);
    const double centre = prad_quantile_of_sorted(values, count, 0.5);
    const double below = centre - prad_quantile_of_sorted(values, count, 0.1);
    const double above = prad_quantile_of_sorted(values, count, 0.9) - centre;
    const double noise = fmax(PRAD_ROUNDING_SHARE * fabs(centre), least_spread);
    prad_unskewing map = {.centre = 2 * centre, .spread = (below + above) / normal_decile};
    if (!(map.spread > noise)) {
        const double spread = spread_of_others(values, count, centre);
        /* What varies by rounding alone must not be magnified. */
        map.spread = spread > noise ? spread : fmax(fabs(centre), 1);
    } else if (below > noise && above > noise) {
        /* In a normal sample, the logarithm of this ratio has a standard error of 2.5 / sqrt(n). */
        const double lean = log(above) - log(below);
        if (fabs(lean) > PRAD_NORMAL_95 * 2.5 / sqrt((double)count)) {
            map.spread = 2 * sqrt(below) * sqrt(above) / normal_decile;
            map.bend =
                fmax(-sharpest_bend, fmin(sharpest_bend, 2 * sinh(lean / 2) / normal_decile));
        }
    }
    map.spread = fmin(map.spread, DBL_MAX);
    return map;
}

static void unskew_column(void *state, size_t column, double *values, size_t rows) {
    const unskewing *job = state;
    const size_t count = prad_keep_present(values, rows, job->present);
    prad_unskewing map = count > 0 ? find_map(job->present, count) : (prad_unskewing){.spread = 1};
    job->learned->centres.items[column] = map.centre;
    job->learned->spreads.items[column] = map.spread;
    job->learned->bends.items[column] = map.bend;
    job->kernels->apply(&map, values, rows);
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    (void)error;
    unskew_learned *learned = fitted->learned;
    unskewing job = {.kernels = prad_unskew_kernels_for(context->runtime->isa), .learned = learned};
    PRAD_NEW_UNSET(arena, job.present, training->rows);
    PRAD_NEW_UNSET(arena, learned->centres.items, training->columns);
    PRAD_NEW_UNSET(arena, learned->spreads.items, training->columns);
    PRAD_NEW_UNSET(arena, learned->bends.items, training->columns);
    learned->centres.count = learned->spreads.count = learned->bends.count = training->columns;
    training->largest = 4;
    return prad_training_rewrite(training, unskew_column, &job);
}

static void apply(const void *learned, const prad_batch *batch) {
    const unskew_learned *maps = learned;
    for (size_t column = 0; column < maps->centres.count; column++) {
        const prad_unskewing map = {maps->centres.items[column], maps->spreads.items[column],
                                    maps->bends.items[column]};
        prad_unskew_kernels_for(batch->isa)
            ->apply(&map, batch->values + column * batch->rows, batch->rows);
    }
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    (void)arena;
    (void)settings;
    (void)learned;
    return "Each feature is made about symmetric and its tails are drawn in, by a rising function "
           "fitted to its training median and outer deciles.";
}

static const prad_setting learned_table[] = {
    {PRAD_FIELD(unskew_learned, centres, NUMBERS)},
    {PRAD_FIELD(unskew_learned, spreads, NUMBERS), .minimum = 1e-300, .maximum = DBL_MAX},
    {PRAD_FIELD(unskew_learned, bends, NUMBERS), .minimum = -20, .maximum = 20},
    {0},
};

const prad_step prad_unskew_step = {
    .component = {.name = "unskew",
                  .help = "Makes features about symmetric, and draws in their tails."},
    .learned = {.name = "unskew", .settings = learned_table, .size = sizeof(unskew_learned)},
    .column_lists = 3,
    .bends_columns = true,
    .fit = fit,
    .apply = apply,
    .describe = describe,
};
