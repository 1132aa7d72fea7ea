/* How well probabilities match what happened, and what acting on them would gain. */
#ifndef PRAD_STATS_CALIBRATION_H
#define PRAD_STATS_CALIBRATION_H

#include "base/arena.h"

/* At least one, and no probability is NaN. */
typedef struct prad_forecasts {
    size_t count;
    const double *probabilities;
    const bool *positive;
} prad_forecasts;

/* Cox's measures. Each is NaN if its regression has no finite solution. */
typedef struct prad_calibration {
    double intercept; /* What the log odds lack on average; 0 is right. */
    double slope;     /* Of the outcome on the log odds; below 1 they are too extreme. */
} prad_calibration;

prad_calibration prad_calibration_of(const prad_forecasts *forecasts);

double prad_brier_score(const prad_forecasts *forecasts);

/* The rightly called, less the wrongly called at the odds of the threshold. */
static inline double prad_benefit_of_acting(double positives, double negatives, double threshold) {
    return positives - negatives * threshold / (1 - threshold);
}

/* Vickers and Elkin's (2006), per row, of acting where the probability reaches `threshold`. */
double prad_net_benefit(const prad_forecasts *forecasts, double threshold);

enum {
    PRAD_MOST_CALIBRATION_GROUPS = 10
};

/* Groups of about equal size in rising order of probability. Equal probabilities stay together. */
typedef struct prad_calibration_curve {
    size_t count;
    double predicted[PRAD_MOST_CALIBRATION_GROUPS];
    double observed[PRAD_MOST_CALIBRATION_GROUPS];
    double low[PRAD_MOST_CALIBRATION_GROUPS]; /* Wilson's 95% interval of the observed share. */
    double high[PRAD_MOST_CALIBRATION_GROUPS];
} prad_calibration_curve;

prad_status prad_calibration_curve_of(const prad_forecasts *forecasts,
                                      prad_calibration_curve *curve);

#endif
