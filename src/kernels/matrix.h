/* Products of dense matrices. */
#ifndef PRAD_KERNELS_MATRIX_H
#define PRAD_KERNELS_MATRIX_H

#include "kernels/dispatch.h"

/* A view of `count` lines of `length` values, whose starts are `stride` apart. */
typedef struct prad_matrix {
    double *values;
    size_t count;
    size_t length;
    size_t stride;
} prad_matrix;

static inline double *prad_matrix_line(const prad_matrix *matrix, size_t line) {
    return matrix->values + line * matrix->stride;
}

static inline prad_matrix prad_matrix_lines(const prad_matrix *matrix, size_t first, size_t count) {
    return (prad_matrix){prad_matrix_line(matrix, first), count, matrix->length, matrix->stride};
}

static inline prad_matrix prad_matrix_of_line(double *values, size_t length) {
    return (prad_matrix){values, 1, length, length};
}

/* What line `source` adds to line `sum` is scale * values[sum * per_sum + source * per_source]. */
typedef struct prad_multipliers {
    const double *values;
    size_t per_sum;
    size_t per_source;
    double scale;
} prad_multipliers;

/* Every length is a multiple of PRAD_MOST_LANES. */
typedef struct prad_matrix_kernels {
    double (*dot)(const double *first, const double *second, size_t length);
    /* Sets products[i * stride + j] to the dot product of line i of `few` and line j of `many`,
     * over the length of `few`. */
    void (*dots)(const prad_matrix *few, const prad_matrix *many, double *products, size_t stride);
    /* Adds multiples of all the sources to each line of `sums`, over the length of `sums`. */
    void (*combine)(const prad_matrix *sources, const prad_multipliers *multipliers,
                    const prad_matrix *sums);
    /* sum = keep * sum + multiplier * source. */
    void (*blend)(double *sum, double keep, const double *source, double multiplier, size_t length);
    /* The largest absolute value. */
    double (*largest)(const double *values, size_t length);
    void (*multiply)(const double *first, const double *second, size_t length, double *product);
    void (*roots)(const double *squares, size_t length, double *roots);
    /* If the matrix maps x to y, makes it the map with y[line] and x[place] exchanged. Doing so
     * twice undoes it. */
    void (*exchange)(const prad_matrix *matrix, size_t line, size_t place);
} prad_matrix_kernels;

PRAD_DECLARE_KERNELS(matrix)

#endif
