/* The columns that an L2 fit works on: the features and the intercept's ones or, where those
 * outnumber the rows, Cholesky's factor of the rows' dot products. The L2 penalty does not change
 * under rotation, so both give the same scores. */
#ifndef PRAD_LEARN_LOGISTIC_DESIGN_H
#define PRAD_LEARN_LOGISTIC_DESIGN_H

#include "learn/logistic/batch.h"

typedef struct prad_logistic_design {
    const prad_logistic_batch *batch;
    prad_matrix columns;
    double norm; /* The root of the sum of all their squares. */
    bool rotated;
    /* The rest serves rotated columns only. */
    prad_matrix products; /* Of each row with each. */
    prad_matrix to_rows;  /* Turns the columns' weights into multiples of the rows. */
    prad_matrix multiples;
} prad_logistic_design;

prad_status prad_logistic_design_new(prad_arena *arena, const prad_logistic_batch *batch,
                                     prad_logistic_design *design);

/* Sets each line of `sums` to the sum of the sources, weighted by the same line of `weights`. */
void prad_logistic_weigh(const prad_logistic_batch *batch, const prad_matrix *sources,
                         const prad_matrix *weights, const prad_matrix *sums);

/* Sets the batch's scores from a line of weights per fit. Equal rows get equal scores. */
void prad_logistic_design_score(const prad_logistic_design *design, const prad_matrix *weights);

/* Turns the first line of weights into those of the features. */
void prad_logistic_design_weights(const prad_logistic_design *design, const prad_matrix *weights,
                                  double *by_feature, double *intercept);

#endif
