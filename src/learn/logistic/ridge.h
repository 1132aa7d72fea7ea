/* Logistic regression for many weighted rows and few columns. It minimises the weighted mean of the
 * log-loss plus ridge/2 |w|², with a free intercept, by Newton's method. */
#ifndef PRAD_LEARN_LOGISTIC_RIDGE_H
#define PRAD_LEARN_LOGISTIC_RIDGE_H

#include "learn/step.h"

/* `ridge` is positive, and both classes have rows. The fit ends where a step would lower the
 * objective by less than 1e-17, so where it started leaves no trace above rounding. */
prad_status prad_logistic_ridge_fit(const prad_fit_context *context, const prad_training *training,
                                    double ridge, double *weights, double *intercept);

#endif
