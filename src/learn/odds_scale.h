/* Turning the scores of voxels into calibrated probabilities. */
#ifndef PRAD_LEARN_ODDS_SCALE_H
#define PRAD_LEARN_ODDS_SCALE_H

#include "base/parallel.h"
#include "learn/training.h"

/* From a predictor's score to the log odds of cancer, as learned on its own training rows. */
typedef struct prad_odds_scale {
    double slope; /* Never negative. */
    double offset;
    double knee; /* Above this score, the slope loses the share `easing` of itself. */
    double easing;
    double prior; /* The log odds of all those rows together. */
} prad_odds_scale;

double prad_odds_probability(const prad_odds_scale *scale, double score);

/* `cases` are the voxels that each row stands for. If it is NULL they are its weight, and the
 * scores are log odds already. Both classes have rows. */
prad_status prad_odds_scale_fit(const prad_runtime *runtime, const prad_training *rows,
                                const double *cases, const double *scores, prad_odds_scale *scale);

#endif
