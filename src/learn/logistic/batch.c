#include "learn/logistic/batch.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TRIALS = 100
};

/* A search ends where the slope has fallen to this share. */
static const double flat_enough = 0.1;

/* While no score moves farther than this, the curvature changes too little for a point just past
 * the least to be higher than the start. A longer move must end on the way down. */
static const double short_move = 4;

void prad_logistic_copy_column(const prad_logistic_batch *batch, size_t feature, double *column) {
    const prad_logistic_problem *problem = batch->problem;
    const size_t length = batch->scores.length;
    if (length > 0) {
        memset(column + length - PRAD_MOST_LANES, 0, PRAD_MOST_LANES * sizeof *column);
    }
    if (feature < problem->features) {
        memcpy(column, problem->values + feature * problem->rows, problem->rows * sizeof *column);
        return;
    }
    for (size_t row = 0; row < problem->rows; row++) {
        column[row] = 1;
    }
}

void prad_logistic_dot_features(const prad_logistic_batch *batch, const prad_matrix *lines,
                                size_t first, size_t count, double *products) {
    /* Features are not padded, but what follows one meets the lines' zeros. So all are read where
     * they lie, except the last few, which nothing follows. */
    const size_t rows = batch->problem->rows;
    const size_t left = batch->problem->features - first;
    prad_matrix features = {(double *)batch->problem->values + first * rows, count, rows, rows};
    while (features.count > 0 && (left - features.count + 1) * rows < lines->length) {
        features.count--;
    }
    batch->matrix->dots(lines, &features, products, count);
    for (size_t feature = features.count; feature < count; feature++) {
        for (size_t line = 0; line < lines->count; line++) {
            double sum = 0;
            for (size_t row = 0; row < rows; row++) {
                sum +=
                    prad_matrix_line(lines, line)[row] * prad_matrix_line(&features, feature)[row];
            }
            products[line * count + feature] = sum;
        }
    }
}

static prad_logistic_rows rows_of(const prad_logistic_batch *batch, size_t fit) {
    return (prad_logistic_rows){batch->costs.length, prad_matrix_line(&batch->costs, fit),
                                prad_matrix_line(&batch->scores, fit),
                                prad_matrix_line(&batch->slopes, fit),
                                prad_matrix_line(&batch->curvatures, fit)};
}

void prad_logistic_differentiate(const prad_logistic_batch *batch, size_t fit) {
    const prad_logistic_rows rows = rows_of(batch, fit);
    batch->loss->differentiate(&rows, rows.score, 0);
}

static prad_bend with_penalty(prad_bend loss, prad_bend penalty, double distance) {
    return (prad_bend){loss.slope + penalty.slope + distance * penalty.curvature,
                       loss.curvature + penalty.curvature};
}

/* The least is between `below`, where the slope is negative, and `above`, where it is not. */
typedef struct bracket {
    double below;
    double above;
} bracket;

static double split(bracket ends) {
    if (isinf(ends.above)) {
        return 2 * ends.below;
    }
    return ends.below > 0 ? sqrt(ends.below * ends.above) : ends.above / 8;
}

/* Newton's method on the slope, kept within a bracket. Slopes stay accurate near the optimum, where
 * differences of the objective do not. */
double prad_logistic_search(const prad_logistic_batch *batch, size_t fit, const double *move,
                            prad_bend penalty, double farthest) {
    const prad_logistic_rows rows = rows_of(batch, fit);
    prad_bend bend = with_penalty(batch->loss->bend(&rows, move), penalty, 0);
    if (!(bend.slope < 0)) {
        return 0;
    }
    const double flat = -flat_enough * bend.slope;
    const double reach = batch->matrix->largest(move, rows.length);
    bracket ends = {0, INFINITY};
    double distance = isfinite(farthest) ? farthest : -bend.slope / bend.curvature;
    for (int trial = 0; trial <= MOST_TRIALS; trial++) {
        const double before = fabs(bend.slope);
        batch->loss->differentiate(&rows, move, distance);
        bend = with_penalty(batch->loss->bend(&rows, move), penalty, distance);
        const double rise = distance * reach <= short_move ? flat : 0;
        if (trial == MOST_TRIALS ||
            (bend.slope <= rise && (bend.slope >= -flat || distance == farthest))) {
            break;
        }
        *(bend.slope < 0 ? &ends.below : &ends.above) = distance;
        const double newton = distance - (bend.slope - (rise - flat) / 2) / bend.curvature;
        const bool gains = trial == 0 || fabs(bend.slope) < before / 2;
        distance = gains && newton > ends.below && newton < ends.above ? newton : split(ends);
        distance = trial + 1 < MOST_TRIALS ? distance : ends.below;
    }
    batch->matrix->blend(rows.score, 1, move, distance, rows.length);
    return distance;
}

double prad_logistic_rescale(const prad_logistic_batch *batch, size_t fit, prad_bend penalty,
                             double *scratch) {
    const double *scores = prad_matrix_line(&batch->scores, fit);
    const double growth = prad_logistic_search(batch, fit, scores, penalty, INFINITY);
    if (growth > 0) {
        return 1 + growth;
    }
    for (size_t row = 0; row < batch->scores.length; row++) {
        scratch[row] = -scores[row];
    }
    penalty.slope = -penalty.slope;
    return 1 - prad_logistic_search(batch, fit, scratch, penalty, 1);
}
