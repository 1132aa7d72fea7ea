/* The linear support vector machine: it minimises |w|²/2 + C * the sum of max(0, 1 - y(w·x + b)),
 * with a free intercept b. Mehrotra's interior-point method takes about a dozen steps whatever C
 * is, each in time proportional to the rows. */
#ifndef PRAD_LEARN_SVM_H
#define PRAD_LEARN_SVM_H

#include "base/cpu.h"
#include "learn/training.h"

typedef struct prad_svm prad_svm;

/* Refuses columns that are too many or too large. `place` starts the message. */
prad_status prad_svm_check(const prad_training *training, const char *place, prad_error *error);

/* The training set has both classes and no gaps. */
prad_status prad_svm_start(prad_arena *arena, prad_isa isa, const prad_training *training,
                           prad_svm **svm);

/* Sets a weight for each column, and returns the intercept. If a range of intercepts is as good, it
 * is the middle one. */
double prad_svm_solve(prad_svm *svm, double cost, double *weights);

#endif
