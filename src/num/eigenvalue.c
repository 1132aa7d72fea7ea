#include "num/eigenvalue.h"

#include "num/products.h"

#include <math.h>

/* Lanczos' tridiagonal matrix, whose largest eigenvalue rises to the one that is sought. */
typedef struct tridiagonal {
    size_t size;
    double *diagonal;
    double *squared_beside; /* Item i couples rows i - 1 and i; the first is 0. */
} tridiagonal;

/* Laguerre's step down from `above` towards the largest root of the characteristic polynomial,
 * which is the product of the pivots. It is 0 once the root is reached. */
static double step_to_root(const tridiagonal *matrix, double above) {
    double inverse = 0;
    double slope = 0; /* The last pivot's first and second derivatives, over the pivot. */
    double bend = 0;
    double first = 0; /* The sums of 1 / (above - root) and of its square. */
    double second = 0;
    for (size_t row = 0; row < matrix->size; row++) {
        const double coupling = matrix->squared_beside[row] * inverse;
        const double pivot = above - matrix->diagonal[row] - coupling;
        if (!(pivot > 0)) {
            return 0;
        }
        inverse = 1 / pivot;
        bend = coupling * (bend - 2 * slope * slope) * inverse;
        slope = (1 + coupling * slope) * inverse;
        first += slope;
        second += slope * slope - bend;
    }
    const double size = (double)matrix->size;
    return size / (first + sqrt(fmax((size - 1) * (size * second - first * first), 0)));
}

static double largest_root(const tridiagonal *matrix) {
    /* Gershgorin's bound is the nearer one when all eigenvalues are small. */
    double above = 0;
    for (size_t row = 0; row < matrix->size; row++) {
        const double next = row + 1 < matrix->size ? matrix->squared_beside[row + 1] : 0;
        above = fmax(above, matrix->diagonal[row] + sqrt(2 * (matrix->squared_beside[row] + next)));
    }
    above = fmin(above, 1);
    for (double step = 1; step > 1e-15 * above && above > 0;) {
        step = step_to_root(matrix, above);
        above -= step;
    }
    return fmax(above, 0);
}

/* Rounding makes the vectors lose their orthogonality, but that only repeats eigenvalues that have
 * converged (Paige 1980), so three vectors are enough. */
prad_status prad_largest_eigenvalue(const prad_symmetric_operator *matrix, const double *start,
                                    double *largest) {
    PRAD_SCRATCH(scratch);
    const size_t size = matrix->size;
    const size_t most_steps = 4 * size + 16;
    double *previous = NULL;
    PRAD_NEW(&scratch, previous, 3 * size + 2 * most_steps);
    double *current = previous + size;
    double *product = current + size;
    tridiagonal found = {0, product + size, product + size + most_steps};
    const double *residual = start;
    double length = sqrt(prad_sum_products(start, start, size));
    *largest = 0;
    for (size_t next_look = 5; length > 0;) {
        const double beside = found.size > 0 ? length : 0;
        for (size_t index = 0; index < size; index++) {
            previous[index] = current[index] * beside;
            current[index] = residual[index] / length;
        }
        matrix->multiply(matrix->matrix, current, product);
        const double diagonal = prad_sum_products(current, product, size);
        for (size_t index = 0; index < size; index++) {
            product[index] -= diagonal * current[index] + previous[index];
        }
        found.diagonal[found.size] = diagonal;
        found.squared_beside[found.size++] = beside * beside;
        residual = product;
        length = sqrt(prad_sum_products(product, product, size));
        const bool is_complete = length < 1e-15 || found.size == most_steps;
        if (is_complete || found.size == next_look) {
            const double before = *largest;
            *largest = largest_root(&found);
            if (is_complete || *largest - before <= 1e-13 * *largest) {
                break;
            }
            next_look += 2 + found.size / 5;
        }
    }
    return PRAD_OK;
}
