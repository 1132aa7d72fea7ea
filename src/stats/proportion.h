/* Shares with their 95% intervals. */
#ifndef PRAD_STATS_PROPORTION_H
#define PRAD_STATS_PROPORTION_H

#include "data/dataset.h"

typedef struct prad_proportion {
    double value;
    double low;
    double high;
} prad_proportion;

prad_proportion prad_wilson(double share, double count);

/* The mean of `outcomes`, which lie in [0, 1] and are NaN for rows that do not count. Its interval
 * is Wilson's, for fewer rows by as much as those of a patient go together. NaN for no rows. */
prad_proportion prad_proportion_by_patient(const prad_dataset *dataset, const double *outcomes);

#endif
