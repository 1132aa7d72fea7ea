#include "image/principal_axes.h"

#include "num/order.h"

#include <math.h>

/* Sums of whole and half numbers, which are exact, so a flat region has no spread across it. */
static void find_covariance(const prad_region *region, double covariance[3][3]) {
    double sums[3] = {0};
    double products[3][3] = {0};
    for (prad_region_run run = {0}; prad_region_next_run(region, &run);) {
        const double length = run.length;
        const double middle[3] = {run.x + (length - 1) / 2, run.y, run.z};
        products[0][0] += length * (length * length - 1) / 12;
        for (int row = 0; row < 3; row++) {
            sums[row] += length * middle[row];
            for (int column = 0; column < 3; column++) {
                products[row][column] += length * middle[row] * middle[column];
            }
        }
    }
    const double count = (double)region->count;
    double spacing_mm[3];
    prad_grid_spacings_mm(&region->grid, spacing_mm);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            covariance[row][column] = (products[row][column] - sums[row] * sums[column] / count) /
                                      count * (spacing_mm[row] * spacing_mm[column]);
        }
    }
}

/* Jacobi's rotation about one axis, which clears the term between the other two. */
static void rotate(double matrix[3][3], int axis) {
    const int one = (axis + 1) % 3;
    const int other = (axis + 2) % 3;
    const double term = matrix[one][other];
    if (fabs(term) <= 1e-18 * (matrix[0][0] + matrix[1][1] + matrix[2][2])) {
        return;
    }
    const double cotangent = (matrix[other][other] - matrix[one][one]) / (2 * term);
    const double tangent = copysign(1, cotangent) / (fabs(cotangent) + hypot(cotangent, 1));
    const double cosine = 1 / hypot(tangent, 1);
    const double first = matrix[axis][one];
    const double second = matrix[axis][other];
    matrix[one][one] -= tangent * term;
    matrix[other][other] += tangent * term;
    matrix[one][other] = matrix[other][one] = 0;
    matrix[axis][one] = matrix[one][axis] = cosine * (first - tangent * second);
    matrix[axis][other] = matrix[other][axis] = cosine * (second + tangent * first);
}

void prad_region_variances_mm2(const prad_region *region, double variances[3]) {
    double matrix[3][3];
    find_covariance(region, matrix);
    /* Each sweep of three about doubles the digits. */
    for (int turn = 0; turn < 3 * 8; turn++) {
        rotate(matrix, turn % 3);
    }
    double rising[3] = {matrix[0][0], matrix[1][1], matrix[2][2]};
    prad_sort(rising, 3);
    for (int axis = 0; axis < 3; axis++) {
        variances[axis] = rising[2 - axis] > 1e-13 * rising[2] ? rising[2 - axis] : 0;
    }
}
