/* The scores of a linear learner. */
#ifndef PRAD_LEARN_LINEAR_H
#define PRAD_LEARN_LINEAR_H

#include "learn/step.h"

/* Values and weights are held to this size, so that no score overflows. */
#define PRAD_LINEAR_LARGEST 1e100
/* The same, for a row of a table of settings. */
#define PRAD_LINEAR_LIMITS .minimum = -PRAD_LINEAR_LARGEST, .maximum = PRAD_LINEAR_LARGEST

void prad_linear_scores(const prad_numbers *weights, double intercept, const prad_batch *batch);

/* Refuses values that are too large to learn weights for. `learner` is the step's name. */
prad_status prad_linear_check_size(const prad_training *training, const char *learner,
                                   prad_error *error);

#endif
