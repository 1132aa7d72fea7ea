#include "learn/odds_scale.h"

#include "learn/logistic/ridge.h"
#include "learn/weighted.h"
#include "num/odds.h"

#include <math.h>

static double eased(const prad_odds_scale *scale, double score) {
    return score > scale->knee ? score - scale->easing * (score - scale->knee) : score;
}

double prad_odds_probability(const prad_odds_scale *scale, double score) {
    return prad_probability_of(scale->slope * eased(scale, score) + scale->offset);
}

/* The median score of the cancer voxels. */
static prad_status find_knee(const prad_training *rows, const double *scores, double *knee) {
    PRAD_SCRATCH(scratch);
    double *of_cancer = NULL;
    PRAD_NEW_UNSET(&scratch, of_cancer, rows->rows);
    for (size_t row = 0; row < rows->rows; row++) {
        of_cancer[row] = rows->positive[row] ? scores[row] : NAN;
    }
    return prad_weighted_quantiles(
        &(prad_weighted_rows){rows->rows, of_cancer, rows->weight, rows->positive}, &(double){0.5},
        1, knee);
}

/* Platt's scaling with a knee. Some benign tissue looks like the clearest cancer, so a straight
 * line overstates the highest probabilities. It never levels off, which would lose their order. */
static prad_status calibrate(const prad_runtime *runtime, prad_training rows, const double *scores,
                             prad_odds_scale *scale) {
    const double ridge = 1e-6; /* Keeps the slope finite if the classes do not overlap. */
    const double most_easing = 0.9;
    const prad_fit_context context = {.runtime = runtime};
    PRAD_SCRATCH(scratch);
    double *columns = NULL;
    double slopes[2];
    PRAD_NEW_UNSET(&scratch, columns, 2 * rows.rows);
    PRAD_TRY(find_knee(&rows, scores, &scale->knee));
    for (size_t row = 0; row < rows.rows; row++) {
        columns[row] = scores[row];
        columns[rows.rows + row] = scores[row] > scale->knee ? scale->knee - scores[row] : 0;
    }
    prad_training_use_values(&rows, columns);
    rows.columns = 2;
    PRAD_TRY(prad_logistic_ridge_fit(&context, &rows, ridge, slopes, &scale->offset));
    scale->easing = slopes[0] > 0 ? fmin(most_easing, fmax(0, slopes[1] / slopes[0])) : 0;
    for (size_t row = 0; row < rows.rows; row++) {
        columns[row] = eased(scale, scores[row]);
    }
    rows.columns = 1;
    PRAD_TRY(prad_logistic_ridge_fit(&context, &rows, ridge, &scale->slope, &scale->offset));
    if (scale->slope < 0) {
        *scale = (prad_odds_scale){.offset = scale->prior, .prior = scale->prior};
    }
    return PRAD_OK;
}

prad_status prad_odds_scale_fit(const prad_runtime *runtime, const prad_training *rows,
                                const double *cases, const double *scores, prad_odds_scale *scale) {
    double totals[2] = {0};
    for (size_t row = 0; row < rows->rows; row++) {
        totals[rows->positive[row]] += prad_weight_at(cases != NULL ? cases : rows->weight, row);
    }
    *scale = (prad_odds_scale){.slope = 1, .prior = log(totals[true] / totals[false])};
    const prad_training counted = {.rows = rows->rows, .positive = rows->positive, .weight = cases};
    return cases != NULL ? calibrate(runtime, counted, scores, scale) : PRAD_OK;
}
