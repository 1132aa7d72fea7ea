/* Turning held-out scores into log odds, by logistic regression on the score and the site.
 *
 * The calibrated score is intercept + slope * score + the site's shift. The shift gives every site
 * the same mean score, so that the score and a call at the threshold hardly tell sites apart.
 * What a site's prevalence says comes in only with its intercept, which the probability adds. */
#ifndef PRAD_LEARN_CALIBRATION_H
#define PRAD_LEARN_CALIBRATION_H

#include "data/setting.h"
#include "learn/sites.h"

typedef struct prad_learned_calibration {
    double slope; /* Above 0, so that calibration never reverses an order. */
    double intercept;
    double threshold;
    prad_texts sites;
    prad_numbers site_shifts;
    prad_numbers site_intercepts;
} prad_learned_calibration;

extern const prad_component prad_calibration_layout;

/* Fits many lists of scores for one training set. */
typedef struct prad_calibrator prad_calibrator;

prad_status prad_calibrator_new(prad_arena *arena, const prad_training *training,
                                prad_calibrator **calibrator);

typedef struct prad_evidence {
    double log_likelihood; /* Of the labels, once the scores are calibrated. */
    double spread;         /* The scores' standard deviation within sites; 0 if they do not vary. */
} prad_evidence;

/* Scores are finite, one for each training row. */
prad_evidence prad_calibrator_fit(prad_calibrator *calibrator, const double *scores);

/* The last fit, for scores whose spread is about 1 unless the learner learned next to nothing. Its
 * threshold finds the share `sensitivity` of the positive rows or, for 0, is where the probability
 * equals the prevalence. It points into the calibrator. */
prad_learned_calibration prad_calibrator_finish(prad_calibrator *calibrator, double sensitivity);

/* `site` may be NULL. An unseen one has no shift. */
double prad_calibrated_score(const prad_learned_calibration *calibration, double score,
                             const char *site);

/* NaN for an unseen site. */
double prad_calibration_site_intercept(const prad_learned_calibration *calibration,
                                       const char *site);

#endif
