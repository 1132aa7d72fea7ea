/* The largest eigenvalue of a symmetric matrix that is known only by its products with vectors. */
#ifndef PRAD_NUM_EIGENVALUE_H
#define PRAD_NUM_EIGENVALUE_H

#include "base/arena.h"

typedef struct prad_symmetric_operator {
    size_t size;
    /* Sets `product` to the matrix times `vector`. The eigenvalues lie from 0 to 1. */
    void (*multiply)(const void *matrix, const double *vector, double *product);
    const void *matrix;
} prad_symmetric_operator;

/* By Lanczos' method, to about 1e-12. `start` must not be orthogonal to the eigenvector, and the
 * nearer it is the fewer products it takes. */
prad_status prad_largest_eigenvalue(const prad_symmetric_operator *matrix, const double *start,
                                    double *largest);

#endif
