/* Between probabilities and log odds. */
#ifndef PRAD_NUM_ODDS_H
#define PRAD_NUM_ODDS_H

#include <math.h>

static inline double prad_probability_of(double log_odds) {
    return 1 / (1 + exp(-log_odds));
}

static inline double prad_log_odds_of(double probability) {
    return log(probability / (1 - probability));
}

#endif
