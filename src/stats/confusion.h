/* The rates that follow from counts of right and wrong calls. */
#ifndef PRAD_STATS_CONFUSION_H
#define PRAD_STATS_CONFUSION_H

#include "data/result.h"

/* Each is NaN if it would divide by 0. */
typedef struct prad_rates {
    double accuracy;
    double sensitivity;
    double specificity;
    double informedness;
    double positive_predictive_value;
    double negative_predictive_value;
} prad_rates;

prad_rates prad_rates_of(const prad_confusion *counts);

#endif
