/* Regularised least squares: the weights w that minimise |y − Xw|² + λ|w|², where X begins with a
 * constant feature whose weight is the intercept. Predictions for held-out rows follow in closed
 * form, with no refitting (Pahikkala and others, 2008). */
#ifndef PRAD_LEARN_LEAST_SQUARES_H
#define PRAD_LEARN_LEAST_SQUARES_H

#include "base/arena.h"
#include "learn/training.h"
#include "num/symmetric.h"

/* It belongs to one thread, and can be loaded again and again. */
typedef struct prad_least_squares {
    const prad_matrix_kernels *kernels;
    size_t rows;
    prad_matrix design; /* A line per weight. */
    double *labels;     /* ±1. */
    bool is_dual;       /* The equations are one per row, since that makes fewer. */
    prad_matrix products;
    double *right_side;
    prad_cholesky cholesky;
    double penalty;
    double *half_solved; /* The right side times the inverse of the factor. */
    /* For the closed form. */
    prad_matrix roots;
    double *residuals;
    double *block;
} prad_least_squares;

/* `is_nested` allows prad_least_squares_weights to take the first few features alone. */
prad_status prad_least_squares_new(prad_arena *arena, prad_isa isa, size_t rows, size_t features,
                                   bool is_nested, prad_least_squares *model);

/* Takes the `columns` of a training set, or the first ones for NULL, less the `held` rows. */
void prad_least_squares_load(const prad_least_squares *model, const prad_training *training,
                             const size_t *columns, const size_t *held, size_t held_count);

void prad_least_squares_solve(prad_least_squares *model, double penalty);

/* The intercept and then the weights of a model of the first `features`. `weights` is padded to a
 * multiple of PRAD_MOST_LANES. */
void prad_least_squares_weights(const prad_least_squares *model, size_t features, double *weights);

/* Makes room for holding out up to `most_held` rows at a time. */
prad_status prad_least_squares_allow_held(prad_arena *arena, size_t most_held,
                                          prad_least_squares *model);

/* Solves, and prepares for the next function. */
void prad_least_squares_solve_for_held(prad_least_squares *model, double penalty);

/* What a model that was fitted without the `held` rows would predict for them. */
void prad_least_squares_held_out(const prad_least_squares *model, const size_t *held, size_t count,
                                 double *predictions);

#endif
