/* What the two penalties of the logistic solver share: fits that advance side by side, each without
 * its own fold, and the search along a line. */
#ifndef PRAD_LEARN_LOGISTIC_BATCH_H
#define PRAD_LEARN_LOGISTIC_BATCH_H

#include "kernels/logistic.h"
#include "kernels/matrix.h"
#include "learn/logistic/solver.h"

enum {
    PRAD_LOGISTIC_MOST_FITS = 16
};

/* A gradient under this share of |design| |slopes| is lost in rounding. */
#define PRAD_LOGISTIC_ROUNDING 1e-14

typedef struct prad_logistic_batch {
    const prad_logistic_problem *problem;
    const prad_matrix_kernels *matrix;
    const prad_logistic_kernels *loss;
    size_t count; /* The fits in use. */
    double cost;
    bool final;
    prad_matrix costs, scores, slopes, curvatures; /* A line per fit; see prad_logistic_rows. */
    /* The share of its gradient at zero at which liblinear would end each fit. */
    double reduction[PRAD_LOGISTIC_MOST_FITS];
} prad_logistic_batch;

/* The solver for one penalty. */
typedef struct prad_logistic_method {
    prad_status (*start)(prad_arena *arena, prad_logistic_batch *batch, void **state);
    /* Puts all weights at zero. The batch is there already, with a cost of 1. */
    void (*reset)(void *state);
    /* Takes every fit from where it is to its optimum, scores included. */
    prad_status (*solve)(void *state);
    /* Notes where the fits are, and later starts a lone fit from there, if there is a note. */
    prad_status (*remember)(void *state, size_t cost);
    void (*recall)(void *state, size_t cost);
    /* Those of the first fit. */
    void (*weights)(void *state, double *weights, double *intercept);
} prad_logistic_method;

extern const prad_logistic_method prad_logistic_l1, prad_logistic_l2;

/* Copies a feature, or after the last feature the intercept's ones, and pads it with zeros. */
void prad_logistic_copy_column(const prad_logistic_batch *batch, size_t feature, double *column);

/* Sets products[line * count + i] to the dot product of a line and feature first + i. The lines
 * are padded with zeros. */
void prad_logistic_dot_features(const prad_logistic_batch *batch, const prad_matrix *lines,
                                size_t first, size_t count, double *products);

/* Brings a fit's slopes and curvatures up to date with its scores and costs. */
void prad_logistic_differentiate(const prad_logistic_batch *batch, size_t fit);

/* Moves a fit's scores by the multiple of `move`, at most `farthest`, that about minimises the loss
 * plus a quadratic penalty. Returns that multiple, which is 0 if `move` leads uphill. */
double prad_logistic_search(const prad_logistic_batch *batch, size_t fit, const double *move,
                            prad_bend penalty, double farthest);

/* Scales a fit's scores as suits its cost, and returns the factor. That is most of what a higher
 * cost does, and it tames a start that has a new row far on the wrong side. `penalty` holds the
 * derivatives by the factor at 1, and `scratch` has room for the scores. */
double prad_logistic_rescale(const prad_logistic_batch *batch, size_t fit, prad_bend penalty,
                             double *scratch);

#endif
